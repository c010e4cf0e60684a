use crate::support::*;

#[test]
fn a_signal_reaches_every_catcher_with_its_payload() {
    scenario(
        "catch:a signal(go); catch:b signal(go); catch:other signal(stop)",
        |run| {
            let receipt = run.start(json!({})).start(json!({})).signal_with("go", json!({"n": 1}));
            assert_eq!(
                (receipt.outcome, receipt.instance_ids.len()),
                (Publication::Delivered, 2)
            );
            run.awaits("other other").has(json!({"n": 1}));
        },
    );
}

#[test]
fn a_signal_that_nobody_awaits_is_gone() {
    scenario("throw:t signal(go) -> catch:c signal(go)", |run| {
        assert_eq!(run.signal_with("go", json!({})).outcome, Publication::Unheard);
        run.start(json!({})).awaits("c");
        assert_eq!(run.field("signal.thrown", "receivers"), json!([0]));
    });
}

#[test]
fn a_throw_lets_its_parallel_branches_get_to_their_catches_first() {
    let model = "start:s -> and:fork -> end:t signal(go); fork -> task:a -> task:b -> catch:c signal(go)";
    scenario(model, |run| _ = run.start(json!({})).ran("s fork a b t c").completed());
}

#[test]
fn all_receivers_are_applied_in_arming_order_before_any_moves_on() {
    let model = "catch:a signal(go) -> end:stop terminate(); user:u; boundary:b on(u) signal(go)";
    scenario(model, |run| _ = run.start(json!({})).signal("go").ran("!u a b stop"));
}

#[test]
fn a_receiver_that_an_earlier_one_cancels_is_voided() {
    let model = "sub:p1 { catch:inner signal(go) }; boundary:b on(p1) signal(go)";
    scenario(model, |run| _ = run.start(json!({})).signal("go").ran("!inner !p1 b"));
}

#[test]
fn an_event_that_its_own_signal_interrupts_has_completed() {
    let model = "sub:p1 { end:t signal(go) } -> end:normal; boundary:b on(p1) signal(go)";
    scenario(model, |run| _ = run.start(json!({})).ran("t !p1 b").completed());
}

#[test]
fn one_signal_to_many_instances_is_not_one_long_run() {
    let model = "catch:c signal(go) -> task:a -> task:b; process:q { throw:t signal(go) }";
    scenario_with(json!({"limits": {"stepsWithoutWait": 6}}), model, |run| {
        (0..4).for_each(|_| _ = run.start(json!({})));
        run.start_with("q", json!({}), json!({}));
        assert_eq!(run.events_of("instance.completed").len(), 5);
    });
}
