use crate::model::{KeyRule, Kind, Node, NodeIx, Process, Trigger};
use crate::read::Findings;

/// Where a message makes an instance, the key expression has only the message's variables to read.
pub fn correlate_starts(process: &mut Process) {
    for &start in &process.body.start_events {
        for trigger in &process.nodes[start].triggers {
            if let Trigger::Message(message) = trigger
                && !message.key.is_empty()
            {
                let rule = KeyRule {
                    message: message.name,
                    parts: message.key.clone(),
                };
                process.key_rules.insert(0, rule);
            }
        }
    }
}

pub fn check(process: &Process, findings: &mut Findings) {
    for (index, gateway) in process.nodes.iter().enumerate() {
        let Kind::EventGateway { parallel } = gateway.kind else {
            continue;
        };
        if let Some(message) = gateway_fault(process, index, parallel) {
            findings.error("INVALID_EVENT_GATEWAY", &gateway.place, message);
        }
        for flow in gateway.outgoing.iter().map(|&flow| &process.flows[flow]) {
            if flow.condition.is_some() {
                let message = "events choose the way after an event-based gateway, so its flows have no conditions";
                findings.error("INVALID_EVENT_GATEWAY", &flow.place, message);
            }
            let arm = &process.nodes[flow.target];
            if let Some(message) = arm_fault(process, arm, gateway.is_instantiator(), parallel) {
                findings.error("INVALID_EVENT_GATEWAY", &arm.place, message);
            }
        }
    }
}

fn gateway_fault(process: &Process, index: NodeIx, parallel: bool) -> Option<&'static str> {
    let arms = || process.targets(index).map(|arm| &process.nodes[arm]);
    let has_message_event = arms().any(|arm| arm.has(is_message) && arm.is_event());
    let has_receive_task = arms().any(|arm| arm.has(is_message) && !arm.is_event());
    if arms().count() < 2 {
        Some("an event-based gateway needs at least two arms")
    } else if parallel && !process.nodes[index].is_instantiator() {
        Some("a parallel event-based gateway only starts a process: it needs instantiate=\"true\" and no incoming flow")
    } else if has_message_event && has_receive_task {
        Some("message catch events and receive tasks cannot be arms of one gateway")
    } else {
        None
    }
}

fn arm_fault(process: &Process, arm: &Node, instantiates: bool, parallel: bool) -> Option<&'static str> {
    if !matches!(arm.kind, Kind::Catch) || !arm.triggers.iter().all(Trigger::is_awaited) {
        Some("an arm must be a receive task, or catch a message, signal, timer or condition")
    } else if arm.incoming.len() > 1 {
        Some("an arm of an event-based gateway has no other incoming flow")
    } else if !arm.boundaries.is_empty() {
        Some("an arm of an event-based gateway has no boundary events")
    } else if arm.iteration.is_some() || arm.start_quantity > 1 {
        Some("an arm of an event-based gateway takes one event, and cannot iterate")
    } else if instantiates && !arm.triggers.iter().all(is_message) {
        Some("the arms of a gateway that starts a process must wait for messages")
    } else if instantiates && parallel && !arm.triggers.iter().all(|trigger| has_key_rule(process, trigger)) {
        Some("each arm of a parallel start needs a correlation key, or later messages could not find the instance")
    } else {
        None
    }
}

fn is_message(trigger: &Trigger) -> bool {
    matches!(trigger, Trigger::Message(_))
}

fn has_key_rule(process: &Process, trigger: &Trigger) -> bool {
    let Trigger::Message(message) = trigger else {
        return false;
    };
    let name = &process.programs[message.name].text;
    process
        .key_rules
        .iter()
        .any(|rule| process.programs[rule.message].text == *name)
}
