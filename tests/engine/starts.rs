use crate::support::*;

#[test]
fn a_message_makes_an_instance_of_the_latest_version() {
    scenario("start:s message(m) -> user:old", |run| {
        assert_eq!(
            run.deploy("start:s message(m) -> user:new").processes[0].start_events[0].trigger,
            "message"
        );
        run.id = run
            .publish(json!({"message": "m", "variables": {"n": 1}}), "started")
            .remove(0);
        run.awaits("new").has(json!({"n": 1})).complete("new");
        run.act(|engine| engine.undeploy("p", Some(2))).unwrap();
        run.publish(json!({"message": "m"}), "started");
        run.awaits("old");
    });
}

#[test]
fn a_subscription_goes_before_a_start() {
    scenario("start:s message(m) -> catch:c message(m)", |run| {
        let started = run.publish(json!({"message": "m", "key": "a"}), "started");
        assert_eq!(run.publish(json!({"message": "m", "key": "a"}), "delivered"), started);
    });
}

#[test]
fn one_key_starts_one_live_instance_and_the_next_message_waits_for_it_to_end() {
    scenario("start:s message(m) -> user:u", |run| {
        run.publish(json!({"message": "m", "key": "a"}), "started");
        run.publish(
            json!({"message": "m", "key": "a", "variables": {"second": true}}),
            "buffered",
        );
        run.awaits("u").complete("u").awaits("u");
        assert_eq!(run.wait("u")["variables"], json!({"second": true}));
        run.publish(json!({"message": "m", "key": "b"}), "started");
    });
}

#[test]
fn a_message_starts_one_process_and_a_signal_all() {
    let model = "start:a message(m); start:b signal(go); process:q { start:c message(m); start:d signal(go) }";
    scenario(model, |run| {
        run.publish(json!({"message": "m"}), "started");
        let receipt = run.ran("a").signal_with("go", json!({}));
        assert_eq!((receipt.outcome, receipt.instance_ids.len()), (Publication::Started, 2));
        run.ran("b d");
    });
}

#[test]
fn an_instantiating_receive_task_makes_instances() {
    scenario("receive:r message(m) [instantiate=true] -> end:e", |run| {
        run.publish(json!({"message": "m"}), "started");
        run.ran("r e").start(json!({})).ran("r e");
    });
}

#[test]
fn a_timer_start_makes_instances_of_the_latest_version_alone() {
    scenario("start:old every(R/PT10S)", |run| {
        run.advance(25).ran("old old").deploy("start:old every(R/PT10S)");
        run.advance(5).ran("old").deploy("start:new every(R2/PT20S)");
        run.advance(100).ran("new new");
        assert_eq!(run.engine.stats().timers, 0);
    });
}

#[test]
fn undeploying_removes_the_starts() {
    scenario("start:a every(R/PT1S); start:b signal(go)", |run| {
        run.act(|engine| engine.undeploy("p", None)).unwrap();
        run.signal("go").advance(5).ran("");
    });
}

#[test]
fn definitions_in_the_wrong_position_are_refused() {
    refused("start:s when(true)", "INVALID_EVENT s");
    refused("start:s error(E)", "INVALID_EVENT s");
    refused("sub:p1 { start:s message(m) }", "INVALID_EVENT s");
    refused("end:e when(true)", "INVALID_EVENT e");
    refused("end:e after(PT1S)", "INVALID_EVENT e");
    refused("throw:t error(E)", "INVALID_EVENT t");
    refused("catch:c error(E)", "INVALID_EVENT c");
    refused("catch:c", "INVALID_EVENT c");
    refused("catch:c signal()", "INVALID_EVENT c");
    refused(
        "catch:c xml(<messageEventDefinition messageRef='gone'/>)",
        "UNKNOWN_REFERENCE c",
    );
}

#[test]
fn an_empty_key_starts_an_instance_each_time() {
    scenario("start:s message(m) -> user:u", |run| {
        run.publish(json!({"message": "m", "key": ""}), "started");
        run.publish(json!({"message": "m", "key": ""}), "started");
    });
}
