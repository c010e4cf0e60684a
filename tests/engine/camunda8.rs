use crate::support::*;

#[test]
fn a_task_definition_gives_a_job_with_headers_and_three_attempts() {
    let model = r#"service:t extension(<zeebe:taskDefinition type='="ship-" + region'/>
        <zeebe:taskHeaders><zeebe:header key="url" value="${as is}"/></zeebe:taskHeaders>); boundary:b on(t) error()"#;
    scenario(model, |run| {
        let job = &run.start(json!({"region": "eu"})).jobs[0];
        assert_eq!(
            (&*job.job_type, job.headers().collect()),
            ("ship-eu", vec![("url", "${as is}")])
        );
        run.fail("t", None)
            .advance(1)
            .fail("t", None)
            .advance(2)
            .fail("t", None)
            .failed("JOB_FAILED", "t");
    });
}

#[test]
fn retries_may_be_computed_and_a_throw_with_a_task_definition_is_a_job() {
    scenario(
        "throw:t message(m) extension(<zeebe:taskDefinition type='tell' retries='=n'/>)",
        |run| {
            run.start(json!({"n": 1})).fail("t", None).failed("JOB_FAILED", "t");
        },
    );
}

#[test]
fn mappings_build_nested_values_and_only_the_mapped_ones_leave() {
    let model = r#"service:t extension(<zeebe:ioMapping><zeebe:input source="=order.total" target="bill.sum"/>
        <zeebe:input source="${EUR}" target="bill.unit"/><zeebe:output source="=receipt" target="order.receipt"/></zeebe:ioMapping>)"#;
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({"order": {"total": 3}})).wait("t")["variables"]["bill"],
            json!({"sum": 3, "unit": "${EUR}"})
        );
        run.complete_with("t", json!({"receipt": 9, "noise": 1}))
            .has(json!({"order": {"total": 3, "receipt": 9}}));
    });
}

#[test]
fn a_subscription_gives_the_key_but_not_at_a_start() {
    let model = r#"start:s xml(<messageEventDefinition messageRef="m"/>) -> receive:r [messageRef=m]
        root(<message id="m" name='="pa" + "id"'><extensionElements><zeebe:subscription correlationKey="=order.id"/></extensionElements></message>)"#;
    scenario(model, |run| {
        let message = json!({"message": "paid", "variables": {"order": {"id": 7}}});
        let first = run.publish(message.clone(), "started");
        run.publish(message, "started");
        assert_eq!(run.publish(json!({"message": "paid", "key": "7"}), "delivered"), first);
    });
}

#[test]
fn iterations_count_from_1_and_keep_their_output_element_to_themselves() {
    let model = r#"sub:p1 xml(<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=items"
          inputElement="item" outputCollection="results" outputElement="=result"/></extensionElements></multiInstanceLoopCharacteristics>)
        { script:t extension(<zeebe:script expression="=item * loopCounter" resultVariable="result"/>) }"#;
    scenario(model, |run| {
        _ = run
            .start(json!({"items": [5, 6]}))
            .has(json!({"items": [5, 6], "results": [5, 12]}))
    });
}

#[test]
fn a_call_honours_both_propagation_flags() {
    let play = |flags: &str, inside: Value, after: Value| {
        let model = format!(
            r#"call:c extension(<zeebe:calledElement processId="q" {flags}/>
              <zeebe:ioMapping><zeebe:input source="=n" target="m"/></zeebe:ioMapping>); process:q {{ user:u }}"#
        );
        scenario(&model, |run| {
            assert_eq!(run.start(json!({"n": 1})).wait("u")["variables"], inside);
            run.complete_with("u", json!({"made": 2})).has(after.clone());
        });
    };
    play("", json!({"n": 1, "m": 1}), json!({"n": 1, "made": 2}));
    play(
        "propagateAllParentVariables='false' propagateAllChildVariables='false'",
        json!({"m": 1}),
        json!({"n": 1}),
    );
}

#[test]
fn a_user_task_has_its_assignment_and_form() {
    let model = r#"user:u extension(<zeebe:userTask/><zeebe:formDefinition formId="f"/>
        <zeebe:assignmentDefinition assignee="=boss" candidateGroups='=["a", "b"]'/>)"#;
    scenario(model, |run| {
        let wait = run.start(json!({"boss": "ann"})).wait("u");
        assert_eq!(
            json!([wait["assignee"], wait["candidateGroups"], wait["formKey"]]),
            json!(["ann", ["a", "b"], "f"])
        );
    });
}

#[test]
fn timers_and_error_codes_may_be_computed() {
    let model = r#"sub:p1 { catch:c after(=duration("PT1S") * n) -> end:x xml(<errorEventDefinition errorRef="computed"/>) }
        boundary:b on(p1) error(E2); root(<error id="computed" errorCode='="E" + string(n)'/>)"#;
    scenario(model, |run| {
        _ = run
            .start(json!({"n": 2}))
            .advance(1)
            .ran("")
            .advance(1)
            .ran("c x !p1 b")
    });
}

#[test]
fn a_condition_on_an_unset_variable_gives_null_which_is_a_fault() {
    scenario("xor:g -[=amount > 100]-> end:e", |run| {
        assert!(run.start(json!({})).failed("EXPRESSION_FAILED", "g-e").contains("null"))
    });
}

#[test]
fn what_is_ignored_is_warned_of_and_what_does_not_compile_is_refused() {
    warned("user:t extension(<zeebe:taskListeners/>)", "IGNORED_SETTING t");
    warned(
        "call:t extension(<zeebe:calledElement processId='q' bindingType='deployment'/>)",
        "IGNORED_SETTING t",
    );
    refused(
        "task:t extension(<zeebe:ioMapping><zeebe:input source='=1 +' target='a'/></zeebe:ioMapping>)",
        "INVALID_EXPRESSION t",
    );
    refused("start:s message(=name)", "INVALID_EXPRESSION s");
}

#[test]
fn an_iterations_output_may_add_to_its_item() {
    let model = r#"service:t extension(<zeebe:ioMapping><zeebe:output source="=z" target="x.score"/></zeebe:ioMapping>)
        xml(<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=items"
          inputElement="x" outputCollection="results" outputElement="=x"/></extensionElements></multiInstanceLoopCharacteristics>)"#;
    scenario(model, |run| {
        let results = &run
            .start(json!({"items": [{"id": 1}]}))
            .complete_with("t", json!({"z": 9}))
            .variables()["results"];
        assert_eq!(*results, json!([{"id": 1, "score": 9}]));
    });
}

#[test]
fn the_handler_of_a_multi_instance_activity_runs_once_and_those_within_for_each_item() {
    let each = r#"xml(<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=items"/>
        </extensionElements></multiInstanceLoopCharacteristics>)"#;
    let undone = |id| {
        format!(
            "boundary:{id}b on({id}) undo() by(undo_{id})
            script:undo_{id} extension(<zeebe:script expression='=log + \"{id}\"' resultVariable='log'/>)"
        )
    };
    let inside = format!("{{ task:i; {} }}", undone("i"));
    for (model, log) in [
        (format!("task:a {each} -> end:t undo(); {}", undone("a")), "a"),
        (format!("sub:a {each} {inside} -> end:t undo(); {}", undone("a")), "a"),
        (format!("sub:a {each} {inside} -> end:t undo()"), "ii"),
    ] {
        scenario(&model, |run| {
            assert_eq!(
                run.start(json!({"items": [1, 2], "log": ""})).completed().variables()["log"],
                log
            )
        });
    }
}

#[test]
fn a_mapping_into_a_member_hides_no_other_member_from_the_next() {
    let both = |tag| {
        format!(r#"<zeebe:{tag} source="=order.a" target="order.a"/><zeebe:{tag} source="=order.b" target="order.b"/>"#)
    };
    let model = format!(
        "service:t extension(<zeebe:ioMapping>{}{}</zeebe:ioMapping>)",
        both("input"),
        both("output")
    );
    scenario(&model, |run| {
        run.start(json!({"order": {"a": 1, "b": 2, "c": 3}}));
        assert_eq!(run.wait("t")["variables"], json!({"order": {"a": 1, "b": 2}}));
        run.complete_with("t", json!({"order": {"a": 4, "b": 5, "c": 6}}))
            .has(json!({"order": {"a": 4, "b": 5, "c": 3}}));
    });
}

#[test]
fn a_completion_condition_reads_the_result_that_outputs_keep_in() {
    let model = r#"service:t extension(<zeebe:ioMapping><zeebe:output source="=1" target="n"/></zeebe:ioMapping>)
        xml(<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=[1, 2]"/>
          </extensionElements><completionCondition>=rejected</completionCondition></multiInstanceLoopCharacteristics>)"#;
    scenario(model, |run| {
        _ = run
            .start(json!({}))
            .complete_with("t", json!({"rejected": true}))
            .completed()
            .has(json!({"n": 1}))
    });
}

#[test]
fn a_retry_mends_the_variables_where_the_token_reads_them() {
    let model = r#"sub:p1 extension(<zeebe:ioMapping><zeebe:input source="=delay" target="pause"/></zeebe:ioMapping>) {
        catch:c after(=pause) -> service:t extension(<zeebe:ioMapping><zeebe:output source="=assert(r, r != null)" target="out"/></zeebe:ioMapping>) }"#;
    scenario_with(json!({"onFault": "incident"}), model, |run| {
        run.start(json!({}))
            .retry_with("c", json!({"pause": "PT1S", "note": 1}))
            .advance(1);
        run.complete_with("t", json!({"r": null}))
            .retry_with("t", json!({"r": 3}))
            .completed()
            .has(json!({"note": 1, "out": 3}));
    });
}

#[test]
fn boundary_timers_and_names_read_the_activitys_inputs_but_keys_do_not() {
    let model = r#"user:u extension(<zeebe:ioMapping><zeebe:input source="PT1S" target="x"/></zeebe:ioMapping>)
        boundary:timer on(u) after(=x); boundary:signal on(u) signal(=x); boundary:message on(u) xml(<messageEventDefinition messageRef="m"/>)
        root(<message id="m" name="=x"><extensionElements><zeebe:subscription correlationKey="=x"/></extensionElements></message>)"#;
    scenario(model, |run| {
        assert_eq!(run.start(json!({"x": "P5D"})).wait("timer")["due"], 1000);
        assert_eq!(run.wait("signal")["name"], "PT1S");
        run.publish(json!({"message": "PT1S", "key": "P5D"}), "delivered");
    });
}

#[test]
fn a_failed_script_is_a_fault_that_no_boundary_catches() {
    let model = "script:s extension(<zeebe:script expression='=assert(x, x != null)' resultVariable='r'/>); boundary:b on(s) error()";
    scenario(model, |run| _ = run.start(json!({})).failed("EXPRESSION_FAILED", "s"));
    scenario_with(json!({"onFault": "incident"}), model, |run| {
        run.start(json!({}))
            .retry_with("s", json!({"x": 1}))
            .completed()
            .has(json!({"x": 1, "r": 1}));
    });
}

fn collecting(sequential: bool, element: &str) -> String {
    format!(
        "xml(<multiInstanceLoopCharacteristics isSequential='{sequential}'><extensionElements><zeebe:loopCharacteristics
        inputCollection='=[1, 2, 3]' outputCollection='ys' outputElement='{element}'/></extensionElements></multiInstanceLoopCharacteristics>)"
    )
}

#[test]
fn a_job_sees_the_output_collection_so_far() {
    scenario(&format!("service:t {}", collecting(false, "=y")), |run| {
        assert_eq!(
            run.start(json!({"ys": "outer"})).jobs[0].variables.get("ys"),
            Some(&json!([null, null, null]))
        );
        run.complete_iteration("t", 1, json!({"y": 5, "ys": "not kept"}))
            .has(json!({"ys": "outer"}));
        assert_eq!(run.wait("t")["variables"]["ys"], json!([null, 5, null]));
        run.complete("t t").has(json!({"ys": [null, 5, null]}));
    });
}

#[test]
fn an_expression_in_an_iteration_reads_the_output_collection_so_far() {
    let model = format!(
        "sub:s {} {{ script:t extension(<zeebe:script expression='=sum(append(ys[item != null], 1))' resultVariable='y'/>) }}",
        collecting(true, "=y")
    );
    scenario(&model, |run| _ = run.start(json!({})).has(json!({"ys": [1, 2, 4]})));
}

#[test]
fn a_conditional_event_fires_at_each_change_of_what_it_reads() {
    scenario(
        "user:u extension(<zeebe:userTask/>); boundary:b beside(u) when(=n > 0)",
        |run| {
            run.start(json!({"n": 1}))
                .set(json!({"n": 2}))
                .ran("b b")
                .set(json!({"other": 1}))
                .ran("");
        },
    );
}
