//! Gives a simulated process a way on wherever its model has none.

use super::{Kind, Node, NodeIx, Process, Trigger};

#[inline(never)]
pub fn complete(process: &mut Process) {
    add_manual_triggers(process);
    for node in &mut process.nodes {
        // An event sub-process keeps one start event, because nothing would record which of several has fired.
        if matches!(node.kind, Kind::EventSubProcess) {
            node.body.start_events.truncate(1);
        }
        if process.policy.starts_loose_nodes && !node.body.start_events.is_empty() {
            let loose = std::mem::take(&mut node.body.implicit_starts);
            node.body.start_events.extend(loose);
        }
    }
}

/// Lets each event that nothing in the process can fire be fired by hand.
pub fn add_manual_triggers(process: &mut Process) {
    let thrown = throws_within(process);
    for index in 0..process.nodes.len() {
        if needs_click(process, &process.nodes[index], &thrown) {
            process.nodes[index].described.triggers.push(Trigger::Manual);
        }
    }
}

fn needs_click(process: &Process, node: &Node, thrown: &[Thrown]) -> bool {
    let around = node.parent.map(|parent| &process.nodes[parent]);
    let guarded = match node.kind {
        Kind::BoundaryEvent { .. } => node.host,
        Kind::StartEvent if around.is_some_and(|around| matches!(around.kind, Kind::EventSubProcess)) => {
            around.and_then(|around| around.parent)
        }
        Kind::StartEvent => return false,
        Kind::Catch if node.host.is_none() => return node.triggers.is_empty(),
        // Whatever follows an event-based gateway must be able to win.
        _ => return node.host.is_some() && !(node.is_catching() && node.has(Trigger::is_awaited)),
    };
    let inside = thrown[slot(guarded)];
    node.triggers.is_empty()
        || node.has(|trigger| match trigger {
            Trigger::Error(_) => !inside.errors,
            Trigger::Escalation(_) => !inside.escalations,
            _ => false,
        })
}

#[derive(Clone, Copy, Default)]
struct Thrown {
    errors: bool,
    escalations: bool,
}

/// The index of a container in the list of [`throws_within`]. The process itself comes first.
fn slot(container: Option<NodeIx>) -> usize {
    container.map_or(0, |node| node + 1)
}

/// What the events within the process, and within each node, can throw.
fn throws_within(process: &Process) -> Vec<Thrown> {
    let mut within = vec![Thrown::default(); process.nodes.len() + 1];
    for (index, node) in process.nodes.iter().enumerate().rev() {
        let mut thrown = within[slot(Some(index))];
        if !node.is_catching() {
            thrown.errors |= node.has(|trigger| matches!(trigger, Trigger::Error(_)));
            thrown.escalations |= node.has(|trigger| matches!(trigger, Trigger::Escalation(_)));
        }
        let around = &mut within[slot(node.parent)];
        around.errors |= thrown.errors;
        around.escalations |= thrown.escalations;
    }
    within
}
