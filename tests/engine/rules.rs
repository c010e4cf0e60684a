//! Rules that cut across the kinds of element.

use crate::support::*;

#[test]
fn an_exclusive_split_evaluates_nothing_after_the_first_true_condition() {
    scenario("xor:g -[true]-> task:a; g -[missing]-> task:b", |run| {
        run.start(json!({})).ran("g a").completed();
        assert_eq!(run.field("condition.evaluated", "elementId"), json!(["g-a"]));
    });
}

#[test]
fn an_inclusive_split_takes_its_default_only_when_nothing_else() {
    scenario(
        "or:g -[n > 0]-> task:a; g -[default]-> task:other; g -[n > 1]-> task:b",
        |run| {
            run.start(json!({"n": 2}))
                .ran("g a b")
                .start(json!({"n": 0}))
                .ran("g other");
        },
    );
}

#[test]
fn a_condition_on_a_default_flow_is_ignored_with_a_warning() {
    let model = "xor:g [default=g-a] -[missing]-> task:a; g -[false]-> task:b";
    warned(model, "IGNORED_CONDITION g-a");
    scenario(model, |run| _ = run.start(json!({})).ran("g a"));
}

#[test]
fn an_event_forks_as_an_activity_does() {
    scenario("start:s -> task:a; s -[n > 1]-> task:b", |run| {
        run.start(json!({"n": 2}))
            .ran("s a b")
            .start(json!({"n": 0}))
            .ran("s a");
    });
}

#[test]
fn at_a_fork_the_track_stays_on_the_flow_back_to_its_node() {
    scenario("start:s -> user:a -> user:b; a -> a", |run| {
        let track = run.start(json!({})).wait("a")["trackId"].clone();
        assert_eq!(run.complete("a").wait("a")["trackId"], track);
        assert_ne!(run.wait("b")["trackId"], track);
    });
}

#[test]
fn an_inclusive_join_splits_by_its_conditions() {
    let model = "task:a -> or:g -[true]-> task:x; task:b -> g -[false]-> task:y; g -[true]-> task:z";
    scenario(model, |run| _ = run.start(json!({})).ran("a b g x z").completed());
}

#[test]
fn an_inclusive_join_ignores_the_tokens_of_another_activation() {
    let model = "sub:p1 { task:a -> or:join; user:u -> join }; task:x -> p1; task:y -> p1";
    scenario(model, |run| {
        _ = run.start(json!({})).ran("x y a a").complete("u").ran("u join p1")
    });
}

#[test]
fn an_inclusive_join_stops_waiting_for_the_losing_arm_of_an_event_based_gateway() {
    let model = "task:a -> or:join; race:g -> catch:m message(m) -> join; g -> catch:t after(PT1S) -> user:u";
    scenario(model, |run| _ = run.start(json!({})).ran("a").advance(1).awaits("u"));
}

#[test]
fn a_complex_joins_guard_is_checked_again_when_data_changes() {
    let model = r#"task:a -> complex:join extension(<bw:activation count="1" condition="go"/>); user:b -> join"#;
    scenario(model, |run| {
        _ = run
            .start(json!({"go": false}))
            .ran("a")
            .set(json!({"go": true}))
            .ran("join")
    });
}

#[test]
fn a_message_after_the_race_is_decided_goes_to_the_inbox() {
    scenario(
        "race:g -> catch:a message(a) -> user:u; g -> catch:b message(b)",
        |run| {
            run.start(json!({}))
                .send("a")
                .publish(json!({"message": "b"}), "buffered");
        },
    );
}

#[test]
fn a_conditional_arm_that_is_already_true_wins_at_once() {
    scenario("race:g -> catch:t after(PT1S); g -> catch:c when(true)", |run| {
        run.start(json!({})).ran("g c").completed();
    });
}

#[test]
fn only_messages_can_be_arms_of_a_gateway_that_starts_a_process() {
    for arm in ["signal(s)", "when(true)"] {
        let model = format!("race:g [instantiate=true] -> catch:ok message(m); g -> catch:arm {arm}");
        refused(&model, "INVALID_EVENT_GATEWAY arm");
    }
}

#[test]
fn each_token_at_one_catch_event_has_its_own_timer() {
    scenario("task:a -> catch:c after(PT10S); user:u -> c", |run| {
        run.start(json!({}))
            .advance(4)
            .complete("u")
            .ran("a u")
            .advance(6)
            .ran("c")
            .advance(4)
            .ran("c")
            .completed();
    });
}

#[test]
fn every_token_at_one_catch_event_gets_a_signal_or_condition() {
    let model = "task:a -> catch:c signal(go) -> catch:d when(ready); task:b -> c";
    scenario(model, |run| {
        _ = run
            .start(json!({}))
            .signal("go")
            .ran("a b c c")
            .set(json!({"ready": true}))
            .ran("d d")
    });
}

#[test]
fn a_commit_fires_no_condition_of_another_instance() {
    scenario("catch:c when(go)", |run| {
        _ = run
            .start(json!({}))
            .start(json!({}))
            .set(json!({"go": true}))
            .awaits("c")
    });
}

#[test]
fn a_commit_that_changes_nothing_evaluates_nothing() {
    scenario("catch:c when(n > 1)", |run| {
        assert_eq!(
            run.start(json!({"n": 0}))
                .set(json!({"n": 0}))
                .events_of("condition.evaluated")
                .len(),
            1
        );
    });
}

#[test]
fn a_non_interrupting_conditional_event_sub_process_starts_at_each_edge() {
    scenario(
        "user:u; handler:h { start:hs when(n > 0) [isInterrupting=false] }",
        |run| {
            run.start(json!({"n": 1}))
                .ran("hs h")
                .set(json!({"n": 2}))
                .set(json!({"n": 0}))
                .ran("");
            run.set(json!({"n": 1})).ran("hs h");
        },
    );
}

#[test]
fn a_timer_starts_an_event_sub_process_only_while_its_scope_is_open() {
    let model = "sub:p1 { user:u; handler:h { start:hs every(R/PT5S) [isInterrupting=false] } } -> user:next";
    scenario(model, |run| {
        _ = run
            .start(json!({}))
            .advance(10)
            .ran("hs h hs h")
            .complete("u")
            .advance(10)
            .ran("u p1")
    });
}

#[test]
fn a_boundary_timer_begins_anew_each_time_its_activity_is_entered() {
    scenario("start:s -> user:u -> u; boundary:b on(u) after(PT10S)", |run| {
        assert_eq!(run.start(json!({})).advance(6).complete("u").wait("b")["due"], 16_000);
    });
}

#[test]
fn a_signal_interrupts_each_instance_by_a_boundary_event_and_starts_another() {
    scenario(
        "user:u; boundary:b on(u) signal(go); process:q { start:s signal(go) }",
        |run| {
            let receipt = run.start(json!({})).start(json!({})).signal_with("go", json!({}));
            assert_eq!(
                (receipt.outcome, receipt.instance_ids.len()),
                (Publication::Delivered, 3)
            );
            run.awaits("");
        },
    );
}

#[test]
fn a_message_or_signal_without_a_name_goes_by_its_id() {
    let model = r#"receive:r [messageRef=m] -> catch:c xml(<signalEventDefinition signalRef="s"/>)
        root(<message id="m"/><signal id="s"/>)"#;
    scenario(model, |run| _ = run.start(json!({})).send("m").signal("s").completed());
}

#[test]
fn an_operation_does_not_make_a_throw_a_job() {
    let model = r#"send:t message(m) [operationRef=op]
        root(<interface id="i"><operation id="op" name="post"/></interface>)"#;
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({})).completed().field("message.thrown", "name"),
            json!(["m"])
        )
    });
}

#[test]
fn an_id_is_a_duplicate_for_a_ttl_longer_than_an_hour() {
    scenario("start:s message(m)", |run| {
        let message = json!({"message": "m", "id": "a", "ttl": 7_200_000});
        run.publish(message.clone(), "started");
        run.advance(7199).publish(message.clone(), "duplicate");
        run.advance(1).publish(message, "started");
    });
}

#[test]
fn a_loop_of_throws_across_instances_meets_the_step_limit() {
    for event in ["message(m)", "signal(go)"] {
        let model = format!("start:s {event} -> end:e {event}");
        scenario_with(json!({"limits": {"stepsWithoutWait": 20}}), &model, |run| {
            let error = run.start(json!({})).outcomes.last().unwrap().error.clone().unwrap();
            assert!(error.message.contains("stepsWithoutWait"), "{error}");
        });
    }
}

#[test]
fn a_catcher_whose_error_has_an_empty_code_takes_all() {
    let model = r#"service:t; boundary:b on(t) xml(<errorEventDefinition errorRef="any"/>)
        root(<error id="any" errorCode=""/>)"#;
    scenario(model, |run| _ = run.start(json!({})).fail("t", Some("E")).ran("!t b"));
}

#[test]
fn an_inner_catch_all_goes_before_an_outer_exact_code() {
    let model = "sub:p1 { service:t; boundary:all on(t) error() }; boundary:exact on(p1) error(E)";
    scenario(model, |run| {
        _ = run.start(json!({})).fail("t", Some("E")).ran("!t all p1")
    });
}

#[test]
fn a_fault_is_no_error_that_a_boundary_event_catches() {
    scenario("sub:p1 { xor:g -[false]-> task:a }; boundary:b on(p1) error()", |run| {
        run.start(json!({})).failed("NO_FLOW_TAKEN", "g");
    });
}

#[test]
fn an_error_always_interrupts_and_terminate_only_ends() {
    refused(
        "user:u; handler:h { start:s error(E) [isInterrupting=false] }",
        "INVALID_EVENT s",
    );
    refused("throw:t terminate()", "INVALID_EVENT t");
    refused("throw:t when(true)", "INVALID_EVENT t");
}

#[test]
fn terminate_performs_no_other_end_event() {
    scenario("start:s -> end:stop terminate(); s -> end:other message(m)", |run| {
        assert!(
            run.start(json!({}))
                .ended(Status::Terminated)
                .events_of("message.thrown")
                .is_empty()
        );
    });
}

#[test]
fn sub_processes_nest_only_to_the_limit() {
    let mut engine = Engine::new(options(json!({"limits": {"nesting": 1}})));
    let mut deploy = |model| engine.deploy(&bpmn(model), DeployOptions::default());
    assert!(deploy("sub:a { task:t }").is_ok());
    assert_eq!(
        deploy("sub:a { sub:b { task:t } }").unwrap_err().code,
        ErrorCode::LimitExceeded
    );
}
