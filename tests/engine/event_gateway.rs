use crate::support::*;

#[test]
fn one_arm_wins_each_round_and_all_re_arm() {
    let model = "start:s -> race:g -> catch:m message(m) [bw:correlationKey=7] -> g; g -> catch:t after(PT10S) -> g; g -> catch:c when(done) -> end:e";
    anywhere(model, |run| {
        run.start(json!({"done": false}))
            .awaits("m t c")
            .advance(5)
            .publish(json!({"message": "m", "key": "7"}), "delivered");
        run.ran("s g m")
            .advance(9)
            .ran("")
            .advance(1)
            .ran("g t")
            .awaits("m t c")
            .set(json!({"done": true}))
            .ran("g c e")
            .completed();
        let started = run.field("track.started", "elementId");
        assert!(
            !started.as_array().unwrap().contains(&json!("g")),
            "no arm ever gets a token of its own"
        );
        assert!(
            run.field("flow.taken", "elementId")
                .as_array()
                .unwrap()
                .contains(&json!("g-c"))
        );
    });
}

#[test]
fn the_winning_arm_binds_the_payload() {
    scenario("race:g -> receive:r message(m); g -> catch:c signal(go)", |run| {
        run.start(json!({}))
            .publish(json!({"message": "m", "variables": {"n": 1}}), "delivered");
        run.ran("g r").has(json!({"n": 1}));
    });
}

#[test]
fn of_two_buffered_messages_the_older_wins_and_the_other_stays() {
    scenario("race:g -> catch:a message(a); g -> catch:b message(b)", |run| {
        run.publish(json!({"message": "b"}), "buffered");
        run.publish(json!({"message": "a"}), "buffered");
        assert_eq!(run.start(json!({})).ran("g b").engine.stats().inbox, 1);
    });
}

#[test]
fn two_arms_on_one_signal_give_one_token() {
    scenario("race:g -> catch:a signal(go); g -> catch:b signal(go)", |run| {
        _ = run.start(json!({})).signal("go").ran("g a")
    });
}

#[test]
fn at_an_exclusive_start_each_event_makes_an_instance_that_waits_for_no_other() {
    scenario(
        "race:g [instantiate=true] -> catch:a message(a); g -> catch:b message(b)",
        |run| {
            run.publish(json!({"message": "b"}), "started");
            run.publish(json!({"message": "a"}), "started");
            run.ran("g b g a").awaits("");
        },
    );
}

const PARALLEL: &str = "race:g [instantiate=true] [eventGatewayType=Parallel]";

#[test]
fn at_a_parallel_start_each_arm_goes_on_at_once_and_the_instance_waits_for_all() {
    let model = format!(
        "{PARALLEL} -> catch:a message(a) [bw:correlationKey=id] -> task:x
        g -> catch:b message(b) [bw:correlationKey=order] -> task:y; g -> catch:c message(c) [bw:correlationKey=id]"
    );
    scenario(&model, |run| {
        run.id = run
            .publish(json!({"message": "b", "variables": {"order": 7}}), "started")
            .remove(0);
        run.ran("b y")
            .publish(json!({"message": "a", "variables": {"id": 8}}), "started");
        assert_eq!(
            run.publish(json!({"message": "a", "variables": {"id": 7}}), "delivered"),
            [&*run.id]
        );
        assert!(run.ran("a x a x").outcome().is_none());
        run.publish(json!({"message": "c", "key": "7"}), "delivered");
        run.ran("g c").completed();
    });
}

#[test]
fn a_malformed_gateway_is_refused() {
    let check = |rest: &str, element: &str| {
        refused(
            &format!("race:g -> catch:ok message(ok); {rest}"),
            &format!("INVALID_EVENT_GATEWAY {element}"),
        );
    };
    check("", "g");
    check("g -> task:arm", "arm");
    check("g -> catch:arm signal(s); task:t -> arm", "arm");
    check("g -[true]-> catch:arm signal(s)", "g-arm");
    check("g -> receive:arm message(m)", "g");
    refused(
        "race:g -> catch:ok signal(s); g -> catch:arm link(L)",
        "INVALID_LINK arm, INVALID_EVENT_GATEWAY arm",
    );
    refused(
        "race:g -> catch:ok signal(s); g -> receive:arm; boundary:b on(arm) signal(t)",
        "INVALID_EVENT_GATEWAY arm",
    );
    refused(
        "race:g [instantiate=true] -> catch:ok message(m); g -> catch:arm after(PT1S)",
        "INVALID_EVENT_GATEWAY arm",
    );
    refused(
        &format!("start:s -> {PARALLEL} -> receive:a; g -> receive:b"),
        "INVALID_EVENT_GATEWAY g",
    );
    refused(
        &format!("{PARALLEL} -> receive:a [bw:correlationKey=id]; g -> receive:arm"),
        "INVALID_EVENT_GATEWAY arm",
    );
}

#[test]
fn each_message_at_an_exclusive_start_makes_an_instance_whatever_its_key() {
    scenario(
        "race:g [instantiate=true] -> receive:a message(m) -> user:u; g -> receive:b message(n) -> u",
        |run| {
            for name in ["m", "n", "m"] {
                run.publish(json!({"message": name, "key": "1"}), "started");
            }
            run.awaits("u u u");
        },
    );
}
