use crate::model::{Node, Process, Trigger};
use crate::read::Findings;

/// Iterations that wait at once for one message could not be told apart without a key.
pub fn check(process: &Process, findings: &mut Findings) {
    let is_parallel = |node: &Node| node.multi_instance().is_some_and(|multi| !multi.sequential);
    let mut within_parallel = Vec::with_capacity(process.nodes.len());
    for node in &process.nodes {
        let is_within = is_parallel(node)
            || node
                .parent
                .is_some_and(|parent| within_parallel.get(parent) == Some(&true));
        within_parallel.push(is_within);

        if is_within && node.has(lacks_key) {
            let message = "parallel iterations wait for this message at once, so it needs a correlation key expression";
            findings.error("MISSING_CORRELATION", &node.place, message);
        }
        if node.iteration.is_some() && node.is_instantiator() {
            findings.error(
                "INVALID_LOOP",
                &node.place,
                "a receive task that starts the process cannot iterate",
            );
        }
    }
}

fn lacks_key(trigger: &Trigger) -> bool {
    matches!(trigger, Trigger::Message(message) if message.key.is_empty() && !message.key_is_optional)
}
