use crate::support::*;

fn sketch(model: &str, actions: impl Fn(&mut Run)) {
    scenario_with(json!({"simulate": true}), model, actions);
}

#[test]
fn what_would_be_an_error_is_a_warning() {
    sketch(
        "process:p [isExecutable=false] { task:a -> gone; task:a; catch:c }",
        |run| {
            let warnings = run
                .deploy("process:p [isExecutable=false] { task:a -> gone; task:a; catch:c }")
                .warnings;
            assert_eq!(
                warnings.iter().map(|found| &*found.code).collect::<Vec<_>>(),
                ["DUPLICATE_ID", "INVALID_EVENT", "UNKNOWN_REFERENCE"]
            );
            run.start(json!({})).complete("c").completed();
            assert!(run.deploy(&definitions("")).processes.is_empty());
        },
    );
}

#[test]
fn tasks_pass_through_unless_a_handler_takes_them() {
    let model = "service:a -> user:b -> call:c [calledElement=gone] -> script:d js(Check the stock) -> script:e js(x = y) -> service:f";
    sketch(model, |run| _ = run.start(json!({})).ran("a b c d e f").completed());
    scenario_with(json!({"simulate": true, "serve": "f"}), model, |run| {
        _ = run.start(json!({})).awaits("f")
    });
}

#[test]
fn a_feel_condition_on_an_unset_variable_asks() {
    let model = "xor:g -[=approved = true]-> end:a; g -[=order.state != null]-> end:b; g -[default]-> end:c";
    sketch(model, |run| {
        for given in [json!({}), json!({"approved": null})] {
            assert_eq!(run.start(given).wait("g")["flows"], json!(["g-a", "g-c"]));
        }
    });
    sketch(model, |run| _ = run.start(json!({"approved": false})).ran("g c"));
    scenario(model, |run| _ = run.start(json!({})).ran("g c"));
}

#[test]
fn a_split_without_usable_conditions_asks() {
    sketch(
        "xor:g -> end:a; g -[is it late?]-> end:b; g -[n > 1]-> end:c; g -[default]-> end:d",
        |run| {
            let wait = run.start(json!({})).wait("g");
            assert_eq!(
                json!([wait["flows"], wait["multiple"]]),
                json!([["g-a", "g-b", "g-c", "g-d"], false])
            );
            for wrong in [&[][..], &["g-a", "g-b"], &["nowhere"]] {
                assert_eq!(
                    run.engine.choose(wait["id"].as_str().unwrap(), wrong).unwrap_err().code,
                    ErrorCode::InvalidArgument
                );
            }
            run.choose("g", "g-b").ran("g b");
            assert_eq!(
                run.start(json!({"n": 0})).wait("g")["flows"],
                json!(["g-a", "g-b", "g-d"])
            );
        },
    );
}

#[test]
fn conditions_that_can_be_evaluated_are() {
    sketch("xor:g -[n > 1]-> end:a; g -> end:b", |run| {
        _ = run.start(json!({"n": 2})).ran("g a").start(json!({"n": 0})).ran("g b")
    });
    sketch(
        "or:g -[true]-> end:a; g -[false]-> end:b; g -> end:c; g -> end:d",
        |run| {
            assert_eq!(run.start(json!({})).wait("g")["flows"], json!(["g-c", "g-d"]));
            run.choose("g", "g-d")
                .ran("g a d")
                .start(json!({}))
                .choose("g", "")
                .ran("g a");
        },
    );
}

#[test]
fn an_activity_asks_only_about_its_conditional_flows() {
    sketch("task:t -> end:a; t -[approved]-> end:b", |run| {
        _ = run.start(json!({})).choose("t", "t-b").ran("t a b")
    });
}

#[test]
fn an_event_that_cannot_fire_by_itself_waits_for_a_click() {
    for event in [
        "",
        "after()",
        "after(two weeks)",
        "when()",
        "when(the goods are in)",
        "message()",
    ] {
        sketch(&format!("catch:c {event}"), |run| {
            assert_eq!(run.start(json!({})).wait("c")["kind"], "trigger");
            run.complete("c").completed();
        });
    }
    sketch("race:g -> task:a; g -> catch:b after(PT1S)", |run| {
        _ = run.start(json!({})).complete("a").ran("g a").completed()
    });
}

#[test]
fn a_held_task_can_be_left_by_its_error_boundary() {
    let model = "start:s -> service:t -> end:e; boundary:b on(t) error()";
    scenario_with(json!({"simulate": true, "pauseAt": "t"}), model, |run| {
        run.start(json!({}))
            .awaits("b t")
            .complete("b")
            .ran("s !t b")
            .start(json!({}))
            .complete("t")
            .ran("s t e");
    });
}

#[test]
fn a_pause_holds_a_token_before_its_work_in_a_strict_run_too() {
    scenario_with(
        json!({"pauseAt": "all"}),
        "start:s -> script:t js(m = n) in_turn(2)",
        |run| {
            run.start(json!({}))
                .ran("")
                .complete("s")
                .complete_with("t", json!({"n": 1}))
                .ran("s t")
                .has(json!({"n": 1, "m": 1}));
            run.complete("t").completed();
        },
    );
}

#[test]
fn unnamed_signals_and_links_match_each_other() {
    sketch(
        "catch:c signal(); throw:t signal() -> throw:out link(); catch:in link()",
        |run| _ = run.start(json!({})).ran("t c out in"),
    );
}

#[test]
fn any_node_sends_along_its_message_flows_and_a_none_start_event_receives() {
    let model = r#"start:s -> task:ask -> catch:answered message(); process:shop { start:asked -> end:answer }
        root(<collaboration><messageFlow sourceRef="ask" targetRef="asked"/>
          <messageFlow sourceRef="answer" targetRef="answered"/></collaboration>)"#;
    sketch(model, |run| {
        _ = run.start(json!({})).ran("s ask asked answer answered").completed()
    });
}

#[test]
fn loose_nodes_start_beside_the_start_event() {
    sketch("start:s; sub:loose { start:in; task:t }", |run| {
        _ = run.start(json!({})).ran("s in t loose")
    });
}

#[test]
fn an_iteration_without_usable_data_runs_once() {
    for iteration in [
        "together()",
        "together(n)",
        "in_turn(item in items)",
        "repeat()",
        "repeat(testBefore='true'|until it fits)",
    ] {
        sketch(&format!("task:t {iteration}"), |run| {
            _ = run.start(json!({})).ran("t").completed()
        });
    }
}

#[test]
fn nothing_starts_by_itself_on_a_timer() {
    sketch("start:s every(R/PT1S)", |run| {
        _ = run.advance(5).ran("").start(json!({})).ran("s")
    });
}

#[test]
fn choosing_none_of_several_flows_takes_the_default() {
    sketch("or:g -> end:a; g -> end:b; g -[default]-> end:d", |run| {
        run.start(json!({}))
            .choose("g", "")
            .ran("g d")
            .start(json!({}))
            .choose("g", "g-a")
            .ran("g a");
    });
    sketch("task:t -> end:a; t -[approved]-> end:b; t -[default]-> end:d", |run| {
        run.start(json!({})).choose("t", "").ran("t a d");
    });
}

#[test]
fn a_thrown_message_waits_for_its_receiver_however_long_that_takes() {
    sketch(
        "throw:t message(m) -> catch:later after(P9D) -> catch:c message(m)",
        |run| {
            run.start(json!({})).advance(9 * 86_400).ran("t later c").completed();
        },
    );
}

#[test]
fn a_deployment_lists_the_elements_and_what_the_document_sends_to() {
    let model = "race:g -> catch:near signal(s); g -> catch:far message(s); boundary:b on(c) message(m);
        call:c [calledElement=q] -[default]-> call:x [calledElement=gone];
        process:q { handler:h { start:s signal(other) }; end:e signal(s) message(m) }";
    sketch(model, |run| {
        let deployed = json!(run.deploy(model).processes);
        let elements = |process: usize| deployed[process]["elements"].as_array().unwrap();
        for expected in [
            json!({"id": "near", "type": "intermediateCatchEvent", "hostId": "g", "hasSender": true}),
            json!({"id": "far", "type": "intermediateCatchEvent", "hostId": "g"}),
            json!({"id": "b", "type": "boundaryEvent", "hostId": "c", "hasSender": true}),
            json!({"id": "c", "type": "callActivity", "calls": "q"}),
            json!({"id": "x", "type": "callActivity"}),
            json!({"id": "c-x", "type": "sequenceFlow", "sourceId": "c", "targetId": "x", "isDefault": true}),
            json!({"id": "h", "type": "subProcess", "triggeredByEvent": true}),
            json!({"id": "s", "type": "startEvent", "parentId": "h"}),
        ] {
            assert!(
                elements(0).contains(&expected) || elements(1).contains(&expected),
                "{expected} in {deployed}"
            );
        }
    });
}

#[test]
fn the_settings_of_a_simulation_change_no_run() {
    let model = r#"user:a extension(<bw:simulation priority="9"><bw:duration value="PT1H"/></bw:simulation>)"#;
    warned(model, "");
    refused("user:a extension(<bw:scenario/>)", "INVALID_ATTRIBUTE a");
    scenario(model, |run| {
        assert!(run.deploy(model).annotations.is_none());
        run.start(json!({})).complete("a").completed();
    });
}

#[test]
fn a_deployment_lists_lanes_candidate_groups_and_the_settings_of_a_simulation() {
    let xml = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1">
<process id="p"><extensionElements>
<bw:scenario runs=" 5 " seed=""><bw:variables>{}</bw:variables></bw:scenario></extensionElements>
<laneSet><lane id="l" name="Office"><childLaneSet>
<lane id="desk"><flowNodeRef> a </flowNodeRef></lane></childLaneSet></lane></laneSet>
<userTask id="a"><extensionElements><bw:assignment candidateGroups="x, y" priority="70"/></extensionElements></userTask>
</process></definitions>"#;
    let options = serde_json::from_value(json!({"simulate": true})).unwrap();
    let deployed = json!(Engine::new(Options::default()).deploy(xml, options).unwrap());
    assert_eq!(deployed["warnings"], json!([]));
    assert_eq!(
        deployed["processes"][0]["elements"],
        json!([{"id": "a", "type": "userTask", "candidateGroups": ["x", "y"], "priority": 70}])
    );
    assert_eq!(
        deployed["annotations"]["lanes"],
        json!([{"name": "Office", "elementIds": []}, {"name": "desk", "elementIds": ["a"]}])
    );
    let scenario = &deployed["annotations"]["simulationSettings"][0];
    assert_eq!((&scenario["ownerId"], &scenario["line"]), (&json!("p"), &json!(3)));
    assert_eq!(scenario["attributes"], json!([["runs", "5"]]));
    assert_eq!(scenario["children"][0]["text"], "{}");
}

#[test]
fn an_unnamed_signal_does_not_start_the_path_that_throws_it() {
    let model = "start:again signal() -> sub:inner { throw:t signal() }; start:other signal() -> end:e";
    sketch(model, |run| {
        _ = run
            .start_with("p", json!({}), json!({"startEvent": "again"}))
            .ran("again t other inner e")
    });
}

#[test]
fn a_message_whose_flow_leads_to_a_task_goes_nowhere_else() {
    let model = r#"start:asked message(m) -> end:answer message(m); process:client { task:ask }
        root(<collaboration><messageFlow sourceRef="answer" targetRef="ask"/></collaboration>)"#;
    sketch(model, |run| _ = run.start(json!({})).ran("asked answer").completed());
}

#[test]
fn setting_a_variable_tries_the_conditions_of_a_choice_again() {
    for (first, second) in [("a > 1", "b > 1"), ("=a > 1", "=b > 1"), ("${a > 1}", "${b > 1}")] {
        let model = format!("xor:g -[{first}]-> end:x; g -[{second}]-> end:y; g -[default]-> end:z");
        sketch(&model, |run| {
            let asked = run.start(json!({})).wait_id("g");
            assert_eq!(run.set(json!({"other": 1})).wait_id("g"), asked);
            assert_eq!(run.set(json!({"a": 0})).wait("g")["flows"], json!(["g-y", "g-z"]));
            run.set(json!({"b": 2})).ran("g y").completed();
            run.start(json!({"a": 0})).set(json!({"a": 2})).ran("g x").completed();
        });
    }
    sketch("xor:g -[a > 1]-> end:x; g -[a > 2]-> end:y", |run| {
        run.start(json!({})).set(json!({"a": 0})).failed("NO_FLOW_TAKEN", "g");
    });
}

#[test]
fn work_that_is_passed_over_is_reported() {
    let model =
        "script:a js(x = y) -> script:b js(Check the stock) -> call:c [calledElement=gone] -> script:d js(x = 1)
        -> task:e in_turn(n)";
    sketch(model, |run| {
        run.start(json!({})).completed();
        assert_eq!(run.field("work.skipped", "elementId"), json!(["a", "b", "c", "e"]));
        assert_eq!(
            run.field("work.skipped", "reason"),
            json!(["unset", "unusable", "notDeployed", "noIterations"])
        );
        let events = run.events_of("work.skipped");
        assert_eq!(
            json!([events[0]["variable"], events[2]["called"]]),
            json!(["y", "gone"])
        );
    });
}
