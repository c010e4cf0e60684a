//! Ad-hoc sub-processes whose elements are selected: by a list, by a job's handler, or from outside.

use crate::support::*;

const LISTED: &str = "extension(<zeebe:adHoc activeElementsCollection='=picks'/>)";
const COLLECTING: &str = "extension(<zeebe:adHoc activeElementsCollection='=picks' outputCollection='results' \
    outputElement='=result'/>)";
const AGENT: &str = "extension(<zeebe:taskDefinition type='agent' retries='2'/>\
    <zeebe:adHoc outputCollection='results' outputElement='=result'/>)";
const UNLISTED: &str = "extension(<zeebe:adHoc/>)";

fn until(condition: &str) -> String {
    format!("xml(<completionCondition>={condition}</completionCondition>)")
}

/// The answer that starts these elements.
fn starting(ids: &str) -> Value {
    json!({"activate": Vec::from_iter(ids.split(' ').map(|id| json!({"elementId": id})))})
}

fn activate(run: &mut Run, element: &str, given: Value, track: Option<&str>) -> Result<(), ErrorCode> {
    let id = run.id.clone();
    let outcome = run.act(|engine| engine.activate(&id, element, variables(given), track));
    outcome.map_err(|error| error.code)
}

#[test]
fn a_list_starts_its_elements_as_often_as_it_names_them() {
    let model = format!("adhoc:x {LISTED} {{ service:a together(=2); user:b -> user:c; user:d }} -> task:after");
    anywhere(&model, |run| {
        run.start(json!({"picks": ["a"]})).awaits("a a");
        run.complete("a a").ran("a a x after").completed();
    });
    scenario(&model, |run| {
        run.start(json!({"picks": ["b", "d", "b"]})).awaits("b d b");
        run.complete("b d b c").awaits("c").complete("c");
        run.ran("b d b c c x after").completed();
        run.has(json!({"picks": ["b", "d", "b"]}));
    });
}

#[test]
fn without_a_list_or_with_an_empty_one_nothing_starts_until_the_host_says_so() {
    let inside = "{ service:refund; service:close }";
    let bare = bpmn(&format!("adhoc:x {inside}")).replacen(
        "<definitions ",
        "<definitions xmlns:m='http://camunda.org/schema/modeler/1.0' m:executionPlatform='Camunda Cloud' ",
        1,
    );
    for model in [bare, format!("adhoc:x {LISTED} {inside}")] {
        scenario(&model, |run| {
            run.start(json!({"picks": []})).awaits("x");
            assert!(run.jobs.is_empty() && run.events_of("instance.stuck").is_empty());
            assert_eq!(run.wait("x")["kind"], "trigger");
            assert_eq!(run.wait("x")["elements"], json!(["refund", "close"]));
            activate(run, "close", json!({"why": "paid"}), None).unwrap();
            assert_eq!(run.awaits("close").wait("close")["variables"]["why"], "paid");
            run.complete("close").ran("close x").has(json!({"picks": []}));

            run.start(json!({"picks": []})).complete_with("x", json!({"n": 1}));
            run.ran("x").completed().has(json!({"picks": [], "n": 1}));
        });
    }
}

#[test]
fn a_wrong_list_is_a_fault_that_can_be_retried() {
    let model = format!("adhoc:x {LISTED} {{ user:a -> user:b; boundary:e on(a) error() }}; user:out");
    for picks in [
        json!(null),
        json!("a"),
        json!([1]),
        json!(["a", "b"]),
        json!(["e"]),
        json!(["out"]),
    ] {
        scenario_with(json!({"onFault": "incident"}), &model, |run| {
            run.start(json!({"picks": picks})).complete("out").awaits("x");
            assert_eq!(run.wait("x")["error"]["code"], "EXPRESSION_FAILED");
            run.retry_with("x", json!({"picks": ["a"]})).awaits("a");
        });
    }
}

#[test]
fn the_completion_condition_is_asked_when_a_whole_run_ends() {
    let inside = format!("{LISTED} {} {{ user:a -> user:b; user:c }}", until("enough"));
    scenario(&format!("adhoc:x {inside}"), |run| {
        let given = json!({"picks": ["a", "c"], "enough": false});
        run.start(given.clone()).complete_with("a", json!({"enough": true}));
        run.awaits("c b").complete("b").ran("a b !c x").completed();
        // While the condition is false, it stays active with nothing to do.
        run.start(given).complete("a b c").awaits("x");
    });
    scenario(&format!("adhoc:x [cancelRemainingInstances=false] {inside}"), |run| {
        run.start(json!({"picks": ["a", "c"], "enough": true})).complete("c");
        assert_eq!(activate(run, "c", json!({}), None), Err(ErrorCode::NotFound));
        run.complete("a b").ran("c a b x").completed();
    });
}

#[test]
fn outputs_are_collected_as_runs_end_and_leave_with_the_sub_process() {
    let model = format!(
        "adhoc:x {COLLECTING} {} {{ user:a; user:b }}",
        until("count(results) = 2")
    );
    scenario(&model, |run| {
        run.start(json!({"picks": ["a", "b", "a"], "results": "outer"}));
        run.complete_with("b", json!({"result": "B"}));
        assert_eq!(run.wait("a")["variables"]["results"], json!(["B"]));
        assert_eq!(run.variables()["results"], "outer");
        run.complete_with("a", json!({"result": "A"})).ran("b a !a x");
        assert_eq!(run.completed().variables()["results"], json!(["B", "A"]));
    });
}

#[test]
fn a_run_is_collected_before_another_can_overwrite_its_result() {
    let set = |id, n| format!("script:{id} extension(<zeebe:script expression='={n}' resultVariable='result'/>)");
    scenario(
        &format!("adhoc:x {COLLECTING} {{ {}; {} }}", set("a", 1), set("b", 2)),
        |run| {
            run.start(json!({"picks": ["a", "b", "a"]})).completed();
            assert_eq!(run.variables()["results"], json!([1, 2, 1]));
        },
    );
}

#[test]
fn a_retry_at_the_end_of_a_run_collects_its_output_once() {
    let model = format!("adhoc:x {COLLECTING} {} {{ user:a }}", until("enough"));
    scenario_with(json!({"onFault": "incident"}), &model, |run| {
        run.start(json!({"picks": ["a"]}))
            .complete_with("a", json!({"result": 1, "results": 5}));
        assert_eq!(run.wait("x")["error"]["details"]["variable"], "results");
        run.retry_with("x", json!({"results": [0]}));
        assert_eq!(run.wait("x")["error"]["code"], "EXPRESSION_FAILED");
        run.retry_with("x", json!({"enough": true})).completed();
        assert_eq!(run.variables()["results"], json!([0, 1]));
    });
}

#[test]
fn each_iteration_of_the_sub_process_selects_and_collects_for_itself() {
    let model = "adhoc:x extension(<zeebe:adHoc activeElementsCollection='=[call]' outputCollection='own' \
        outputElement='=call'/>) xml(<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics \
        inputCollection='=calls' inputElement='call' outputCollection='all' outputElement='=own'/></extensionElements>\
        </multiInstanceLoopCharacteristics>) { user:a; user:b }";
    scenario(model, |run| {
        run.start(json!({"calls": ["b", "a"]})).awaits("b a");
        assert_eq!(activate(run, "a", json!({}), None), Err(ErrorCode::InvalidArgument));
        let track = run.wait("b")["trackId"].clone();
        activate(run, "b", json!({}), track.as_str()).unwrap();
        run.complete("a b b").ran("a x b b x").completed();
        assert_eq!(run.variables()["all"], json!([["b", "b"], ["a"]]));
    });
}

#[test]
fn a_handler_selects_elements_and_is_asked_again_as_each_ends() {
    anywhere(
        &format!("adhoc:x {AGENT} {{ service:a -> user:b; service:c }}"),
        |run| {
            run.start(json!({})).awaits("x");
            assert_eq!(run.wait("x")["type"], "agent");
            assert_eq!(run.wait("x")["variables"]["results"], json!([]));
            let call = |id, n| json!({"elementId": id, "variables": {"n": n, "result": null}});
            run.complete_with(
                "x",
                json!({"activate": [call("a", 1), call("c", 2)], "variables": {"turn": 1}}),
            );
            run.awaits("a c").complete_with("a", json!({"result": "A"}));
            assert_eq!(run.awaits("c b").wait("b")["variables"]["n"], 1);

            run.complete_with("c", json!({"result": "C"})).awaits("b x");
            let stale = run.wait_id("x");
            run.complete("b").awaits("x");
            assert_eq!(run.cancelled_jobs.last(), Some(&stale));
            assert_eq!(run.wait("x")["variables"]["results"], json!(["C", "A"]));

            run.complete_with("x", json!({"done": true})).ran("a c b x").completed();
            assert_eq!(run.variables(), json!({"turn": 1, "results": ["C", "A"]}));
        },
    );
}

#[test]
fn a_handler_may_cancel_the_rest_or_let_it_finish() {
    scenario(&format!("adhoc:x {AGENT} {{ user:a; user:b }}"), |run| {
        let ask = |run: &mut Run| {
            _ = run
                .start(json!({}))
                .complete_with("x", starting("a b"))
                .complete("a")
                .ran("a")
        };
        ask(run);
        run.complete_with("x", json!({"done": true, "cancelRemaining": true}));
        run.ran("!b x").completed();
        ask(run);
        run.complete_with("x", json!({"done": true})).awaits("b");
        run.complete("b").ran("b x").completed();
        ask(run);
        run.complete_with("x", json!({"cancelRemaining": true, "activate": [{"elementId": "a"}]}));
        run.ran("!b").awaits("a").complete("a");
        // With nothing running and nothing started, only the host can go on.
        assert_eq!(run.complete("x").wait("x")["kind"], "trigger");
        activate(run, "b", json!({}), None).unwrap();
        assert_eq!(run.complete("b").awaits("x").wait("x")["kind"], "job");
    });
}

#[test]
fn a_wrong_answer_is_refused_and_changes_nothing() {
    let settings = json!({"limits": {"tracksPerInstance": 6}});
    scenario_with(settings, &format!("adhoc:x {AGENT} {{ user:a -> user:b }}"), |run| {
        let id = run.start(json!({})).wait_id("x");
        for (mut answer, complaint) in [
            (starting("a b"), "cannot start 'b'; expected one of a"),
            (starting("a a a"), "tracksPerInstance"),
            (json!({"activate": "a"}), "activate must be a list"),
            (json!({"activate": ["a"]}), "activate[0] must be an object"),
            (
                json!({"activate": [{"elementId": "a", "input": {}}]}),
                "activate[0].input is unknown",
            ),
            (
                json!({"activate": [{"elementId": "a", "variables": 1}]}),
                "variables must be an object",
            ),
            (json!({"activate": [{"elementId": "a"}], "done": true}), "must be empty"),
            (json!({"done": "yes"}), "done must be true or false"),
            (json!({"reply": "hello"}), "reply is unknown"),
        ] {
            answer["variables"] = json!({"n": 1});
            let error = run.act(|engine| engine.complete(&id, variables(answer))).unwrap_err();
            assert!(error.message.contains(complaint), "{error}");
            assert_eq!(run.awaits("x").has(json!({})).wait_id("x"), id);
        }
    });
}

#[test]
fn the_job_is_retried_and_throws_like_any_other() {
    let model = format!("adhoc:x {AGENT} {{ user:a; user:b }}; boundary:e on(x) error(LIMIT) -> task:sorry");
    scenario_with(json!({"onFault": "incident"}), &model, |run| {
        run.start(json!({})).complete_with("x", starting("a b")).complete("a");
        let id = run.wait_id("x");
        assert_eq!(run.fail("x", None).advance(1).wait_id("x"), id);
        assert_eq!(run.fail("x", None).wait("x")["error"]["code"], "JOB_FAILED");
        assert_eq!(run.retry("x").wait_id("x"), id);
        run.fail("x", Some("LIMIT")).ran("a !b !x e sorry").completed();

        run.start(json!({}))
            .complete_with("x", starting("a"))
            .fail("a", Some("LIMIT"));
        run.ran("!a !x e sorry").completed();
    });
}

#[test]
fn event_sub_processes_report_to_the_handler_unless_they_interrupt() {
    let model = format!(
        "adhoc:x {AGENT} {{ user:a; handler:h {{ start:note [isInterrupting=false] signal(note) }}; \
         handler:i {{ start:oops error(OOPS) -> user:mend }} }}"
    );
    scenario(&model, |run| {
        run.start(json!({})).complete_with("x", starting("a a"));
        run.signal_with("note", json!({"result": "hurry"}));
        assert_eq!(run.ran("note h").wait("x")["variables"]["results"], json!(["hurry"]));
        run.fail("a", Some("OOPS")).ran("!a !a oops").awaits("mend");
        run.complete("mend").ran("mend i x").completed();
    });
}

#[test]
fn what_a_run_has_completed_can_be_undone_from_another_and_from_outside() {
    let inside = "user:book; boundary:u on(book) undo() by(unbook); task:unbook; throw:regret undo()";
    scenario(&format!("adhoc:x {AGENT} {{ {inside} }} -> throw:all undo()"), |run| {
        run.start(json!({}))
            .complete_with("x", starting("book"))
            .complete("book");
        run.complete_with("x", starting("regret")).ran("book u unbook regret");
        run.complete_with("x", starting("book")).complete("book");
        run.complete_with("x", json!({"done": true})).ran("book x u unbook all");
    });
}

#[test]
fn the_elements_are_described_with_their_documentation_properties_and_parameters() {
    let tools = r#"<serviceTask id="find" name="Find"><documentation>Finds a flight.</documentation><extensionElements>
        <zeebe:properties><zeebe:property name="cost" value="low"/><zeebe:property name="blank" value=""/></zeebe:properties>
        <zeebe:ioMapping>
          <zeebe:input target="a" source='="fromAi(no.call)" + fromAi(toolCall.city, "Where, :) \"to\"") // fromAi(x)'/>
          <zeebe:input target="b" source='=[fromAi (toolCall.seats, null, "integer", {enum: [1, 2]}, {required: false}),
            fromAi(type: "boolean", value: toolCall.direct)]'/>
          <zeebe:input target="c" source="fromAi(plain.text)"/>
        </zeebe:ioMapping></extensionElements></serviceTask>
        <task id="then"/><sequenceFlow id="f" sourceRef="find" targetRef="then"/><userTask id="ask"/>"#;
    let xml = bpmn(&format!("adhoc:x {AGENT} xml(TOOLS)")).replace("TOOLS", tools);
    scenario(&xml, |run| {
        let seats = json!({"name": "toolCall.seats", "type": "integer", "schema": {"enum": [1, 2]}, "options": {"required": false}});
        let parameters = json!([
            {"name": "toolCall.city", "description": "Where, :) \"to\""},
            seats,
            {"name": "toolCall.direct", "type": "boolean"},
        ]);
        let find = json!({"elementId": "find", "elementName": "Find", "documentation": "Finds a flight.",
            "properties": {"cost": "low", "blank": null}, "parameters": parameters});
        let described = run.start(json!({})).wait("x")["variables"]["adHocSubProcessElements"].clone();
        assert_eq!(described, json!([find, {"elementId": "ask"}]));
        let call = json!({"elementId": "find", "variables": {"toolCall": {"city": "Oslo", "seats": 2}}});
        run.complete_with("x", json!({"activate": [call]}));
        assert_eq!(run.wait("find")["variables"]["b"], json!([2, null]));
    });
}

#[test]
fn its_job_type_is_among_the_references() {
    let engine = bare_engine(json!({}), &format!("adhoc:x {AGENT} {{ user:a }}"));
    assert_eq!(engine.references("p", None).unwrap()[0].name.as_deref(), Some("agent"));
}

#[test]
fn settings_that_cannot_count_are_named() {
    let job = "<zeebe:taskDefinition type='t'/>";
    warned(&format!("adhoc:x {AGENT} {{ task:a }}"), "");
    warned(
        &format!("adhoc:x {AGENT} {} {{ task:a }}", until("true")),
        "IGNORED_SETTING x",
    );
    warned(
        &format!("adhoc:x [ordering=Sequential] {LISTED} {{ task:a }}"),
        "IGNORED_SETTING x",
    );
    let both = format!("adhoc:x extension({job}<zeebe:adHoc activeElementsCollection='=a'/>) {{ task:a }}");
    warned(&both, "IGNORED_SETTING x");
    let input = "<zeebe:ioMapping><zeebe:input source='=fromAi(1 + 1)' target='n'/></zeebe:ioMapping>";
    warned(
        &format!("adhoc:x {AGENT} {{ task:a extension({input}) }}"),
        "IGNORED_SETTING x",
    );
    refused(
        "adhoc:x extension(<zeebe:adHoc outputCollection='r'/>) { task:a }",
        "INVALID_ATTRIBUTE x",
    );
}

#[test]
fn the_host_can_start_an_element_of_a_standard_one_again() {
    scenario("user:first -> adhoc:x { user:a -> user:b; user:c }", |run| {
        run.start(json!({}));
        assert_eq!(activate(run, "a", json!({}), None), Err(ErrorCode::NotFound));
        run.complete("first c");
        for wrong in ["b", "x", "first", "nothing"] {
            assert_eq!(activate(run, wrong, json!({}), None), Err(ErrorCode::InvalidArgument));
        }
        assert_eq!(activate(run, "c", json!({}), Some("nobody")), Err(ErrorCode::NotFound));
        activate(run, "c", json!({"n": 1}), None).unwrap();
        run.complete("a b c").ran("first c a b c x").has(json!({"n": 1}));
    });
}

fn moves_of(run: &Run) -> Vec<String> {
    let name = |one: &Move| format!("{:?} {}", one.kind, one.element_id);
    run.engine.moves(&[]).iter().map(name).collect()
}

fn make_move(run: &mut Run, index: usize) {
    let chosen = run.engine.moves(&[]).remove(index);
    run.act(|engine| engine.step(&chosen)).unwrap();
}

#[test]
fn the_moves_start_one_element_or_end_the_sub_process() {
    for settings in [AGENT.to_string(), format!("{UNLISTED} {}", until("false"))] {
        scenario(&format!("adhoc:x {settings} {{ user:a; user:b }}"), |run| {
            assert_eq!(moves_of(run.start(json!({}))), ["Activate a", "Activate b", "Wait x"]);
            make_move(run, 1);
            assert_eq!(moves_of(run), ["Wait b"]);
            make_move(run, 0);
            make_move(run, 2);
            run.ran("b x").completed();
        });
    }
}

#[test]
fn a_simulation_asks_the_host_where_it_has_no_handler_or_list() {
    let inside = "{ service:a; service:b }";
    scenario_with(json!({"simulate": true}), &format!("adhoc:x {AGENT} {inside}"), |run| {
        assert_eq!(run.start(json!({})).wait("x")["elements"], json!(["a", "b"]));
        activate(run, "b", json!({}), None).unwrap();
        run.ran("b").complete("x").ran("x").completed();
    });
    scenario_with(
        json!({"simulate": true, "serve": "agent"}),
        &format!("adhoc:x {AGENT} {inside}"),
        |run| {
            run.start(json!({})).complete_with("x", starting("a b")).ran("a b");
            assert_eq!(run.awaits("x").wait("x")["kind"], "job");
        },
    );
    scenario_with(
        json!({"simulate": true}),
        &format!("adhoc:x {LISTED} {inside}"),
        |run| {
            run.start(json!({"picks": ["b"]})).ran("b x").completed();
            run.start(json!({})).awaits("x");
        },
    );
}

#[test]
fn an_instance_that_was_stored_while_all_elements_started_runs_on() {
    let model = |extension| {
        bpmn(&format!(
            "adhoc:x [ordering=Sequential] {extension} {{ user:a; user:b }}"
        ))
    };
    let mut engine = bare_engine(json!({}), &model(""));
    engine.start("p", Variables::default(), Default::default()).unwrap();
    engine.run(100);
    let mut saved: Value = serde_json::from_str(&engine.snapshot()).unwrap();
    saved["documents"][0]["text"] = model(UNLISTED).into();
    engine.restore(&saved.to_string()).unwrap();
    for (element, outcomes) in [("a", 0), ("b", 1)] {
        let wait = engine.waiting(&WaitFilter::default()).remove(0);
        assert_eq!(wait.element_id, element);
        engine.complete(&wait.id, Variables::default()).unwrap();
        assert_eq!(engine.run(100).outcomes.len(), outcomes);
    }
}

#[test]
fn a_snapshot_whose_parts_do_not_fit_is_refused() {
    let mut engine = bare_engine(json!({}), &format!("adhoc:x {AGENT} {{ user:a }}"));
    engine.start("p", Variables::default(), Default::default()).unwrap();
    engine.run(100);
    let saved = engine.snapshot();
    for damage in ["", r#""asker":1"#, r#""asker":2,"done":true"#] {
        let error = engine.restore(&saved.replace(r#""asker":2"#, damage)).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidSnapshot);
    }
}

#[test]
fn a_store_gets_each_output_once() {
    let bytes_for = |calls: usize| {
        let mut engine = Engine::new(Options::default());
        engine.load(&[]).unwrap();
        let model = bpmn(&format!("adhoc:x {AGENT} {{ service:a }}"));
        engine.deploy(&model, Default::default()).unwrap();
        engine.start("p", Variables::default(), Default::default()).unwrap();
        let mut bytes = 0;
        for call in 0..calls {
            for result in [starting("a"), json!({"result": format!("{call:>300}")})] {
                let job = engine.run(1000).jobs.remove(0);
                let records = engine.take_changes().into_iter().filter_map(|(_, value)| value);
                bytes += records.map(|record| record.len()).sum::<usize>();
                engine.complete(&job.id, variables(result)).unwrap();
            }
        }
        let job = engine.run(1000).jobs.remove(0);
        assert_eq!(job.variables.get("results").unwrap().as_array().unwrap().len(), calls);
        bytes
    };
    let (few, many) = (bytes_for(40), bytes_for(400));
    assert!(few > 40 * 300 && many < few * 12, "{few} and {many}");
}

#[test]
fn a_long_collection_survives_a_store_and_can_be_emptied() {
    scenario(&format!("adhoc:x {AGENT} {{ service:a }}"), |run| {
        let results = Vec::from_iter((0..20).map(|n| json!("x".repeat(n * 40))));
        run.start(json!({})).complete_with("x", starting(&["a"; 21].join(" ")));
        for result in &results {
            run.complete_with("a", json!({"result": result}));
        }
        assert_eq!(run.wait("x")["variables"]["results"], json!(results));
        run.complete_with("x", json!({"variables": {"results": []}, "done": true}));
        run.complete_with("a", json!({"result": 1})).completed();
        assert_eq!(run.variables()["results"], json!([1]));
    });
}
