use crate::support::*;

#[test]
fn an_interrupted_activity_is_cancelled_first_and_its_job_withdrawn() {
    scenario(
        "service:t -> end:normal; boundary:b on(t) message(stop) -> end:e",
        |run| {
            let job = run.start(json!({})).awaits("b t").wait_id("t");
            run.send("stop").ran("!t b e").completed();
            assert_eq!(run.cancelled_jobs, [job]);
        },
    );
}

#[test]
fn only_the_guarded_token_is_cancelled() {
    scenario("user:other; user:t; boundary:b on(t) after(PT1S)", |run| {
        _ = run.start(json!({})).advance(1).awaits("other")
    });
}

#[test]
fn a_non_interrupting_event_adds_a_token_each_time() {
    scenario("user:t; boundary:b beside(t) message(m) -> user:side", |run| {
        run.start(json!({}))
            .send("m")
            .send("m")
            .awaits("b t side side")
            .complete("t")
            .awaits("side side");
    });
}

#[test]
fn boundary_events_are_disarmed_when_the_activity_completes() {
    for task in ["task:t", "script:t js(1)", "sub:t { }"] {
        scenario(&format!("{task} -> user:u; boundary:b on(t) signal(go)"), |run| {
            _ = run.start(json!({})).awaits("u")
        });
    }
}

#[test]
fn a_buffered_message_interrupts_before_the_work_begins() {
    scenario("service:t; boundary:b on(t) message(m)", |run| {
        run.publish(json!({"message": "m"}), "buffered");
        assert!(run.start(json!({})).ran("!t b").jobs.is_empty());
    });
}

#[test]
fn completing_its_wait_fires_a_boundary_event() {
    scenario("user:t; boundary:b on(t) after(P1D)", |run| {
        run.start(json!({}))
            .complete_with("b", json!({"n": 1}))
            .ran("!t b")
            .has(json!({"n": 1}));
    });
}

#[test]
fn one_event_has_at_most_one_interrupting_handler_in_one_place() {
    for event in ["message(m)", "signal(s)", "error(E)", "error()", "escalation(E)"] {
        refused(
            &format!("user:t; boundary:a on(t) {event}; boundary:b on(t) {event}"),
            "DUPLICATE_HANDLER b",
        );
        refused(
            &format!("user:t; handler:x {{ start:a {event} }}; handler:y {{ start:b {event} }}"),
            "DUPLICATE_HANDLER b",
        );
    }
    warned(
        "user:t; boundary:a on(t) signal(s); boundary:b beside(t) signal(s); boundary:c beside(t) signal(s)",
        "",
    );
}

#[test]
fn a_misplaced_boundary_event_is_refused() {
    refused("xor:g; boundary:b on(g) signal(s)", "UNKNOWN_REFERENCE b");
    refused("user:t -> boundary:b on(t) signal(s)", "INVALID_FLOW t-b");
    refused("user:t; boundary:b on(t)", "INVALID_EVENT b");
    refused("user:t; boundary:b beside(t) error(E)", "INVALID_EVENT b");
}

#[test]
fn an_inclusive_join_fires_when_its_awaited_branch_leaves_by_an_error_boundary() {
    let model = "start:s -> or:split -> task:a -> or:join -> end:e; split -> service:b -> join
        boundary:oops on(b) error() -> end:x";
    anywhere(model, |run| {
        _ = run
            .start(json!({}))
            .ran("s split a")
            .fail("b", Some("E"))
            .ran("!b oops join x e")
            .completed()
    });
}

#[test]
fn an_inclusive_join_waits_for_a_token_that_can_come_by_a_boundary_event() {
    let model = "start:s -> or:split -> task:a -> or:join -> end:e; split -> user:b -> end:x
        boundary:late on(b) after(PT1S) -> join";
    anywhere(model, |run| {
        run.start(json!({})).ran("s split a").advance(1).ran("!b late join e");
        run.start(json!({})).complete("b").ran("s split a b x join e");
    });
}
