//! Compensation throws, and the cancel events of transactions.

use crate::model::{Kind, Node, NodeIx, Process, Trigger};
use crate::read::Findings;

pub fn check(process: &mut Process, findings: &mut Findings) {
    let mut compensates = false;
    for node in &process.nodes {
        let throws = matches!(node.kind, Kind::Throw | Kind::EndEvent);
        for trigger in &node.triggers {
            compensates |= throws && matches!(trigger, Trigger::Compensate { .. } | Trigger::Cancel);
            match trigger {
                Trigger::Compensate { activity: Some(id), .. } if throws && !can_undo(process, node, id) => {
                    let message = format!("activityRef '{id}' names no activity on the level of the event");
                    findings.error("UNKNOWN_REFERENCE", &node.place, message);
                }
                Trigger::Cancel => {
                    if let Some(message) = cancel_fault(process, node) {
                        findings.error("INVALID_EVENT", &node.place, message);
                    }
                }
                _ => {}
            }
        }
    }
    process.compensates |= compensates;
}

/// The containers whose completed activities an event can see. They are its own container and, from within an event
/// sub-process, the container around that. `None` is the process.
fn levels(process: &Process, event: &Node) -> Vec<Option<NodeIx>> {
    let mut level = event.parent;
    let mut levels = vec![level];
    while let Some(container) = level
        && matches!(process.nodes[container].kind, Kind::EventSubProcess)
    {
        level = process.nodes[container].parent;
        levels.push(level);
    }
    levels
}

fn can_undo(process: &Process, event: &Node, id: &str) -> bool {
    let Some(&index) = process.node_ids.get(id) else {
        return false;
    };
    let node = &process.nodes[index];
    node.is_activity() && levels(process, event).contains(&node.parent)
}

fn cancel_fault(process: &Process, event: &Node) -> Option<&'static str> {
    let around = event.host.or_else(|| levels(process, event).pop().flatten());
    let Some(transaction) = around
        .map(|index| &process.nodes[index])
        .filter(|node| node.tag == "transaction")
    else {
        return Some("a cancel event belongs in a transaction, or on its boundary");
    };
    let is_caught = process.cancel_boundary(transaction).is_some();
    (!is_caught).then_some("the transaction needs a cancel boundary event to leave by")
}
