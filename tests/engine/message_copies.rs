//! In a file for Camunda 8, each process gets its own copy of a message.

use crate::support::*;

const PAID: &str = "root(<message id='m' name='paid'><extensionElements><zeebe:subscription correlationKey='=id'/></extensionElements></message>)";

fn two_receivers() -> String {
    format!("receive:a [messageRef=m]; process:q {{ receive:b [messageRef=m] }}; {PAID}")
}

fn paid(n: u32) -> Value {
    json!({"message": "paid", "key": "1", "variables": {"n": n}})
}

fn start<'a>(run: &'a mut Run, process: &str) -> &'a mut Run {
    run.start_with(process, json!({"id": 1}), json!({}))
}

#[test]
fn a_message_reaches_one_instance_of_each_process() {
    scenario(&two_receivers(), |run| {
        let ids = ["p", "p", "q"].map(|process| start(run, process).id.clone());
        assert_eq!(run.publish(paid(1), "delivered"), [ids[0].clone(), ids[2].clone()]);
        assert_eq!(run.awaits("a").engine.stats().inbox, 0);
    });
}

#[test]
fn it_starts_each_process_that_has_no_subscription_for_it() {
    let starts = "xml(<messageEventDefinition messageRef='m'/>)";
    let model =
        format!("start:s {starts} -> receive:a [messageRef=m]; process:q {{ start:t {starts} -> user:u }}; {PAID}");
    scenario(&model, |run| {
        let message = json!({"message": "paid", "key": "1", "variables": {"id": 1}});
        assert_eq!(run.publish(message.clone(), "started").len(), 2);
        // The key is held in q, so its copy waits until that instance ends.
        assert_eq!(run.awaits("a u").publish(message, "delivered").len(), 1);
        run.awaits("u").complete("u").awaits("u").complete("u").awaits("");
    });
}

#[test]
fn a_process_that_subscribes_later_gets_it_once_while_it_lives() {
    scenario(&two_receivers(), |run| {
        start(run, "p").publish(paid(1), "delivered");
        start(run, "p").awaits("a");
        start(run, "q").completed();
        start(run, "q").awaits("a b");
    });
    scenario(&two_receivers(), |run| {
        start(run, "p").publish(paid(1), "delivered");
        start(run.advance(3600), "q").awaits("b");
        assert_eq!(run.engine.stats().dropped_messages, 0);
    });
}

#[test]
fn a_message_that_may_not_wait_or_names_an_instance_leaves_no_copy() {
    scenario(&two_receivers(), |run| {
        start(run, "p").publish(json!({"message": "paid", "key": "1", "ttl": 0}), "delivered");
        let id = start(run, "p").id.clone();
        run.publish(json!({"message": "paid", "key": "1", "instanceId": id}), "delivered");
        start(run, "q").awaits("b");
    });
}

#[test]
fn early_messages_reach_each_process_in_their_order() {
    scenario(&two_receivers(), |run| {
        run.publish(paid(1), "buffered");
        run.publish(paid(2), "buffered");
        for (process, n) in [("p", 1), ("q", 1), ("q", 2), ("p", 2)] {
            start(run, process).has(json!({"id": 1, "n": n}));
        }
        assert_eq!(run.engine.stats().inbox, 0);
    });
}

#[test]
fn a_copy_gives_way_in_a_full_inbox() {
    scenario_with(json!({"limits": {"inboxMessages": 1}}), &two_receivers(), |run| {
        start(run, "p").publish(paid(1), "delivered");
        run.publish(json!({"message": "other"}), "buffered");
        assert_eq!(run.field("message.dropped", "name"), json!(["paid"]));
        assert!(run.try_publish(json!({"message": "other"})).is_err());
    });
}

#[test]
fn standard_processes_share_one_copy() {
    scenario(&two_receivers(), |run| {
        run.deploy("process:r { receive:c message(paid) [bw:correlationKey=id] }; process:s { receive:d message(paid) [bw:correlationKey=id] }");
        for process in ["s", "r", "p"] {
            start(run, process);
        }
        run.publish(paid(1), "delivered");
        run.awaits("c");
    });
}

#[test]
fn a_receiver_that_an_earlier_one_interrupts_is_passed_over() {
    let model = format!(
        "call:c extension(<zeebe:calledElement processId='q'/>); boundary:a on(c) xml(<messageEventDefinition messageRef='m'/>)
        process:q {{ receive:b [messageRef=m] }}; {PAID}"
    );
    scenario(&model, |run| {
        assert_eq!(start(run, "p").publish(paid(1), "delivered").len(), 1);
        run.ran("!b !c a").completed();
    });
}
