use crate::model::{Kind, Process};
use crate::order::sorted_by;
use crate::read::Findings;

/// Resolves the required flows of each activation, and refuses one that could never be satisfied.
pub fn link_activations(process: &mut Process, findings: &mut Findings) {
    for (index, node) in process.nodes.iter_mut().enumerate() {
        let Kind::ComplexGateway(activations) = &node.described.kind else {
            continue;
        };
        for activation in activations {
            let mut refuse = |message: String| findings.error("INVALID_ACTIVATION", &activation.place, message);
            let mut required = Vec::new();
            for id in &activation.required_flows {
                match process.flow_ids.get(id.as_str()) {
                    Some(&flow) if process.flows[flow].target == index => required.push(flow),
                    _ => refuse(format!(
                        "the required flow '{id}' is none of the gateway's incoming flows"
                    )),
                }
            }
            let mut required = sorted_by(required, |&flow| flow as u64);
            required.dedup();
            let (count, incoming) = (activation.count as usize, node.incoming.len());
            if count > incoming && !activation.reads_count {
                refuse(format!(
                    "count is {count}, but the gateway has {incoming} incoming flows"
                ));
            } else if count < required.len() {
                refuse(format!("count is {count}, but {} flows are required", required.len()));
            } else if incoming < 2 && activation.condition.is_some() {
                let message = "the activation condition is ignored, because the gateway joins nothing";
                findings.warn("IGNORED_CONDITION", &activation.place, message);
            }
            node.required_flows.push(required);
        }
    }
}
