use crate::support::*;

#[test]
fn a_jobs_type_is_its_topic_delegate_or_class() {
    let model = "service:a [camunda:type=external] [camunda:topic=ship-${region}]; service:b [camunda:delegateExpression=#{mailer}]
        service:c [camunda:class=shop.Pay] extension(<camunda:field name='to'><camunda:string>bank</camunda:string></camunda:field>)
        end:d xml(<messageEventDefinition camunda:class='shop.Tell'/>)";
    scenario(model, |run| {
        let jobs = &run.start(json!({"region": "eu"})).jobs;
        assert_eq!(
            jobs.iter().map(|job| &*job.job_type).collect::<Vec<_>>(),
            ["ship-eu", "mailer", "shop.Pay", "shop.Tell"]
        );
        assert_eq!(jobs[2].headers().collect::<Vec<_>>(), [("to", "bank")]);
    });
}

#[test]
fn flowable_and_activiti_are_read_alike() {
    for namespace in ["http://flowable.org/bpmn", "http://activiti.org/bpmn"] {
        let model = bpmn("service:t [camunda:class=shop.Pay]").replace("http://camunda.org/schema/1.0/bpmn", namespace);
        scenario(&model, |run| {
            assert_eq!(run.start(json!({})).jobs[0].job_type, "shop.Pay")
        });
    }
}

#[test]
fn an_expression_fills_its_result_variable_and_a_call_on_a_bean_is_a_job() {
    let model = "service:a [camunda:expression=${n * 2}] [camunda:resultVariable=m] -> service:b [camunda:expression=${shop.save(m)}]";
    warned(model, "UNKNOWN_CALL b");
    scenario(model, |run| {
        let job = &run.start(json!({"n": 2})).has(json!({"n": 2, "m": 4})).jobs[0];
        assert_eq!(
            (&*job.job_type, job.headers().collect()),
            ("b", vec![("expression", "${shop.save(m)}")])
        );
    });
}

#[test]
fn a_bean_in_a_condition_deploys_and_faults_by_name() {
    let model = "xor:g -[${rules.allow(n)}]-> end:e";
    warned(model, "UNKNOWN_CALL g-e");
    scenario(model, |run| {
        assert!(
            run.start(json!({"n": 1}))
                .failed("EXPRESSION_FAILED", "g-e")
                .contains("rules.allow")
        )
    });
}

#[test]
fn conditions_are_tried_in_document_order() {
    let model = "xor:g [camunda:asyncBefore=true] xml(<outgoing>g-b</outgoing>) -[${not empty items}]-> end:a; g -[${true}]-> end:b";
    scenario(model, |run| {
        _ = run
            .start(json!({"items": [1]}))
            .ran("g a")
            .start(json!({"items": {}}))
            .ran("g b")
    });
}

#[test]
fn parameters_are_text_templates_lists_maps_or_scripts() {
    let model = r#"service:t extension(<camunda:inputOutput>
        <camunda:inputParameter name="text">=plain</camunda:inputParameter>
        <camunda:inputParameter name="hello">Hi ${n}</camunda:inputParameter>
        <camunda:inputParameter name="nothing"/>
        <camunda:inputParameter name="map"><camunda:map><camunda:entry key="list">
          <camunda:list><camunda:value>${n}</camunda:value><camunda:value>x</camunda:value></camunda:list>
        </camunda:entry><camunda:entry key="k${n}">v</camunda:entry></camunda:map></camunda:inputParameter>
        <camunda:inputParameter name="sum"><camunda:script scriptFormat="javascript">execution.setVariable('seen', true); n + 1</camunda:script></camunda:inputParameter>
        <camunda:outputParameter name="total">${answer + sum}</camunda:outputParameter></camunda:inputOutput>)"#;
    scenario(model, |run| {
        let expected = json!({"n": 1, "seen": true, "text": "=plain", "hello": "Hi 1", "nothing": null, "map": {"list": [1, "x"], "k1": "v"}, "sum": 2});
        assert_eq!(run.start(json!({"n": 1})).wait("t")["variables"], expected);
        run.complete_with("t", json!({"answer": 5}))
            .has(json!({"n": 1, "seen": true, "answer": 5, "total": 7}));
    });
}

#[test]
fn an_undeclared_assignment_in_a_script_stays_local() {
    let model = "script:a js(n = 5; own = 1) -> script:b [camunda:resultVariable=r] js(n = 6; list.push(n); execution.setVariable('set', 1); n)";
    scenario(model, |run| {
        _ = run
            .start(json!({"n": 1, "list": []}))
            .has(json!({"n": 1, "list": [6], "set": 1, "r": 6}))
    });
}

#[test]
fn a_collection_is_a_name_or_an_expression_and_counts_from_0() {
    for collection in ["items", "${items}"] {
        let model = format!(
            "user:t xml(<multiInstanceLoopCharacteristics camunda:collection='{collection}' camunda:elementVariable='item'/>)"
        );
        scenario(&model, |run| {
            let seen = run.start(json!({"items": ["a"]})).wait("t")["variables"].clone();
            assert_eq!((&seen["item"], &seen["loopCounter"]), (&json!("a"), &json!(0)));
        });
    }
}

#[test]
fn a_call_passes_only_what_in_and_out_map() {
    let call = |transfers: &str| {
        format!(
            "call:c [calledElement=${{callee}}] [camunda:asyncBefore=true] extension({transfers}); process:q {{ user:u }}"
        )
    };
    let play = |transfers: &str, inside: Value, after: Value| {
        scenario(&call(transfers), |run| {
            assert_eq!(run.start(json!({"callee": "q"})).wait("u")["variables"], inside);
            run.complete_with("u", json!({"made": 1})).has(after.clone());
        });
    };
    play("", json!({}), json!({"callee": "q"}));
    play(
        "<camunda:in variables='all'/><camunda:out variables='all'/>",
        json!({"callee": "q"}),
        json!({"callee": "q", "made": 1}),
    );
    let mapped = "<camunda:in source='unset' target='a'/><camunda:in sourceExpression='${callee}!' target='b'/><camunda:out source='made' target='got'/>";
    play(mapped, json!({"a": null, "b": "q!"}), json!({"callee": "q", "got": 1}));
}

#[test]
fn a_retry_cycle_gives_the_attempts_and_their_pauses() {
    let model = |cycle| {
        format!(
            "service:t [camunda:class=X] extension(<camunda:failedJobRetryTimeCycle>{cycle}</camunda:failedJobRetryTimeCycle>)"
        )
    };
    for (cycle, second_due) in [("R3/PT1M", 120_000), ("PT1M,PT5M", 360_000)] {
        scenario(&model(cycle), |run| {
            assert_eq!(
                run.start(json!({}))
                    .fail("t", None)
                    .advance(60)
                    .fail("t", None)
                    .wait("t")["due"],
                second_due
            );
            run.advance(300).fail("t", None).failed("JOB_FAILED", "t");
        });
    }
    refused(&model("often"), "INVALID_ATTRIBUTE t");
}

#[test]
fn only_a_delegates_last_failure_can_be_caught() {
    let model = |settings| format!("service:t {settings}; boundary:b on(t) error()");
    scenario(&model("[camunda:class=X]"), |run| {
        _ = run.start(json!({})).fail("t", None).ran("!t b")
    });
    scenario(&model("[camunda:type=external] [camunda:topic=x]"), |run| {
        _ = run.start(json!({})).fail("t", None).failed("JOB_FAILED", "t")
    });
}

#[test]
fn a_catcher_stores_the_errors_code_and_message() {
    let model = "service:t; boundary:b on(t) xml(<errorEventDefinition camunda:errorCodeVariable='code' camunda:errorMessageVariable='why'/>)";
    scenario(model, |run| {
        _ = run
            .start(json!({}))
            .fail("t", Some("E"))
            .has(json!({"code": "E", "why": "it went wrong"}))
    });
}

#[test]
fn a_user_task_says_who_is_to_do_it() {
    let model = "start:s [camunda:initiator=starter] -> user:a [camunda:assignee=${boss}] [camunda:candidateGroups=sales, ${team}] [camunda:formKey=f]
        s -> user:b [camunda:assignee=${starter}] [camunda:candidateUsers=${people.find()}]";
    warned(model, "UNKNOWN_CALL b");
    scenario(model, |run| {
        let (a, b) = (run.start(json!({"boss": "ann", "team": "eu"})).wait("a"), run.wait("b"));
        assert_eq!(
            json!([a["assignee"], a["candidateGroups"], a["formKey"], b["assignee"]]),
            json!(["ann", ["sales", "eu"], "f", null])
        );
    });
}

#[test]
fn cron_counts_weekdays_from_sunday_as_1() {
    scenario("catch:c [camunda:asyncBefore=true] every(0 0 0 ? * 6)", |run| {
        assert_eq!(run.start(json!({})).wait("c")["due"], 86_400_000)
    });
}

#[test]
fn what_is_ignored_and_would_matter_is_warned_of() {
    warned(
        "task:t [camunda:asyncBefore=true] [camunda:jobPriority=5] extension(<camunda:properties/><x:y xmlns:x='urn:x'/>)",
        "",
    );
    warned(
        "task:t extension(<camunda:executionListener event='end' class='X'/>)",
        "IGNORED_SETTING t",
    );
    warned("service:t extension(<camunda:connector/>)", "IGNORED_SETTING t");
    warned(
        "call:t [calledElement=q] [camunda:calledElementBinding=version]",
        "IGNORED_SETTING t",
    );
    warned(
        "script:t [scriptFormat=javascript] [camunda:resource=a.js]",
        "SCRIPT_AS_JOB t",
    );
    refused(
        "task:t -> end:e; sibling(<sequenceFlow id='f' sourceRef='t' targetRef='e'><conditionExpression language='groovy'>a</conditionExpression></sequenceFlow>)",
        "UNSUPPORTED_LANGUAGE f",
    );
}

#[test]
fn transfers_read_only_their_own_side_of_a_call() {
    let model =
        "call:c [calledElement=q] extension(<camunda:in source='a' target='b'/><camunda:in source='b' target='c'/>
        <camunda:out source='ok' target='ok'/>); process:q { user:u }";
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({"a": 1, "b": 2, "ok": true})).wait("u")["variables"],
            json!({"b": 1, "c": 2})
        );
        run.complete("u").has(json!({"a": 1, "b": 2, "ok": null}));
    });
}

#[test]
fn output_parameters_do_not_hide_what_the_model_itself_sets() {
    let model = "service:t [camunda:expression=${1}] [camunda:resultVariable=r]
        extension(<camunda:inputOutput><camunda:outputParameter name='o'>${r + 1}</camunda:outputParameter></camunda:inputOutput>)";
    scenario(model, |run| _ = run.start(json!({})).has(json!({"r": 1, "o": 2})));
}

#[test]
fn a_boundary_timer_reads_its_activitys_input_parameters() {
    let model = "user:t extension(<camunda:inputOutput><camunda:inputParameter name='d'>PT5S</camunda:inputParameter></camunda:inputOutput>)
        boundary:b on(t) after(${d})";
    scenario(model, |run| assert_eq!(run.start(json!({})).wait("b")["due"], 5000));
}

#[test]
fn a_retry_cycle_may_stand_in_the_loop_characteristics() {
    let model = "service:t xml(<multiInstanceLoopCharacteristics><extensionElements><camunda:failedJobRetryTimeCycle>R2/PT1M</camunda:failedJobRetryTimeCycle>
        </extensionElements><loopCardinality>1</loopCardinality></multiInstanceLoopCharacteristics>)";
    scenario(model, |run| {
        assert_eq!(run.start(json!({})).fail("t", None).wait("t")["due"], 60_000)
    });
}

#[test]
fn a_form_fields_default_value_is_warned_of() {
    warned(
        "user:t extension(<camunda:formData><camunda:formField id='a'/><camunda:formField id='b' defaultValue='1'/></camunda:formData>)",
        "IGNORED_SETTING t",
    );
}

#[test]
fn a_script_writes_its_own_input_parameter_whether_or_not_it_has_outputs() {
    let model = r#"script:t js(execution.setVariable('n', n - 1); execution.setVariable('other', n)) extension(<camunda:inputOutput>
        <camunda:inputParameter name="n">${n}</camunda:inputParameter>
        <camunda:outputParameter name="net">${n}</camunda:outputParameter></camunda:inputOutput>)"#;
    scenario(model, |run| {
        _ = run.start(json!({"n": 5})).has(json!({"n": 5, "other": 4, "net": 4}))
    });
}

#[test]
fn the_output_parameters_of_a_call_see_only_what_came_out_of_it() {
    let model = r#"call:c [calledElement=q] extension(<camunda:out source="b" target="c"/><camunda:inputOutput>
        <camunda:outputParameter name="both">${a} ${c}</camunda:outputParameter></camunda:inputOutput>); process:q { user:u }"#;
    scenario(model, |run| {
        run.start(json!({"a": "parent"}))
            .complete_with("u", json!({"a": "child", "b": "out"}));
        run.has(json!({"a": "parent", "c": "out", "both": "parent out"}));
    });
}

#[test]
fn an_asynchronous_job_has_three_attempts_unless_it_is_external() {
    let each = "xml(<multiInstanceLoopCharacteristics camunda:asyncBefore='true'><loopCardinality>1</loopCardinality></multiInstanceLoopCharacteristics>)";
    for (settings, attempts) in [
        ("[camunda:class=X] [camunda:asyncBefore=true]", 3),
        ("[camunda:expression=${shop.pay()}] [camunda:async=true]", 3),
        (&format!("[camunda:class=X] {each}"), 3),
        ("[camunda:class=X] [camunda:asyncAfter=true]", 1),
        (
            "[camunda:type=external] [camunda:topic=x] [camunda:asyncBefore=true]",
            1,
        ),
    ] {
        scenario(&format!("service:t {settings}"), |run| {
            run.start(json!({}));
            for _ in 0..attempts {
                run.advance(60).fail("t", None);
            }
            run.failed("JOB_FAILED", "t");
        });
    }
}

#[test]
fn the_rest_of_a_result_leaves_beside_an_output_parameter() {
    let parameters = "extension(<camunda:inputOutput><camunda:inputParameter name='own'>0</camunda:inputParameter>
        <camunda:outputParameter name='stage'>${own} checked</camunda:outputParameter></camunda:inputOutput>)";
    for node in ["service:t", "user:t", "receive:t message(m)", "catch:t signal(s)"] {
        scenario(&format!("{node} {parameters}"), |run| {
            run.start(json!({}))
                .complete_with("t", json!({"approved": true, "own": 1, "stage": "given"}));
            run.has(json!({"approved": true, "stage": "1 checked"}));
        });
    }
}

#[test]
fn a_conditional_event_fires_at_each_change_of_the_variable_that_it_names() {
    let model = "user:u; boundary:b beside(u)
        xml(<conditionalEventDefinition camunda:variableName='n'><condition>${n > 0}</condition></conditionalEventDefinition>)";
    scenario(model, |run| {
        run.start(json!({"n": 0}))
            .set(json!({"n": 1}))
            .set(json!({"n": 2}))
            .ran("b b");
        run.set(json!({"other": 1})).set(json!({"n": -1})).ran("");
    });
}

#[test]
fn a_conditional_event_that_names_no_variable_fires_at_each_change_within_its_reach() {
    let model = "user:a extension(<camunda:inputOutput><camunda:inputParameter name='own'/></camunda:inputOutput>)
        user:u; handler:h { start:s [isInterrupting=false] when(${n > 0}) }";
    scenario(model, |run| {
        run.start(json!({"n": 1}))
            .ran("s h")
            .set(json!({"other": 1}))
            .ran("s h");
        run.complete_with("a", json!({"own": 1})).ran("a");
    });
}

#[test]
fn out_mappings_apply_when_the_child_throws() {
    let outs = "<camunda:out source='why' target='reason'/><camunda:out sourceExpression='${never}' target='skipped'/>";
    for (outs, after) in [
        (outs, json!({"reason": "late"})),
        ("<camunda:out variables='all'/>", json!({"why": "late"})),
    ] {
        for thrown in ["error(E)", "escalation(E)"] {
            let model = format!(
                "call:c [calledElement=q] extension({outs}); boundary:b on(c) {thrown}
                process:q {{ call:d [calledElement=r] extension(<camunda:out source='inner' target='why'/>) }}
                process:r {{ user:u -> end:x {thrown} }}"
            );
            scenario(&model, |run| {
                run.start(json!({}))
                    .complete_with("u", json!({"inner": "late"}))
                    .completed()
                    .has(after.clone());
            });
        }
    }
}

#[test]
fn out_mappings_apply_to_an_escalation_that_lets_the_child_go_on_but_not_to_what_the_child_catches() {
    let model =
        "call:c [calledElement=q] extension(<camunda:out source='n' target='n'/>); boundary:b beside(c) escalation(E)
        process:q { service:t; boundary:own on(t) error(E) -> user:u -> throw:x escalation(E) -> user:v }";
    scenario(model, |run| {
        run.start(json!({})).fail("t", Some("E")).has(json!({}));
        run.complete_with("u", json!({"n": 1})).awaits("v").has(json!({"n": 1}));
    });
}

#[test]
fn a_failure_that_would_be_caught_is_not_tried_again() {
    let model = |settings| format!("service:t [camunda:class=X] {settings}; boundary:b on(t) error()");
    scenario(&model("[camunda:asyncBefore=true]"), |run| {
        _ = run.start(json!({})).fail("t", None).ran("!t b")
    });
    scenario(&model("[bw:retries=2]"), |run| {
        run.start(json!({}))
            .fail("t", None)
            .ran("")
            .advance(1)
            .fail("t", None)
            .ran("!t b");
    });
}

#[test]
fn each_message_starts_an_instance_whatever_its_key() {
    scenario("start:s [camunda:asyncBefore=true] message(m) -> user:u", |run| {
        for _ in 0..2 {
            run.publish(json!({"message": "m", "key": "1"}), "started");
        }
        run.awaits("u u");
    });
}
