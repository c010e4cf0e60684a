use crate::support::*;

const CALL: &str = "call:c [calledElement=q]";

#[test]
fn without_mappings_all_variables_go_in_and_come_back() {
    scenario(
        &format!("{CALL} -> end:e; process:q {{ script:t js(m = n + 1) -> receive:r message(m) }}"),
        |run| {
            run.start_with("p", json!({"n": 1}), json!({"key": "k"}))
                .has(json!({"n": 1}));
            assert_eq!(run.field("instance.started", "parentInstanceId"), json!([null, run.id]));
            run.publish(json!({"message": "m", "key": "k"}), "delivered");
            run.ran("t r c e").has(json!({"n": 1, "m": 2}));
        },
    );
}

#[test]
fn mappings_decide_what_is_passed() {
    scenario(
        &format!("{CALL} input(a = n) output(n = b); process:q {{ user:u }}"),
        |run| {
            assert_eq!(
                run.start(json!({"n": 1, "secret": 0})).wait("u")["variables"],
                json!({"a": 1})
            );
            run.complete_with("u", json!({"b": 2, "other": 3}))
                .has(json!({"n": 2, "secret": 0}));
        },
    );
}

#[test]
fn it_calls_the_latest_version_and_a_missing_one_is_a_fault() {
    scenario_with(json!({"onFault": "incident"}), CALL, |run| {
        assert_eq!(run.start(json!({})).wait("c")["error"]["code"], "NOT_FOUND");
        run.deploy("process:q { task:old }");
        run.deploy("process:q { task:new }");
        run.retry("c").ran("new c").completed();
    });
    refused("call:c", "INVALID_ATTRIBUTE c");
}

#[test]
fn errors_and_escalations_climb_into_the_caller() {
    let callee = "process:q { user:other; throw:up escalation(E) -> user:u -> end:t error(E) }";
    scenario(
        &format!("{CALL}; boundary:told beside(c) escalation(E); boundary:b on(c) error(E); {callee}"),
        |run| {
            run.start(json!({}))
                .ran("up told")
                .complete("u")
                .ran("u !other t !c b")
                .completed();
            assert_eq!(run.outcomes[0].status, Status::Terminated);
        },
    );
}

#[test]
fn a_fault_in_the_child_fails_its_callers_with_the_same_cause() {
    scenario(
        &format!("{CALL}; process:q {{ call:d [calledElement=r] }}; process:r {{ end:t error(E) }}"),
        |run| {
            run.start(json!({})).failed("UNCAUGHT_ERROR", "t");
            assert_eq!(run.events_of("instance.failed").len(), 3);
        },
    );
}

#[test]
fn cancelling_the_caller_cancels_the_child() {
    scenario(
        &format!("{CALL}; boundary:b on(c) after(PT1S); process:q {{ service:s }}"),
        |run| {
            assert_eq!(
                run.start(json!({}))
                    .advance(1)
                    .ran("!s !c b")
                    .completed()
                    .cancelled_jobs
                    .len(),
                1
            );
        },
    );
}

#[test]
fn a_child_that_terminates_returns_and_one_that_is_cancelled_raises_an_error() {
    scenario(
        &format!("{CALL}; boundary:b on(c) error(); process:q {{ user:u -> end:x terminate() }}"),
        |run| {
            let child = run
                .start(json!({}))
                .complete("u")
                .ran("u x c")
                .start(json!({}))
                .engine
                .instances(Some("q"))
                .remove(0);
            assert_eq!(child.parent_instance_id.as_ref(), Some(&run.id));
            run.act(|engine| engine.cancel(&child.id)).unwrap();
            run.ran("!u !c b");
        },
    );
}

#[test]
fn each_iteration_calls_its_own_child() {
    let model =
        format!("{CALL} together(item in items, result to results); process:q {{ script:t js(result = item * 2) }}");
    scenario(&model, |run| {
        _ = run
            .start(json!({"items": [1, 2]}))
            .has(json!({"items": [1, 2], "results": [2, 4]}))
    });
}

#[test]
fn a_global_task_runs_as_that_task() {
    let model = r#"call:a [calledElement=g] -> call:b [calledElement=h]
        root(<globalScriptTask id="g"><script>n = 1</script></globalScriptTask><globalUserTask id="h"/>)"#;
    scenario(model, |run| {
        assert_eq!(run.start(json!({})).has(json!({"n": 1})).wait("b")["kind"], "user")
    });
}
