use crate::model::{Kind, Node, Process, Trigger};
use crate::read::Findings;
use rustc_hash::{FxHashMap, FxHashSet};

/// Points each link throw event at the one catch event of its name on its own level.
pub fn pair(process: &mut Process, findings: &mut Findings) {
    let mut catches = Vec::new();
    let mut throws = Vec::new();
    for (index, node) in process.nodes.iter().enumerate() {
        match (&node.kind, &node.triggers[..]) {
            (Kind::Catch, [Trigger::Link(name)]) => catches.push((index, node, name)),
            (Kind::Throw, [Trigger::Link(name)]) => throws.push((index, node, name)),
            _ => {}
        }
    }
    let mut refuse = |node: &Node, message: String| findings.error("INVALID_LINK", &node.place, message);
    let (mut targets, mut names) = (FxHashMap::default(), FxHashSet::default());
    for (index, node, name) in catches {
        names.insert(name);
        if *targets.entry((node.parent, name)).or_insert(index) != index {
            refuse(
                node,
                format!("another link catch event on this level is also named '{name}'"),
            );
        } else if !node.incoming.is_empty() {
            refuse(node, "a sequence flow cannot lead into a link catch event".into());
        }
    }
    let mut pairs = Vec::new();
    for (index, node, name) in throws {
        match targets.get(&(node.parent, name)) {
            Some(_) if !node.outgoing.is_empty() => {
                refuse(node, "a sequence flow cannot leave a link throw event".into())
            }
            Some(&target) => pairs.push((index, target)),
            // The missing name is already reported.
            None if name.is_empty() => {}
            None if names.contains(name) => refuse(
                node,
                format!("the link '{name}' cannot cross the border of a sub-process"),
            ),
            None => refuse(node, format!("no link catch event is named '{name}'")),
        }
    }
    for (source, target) in pairs {
        process.nodes[source].link = Some(target);
    }
}
