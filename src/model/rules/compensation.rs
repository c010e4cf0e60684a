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
                Trigger::Cancel => cancel_fault(process, node)
                    .into_iter()
                    .for_each(|message| findings.error("INVALID_EVENT", &node.place, message)),
                _ => {}
            }
        }
    }
    process.compensates |= compensates;
}

/// The containers whose completed activities an event sees: its own, and from an event sub-process the one around that.
fn levels(process: &Process, event: &Node) -> impl Iterator<Item = Option<NodeIx>> {
    std::iter::successors(Some(event.parent), |level| {
        level
            .map(|container| &process.nodes[container])
            .filter(|node| matches!(node.kind, Kind::EventSubProcess))
            .map(|node| node.parent)
    })
}

fn can_undo(process: &Process, event: &Node, id: &str) -> bool {
    let activity = process
        .node_ids
        .get(id)
        .map(|&index| &process.nodes[index])
        .filter(|node| node.is_activity());
    activity.is_some_and(|activity| levels(process, event).any(|level| level == activity.parent))
}

fn cancel_fault(process: &Process, event: &Node) -> Option<&'static str> {
    let around = event.host.or_else(|| levels(process, event).last()?);
    let Some(transaction) = around
        .map(|index| &process.nodes[index])
        .filter(|node| node.tag == "transaction")
    else {
        return Some("a cancel event belongs in a transaction, or on its boundary");
    };
    let is_caught = process.cancel_boundary(transaction).is_some();
    (!is_caught).then_some("the transaction needs a cancel boundary event to leave by")
}
