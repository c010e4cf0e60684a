use crate::support::*;

#[test]
fn a_sub_process_completes_when_it_holds_no_token() {
    anywhere(
        "start:s -> sub:p1 { start:in -> user:a; in -> user:b } -> end:e",
        |run| {
            run.start(json!({}))
                .complete("a")
                .ran("s in a")
                .complete("b")
                .ran("b p1 e")
                .completed();
        },
    );
}

#[test]
fn each_activation_has_its_own_joins() {
    let model = "start:s -> sub:p1 { user:a -> and:join; user:b -> join }; s -> task:x -> p1";
    scenario(model, |run| {
        let second = run.start(json!({})).complete("a").waits_at("b")[1]["id"]
            .as_str()
            .unwrap()
            .to_string();
        run.act(|engine| engine.complete(&second, Variables::default()))
            .unwrap();
        run.ran("s x a b")
            .complete("a b")
            .ran("a join p1 b join p1")
            .completed();
    });
}

#[test]
fn a_token_at_a_join_is_removed_when_its_scope_is_interrupted() {
    let inside = "task:a -> and:join; user:b -> join";
    anywhere(&format!("sub:p1 {{ {inside} }}; boundary:x on(p1) signal(go)"), |run| {
        run.start(json!({})).signal("go").ran("a !b !p1 x").completed();
    });
    anywhere(
        &format!("sub:p1 {{ {inside}; handler:h {{ start:x signal(go) }} }}"),
        |run| {
            run.start(json!({})).signal("go").ran("a !b x h p1").completed();
        },
    );
    anywhere(
        &format!("sub:p1 {{ {inside}; catch:c signal(go) -> end:x terminate() }}"),
        |run| {
            run.start(json!({})).signal("go").ran("a c !b x p1").completed();
        },
    );
}

#[test]
fn an_interrupting_event_sub_process_cancels_every_child_and_starts_once() {
    let model = "user:a; sub:p1 { user:b }; handler:h { start:hs signal(go) -> user:mend }; handler:o { start:os signal(other) }";
    anywhere(model, |run| {
        run.start(json!({})).signal_with("go", json!({"why": 1}));
        run.ran("!a !b !p1 hs")
            .awaits("mend")
            .signal("go")
            .complete("mend")
            .ran("mend h")
            .completed()
            .has(json!({"why": 1}));
    });
}

#[test]
fn a_non_interrupting_event_sub_process_runs_beside_its_scope_and_keeps_it_open() {
    scenario(
        "user:a; handler:h { start:hs message(m) [isInterrupting=false] -> user:side }",
        |run| {
            run.start(json!({}))
                .send("m")
                .send("m")
                .complete("a side")
                .awaits("hs side")
                .complete("side")
                .completed();
        },
    );
}

#[test]
fn an_event_sub_process_that_fails_to_arm_holds_its_scope_until_retried() {
    let model = "task:a; handler:h { start:hs message(m) [bw:correlationKey=id] }";
    scenario(model, |run| _ = run.start(json!({})).failed("EXPRESSION_FAILED", "hs"));
    scenario_with(json!({"onFault": "incident"}), model, |run| {
        run.start(json!({}))
            .ran("a")
            .publish(json!({"message": "m", "key": "1"}), "buffered");
        run.set(json!({"id": 1})).retry("hs").ran("hs h").completed();
    });
}

#[test]
fn terminate_ends_its_own_instance_and_no_other() {
    scenario("user:a; user:b -> end:stop terminate()", |run| {
        run.start(json!({}))
            .complete("b")
            .ran("b !a stop")
            .ended(Status::Terminated);
        run.start(json!({})).start(json!({})).complete("b").awaits("a b");
    });
}

#[test]
fn terminate_in_a_sub_process_ends_only_that() {
    scenario(
        "user:outer; sub:p1 { user:a; end:stop terminate() } -> user:next",
        |run| {
            run.start(json!({})).ran("!a stop p1").awaits("outer next");
        },
    );
}

#[test]
fn a_join_that_is_stuck_within_a_sub_process_is_reported() {
    scenario("sub:p1 { start:s -> and:join -> task:t -> join }", |run| {
        assert_eq!(run.start(json!({})).events_of("instance.stuck").len(), 1);
    });
}

#[test]
fn a_malformed_scope_is_refused() {
    refused("task:a -> inner; sub:p1 { task:inner }", "INVALID_FLOW a-inner");
    refused("task:a -> handler:h { start:s signal(go) }", "INVALID_FLOW a-h");
    refused("handler:h { task:t }", "INVALID_EVENT h");
    refused("handler:h { start:s }", "INVALID_EVENT s");
}
