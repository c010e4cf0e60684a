use crate::model::{ExpressionIx, Kind, Process};
use crate::read::Findings;
use rustc_hash::FxHashSet;

pub fn drop_ignored_conditions(process: &mut Process, findings: &mut Findings) -> FxHashSet<ExpressionIx> {
    let mut ignored = FxHashSet::default();
    for (index, flow) in process.flows.iter_mut().enumerate() {
        let source = &process.nodes[flow.source];
        let reason = match source.kind {
            Kind::ParallelGateway => "a parallel gateway takes every flow",
            _ if source.default == Some(index) => "this is the default flow",
            _ => continue,
        };
        if let Some(condition) = flow.condition.take() {
            ignored.insert(condition);
            findings.warn(
                "IGNORED_CONDITION",
                &flow.place,
                format!("the condition is ignored, because {reason}"),
            );
        }
    }
    ignored
}

pub fn warn_of_hidden_flows(process: &Process, findings: &mut Findings) {
    if process.policy.completes_sketches {
        return;
    }
    for node in process
        .nodes
        .iter()
        .filter(|node| matches!(node.kind, Kind::ExclusiveGateway))
    {
        let tried = node.outgoing.iter().copied().filter(|&flow| Some(flow) != node.default);
        let mut rest = tried.skip_while(|&flow| process.flows[flow].condition.is_some());
        if let (Some(always), Some(hidden)) = (rest.next(), rest.next().or(node.default)) {
            let hidden = &process.flows[hidden].place.id;
            let message = format!("this flow has no condition, so it counts as true and '{hidden}' is never taken");
            findings.warn("HIDDEN_FLOW", &process.flows[always].place, message);
        }
    }
}
