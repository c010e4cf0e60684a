use crate::model::Process;
use crate::read::Findings;

pub fn warn_of_unreachable_nodes(process: &Process, findings: &mut Findings) {
    let body = &process.body;
    let mut pending = if body.start_events.is_empty() { &body.implicit_starts } else { &body.start_events }.clone();
    let mut reached = vec![false; process.nodes.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(process.successors(node).map(|(next, _)| next));
        }
    }
    for (node, _) in process.nodes.iter().zip(reached).filter(|(_, reached)| !reached) {
        findings.warn("UNREACHABLE", &node.place, "no token can reach this element");
    }
}
