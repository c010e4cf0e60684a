use crate::model::Process;
use crate::read::Findings;

pub fn warn_of_unreachable_nodes(process: &Process, findings: &mut Findings) {
    // There every loose node starts.
    if process.options.simulate {
        return;
    }
    let mut pending = [process.body.starts(), &process.body.handlers].concat();
    let mut reached = vec![false; process.nodes.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            let node = &process.nodes[index];
            pending.extend(process.successors(index, true).map(|(next, _)| next));
            // An instantiating gateway is reached through its arms, and an event sub-process through its start.
            pending.extend(
                node.body
                    .starts()
                    .iter()
                    .chain(&node.body.handlers)
                    .chain(&node.host)
                    .chain(&node.parent),
            );
        }
    }
    for (node, _) in process.nodes.iter().zip(&reached).filter(|(_, reached)| !**reached) {
        if node.parent.is_none_or(|parent| reached[parent]) {
            findings.warn("UNREACHABLE", &node.place, "no token can reach this element");
        }
    }
}
