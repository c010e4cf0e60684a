use crate::model::Process;
use crate::read::Findings;

pub fn warn_of_unreachable_nodes(process: &Process, findings: &mut Findings) {
    // There every loose node starts.
    if process.policy.completes_sketches {
        return;
    }
    let mut pending = [process.body.starts(), &process.body.handlers].concat();
    let mut reached = vec![false; process.nodes.len()];
    while let Some(index) = pending.pop() {
        if reached[index] {
            continue;
        }
        reached[index] = true;
        let node = &process.nodes[index];
        pending.extend(process.successors(index, true).map(|(next, _)| next));
        pending.extend(node.body.starts());
        pending.extend(&node.body.handlers);
        // An instantiating gateway is reached through its arms, and an event sub-process through its start.
        pending.extend(node.host);
        pending.extend(node.parent);
    }
    for (index, node) in process.nodes.iter().enumerate() {
        // A sub-process that cannot be reached gets one warning, and its content gets none.
        if !reached[index] && node.parent.is_none_or(|parent| reached[parent]) {
            findings.warn("UNREACHABLE", &node.place, "no token can reach this element");
        }
    }
}
