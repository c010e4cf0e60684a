//! Resolves the references between flow elements.

use super::graph::{Body, Flow, Node, Process, Synchronization};
use super::{FlowIx, Kind, NodeIx, Place};
use crate::api::DeployOptions;
use crate::read::{self, Findings};
use rustc_hash::FxHashMap;

pub fn link(described: read::Process, options: DeployOptions, findings: &mut Findings) -> Process {
    let mut process = Process {
        place: described.place,
        name: described.name,
        options,
        nodes: Vec::with_capacity(described.nodes.len()),
        flows: Vec::with_capacity(described.flows.len()),
        programs: Vec::new(),
        body: Body::default(),
        node_ids: FxHashMap::default(),
        flow_ids: FxHashMap::default(),
    };
    for described in described.nodes {
        if is_new(&process, &described.place, findings) {
            process.node_ids.insert(described.place.id.clone(), process.nodes.len());
        }
        process.nodes.push(Node {
            described,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            default: None,
            synchronization: None,
            required_flows: Vec::new(),
        });
    }
    for flow in described.flows {
        add_flow(&mut process, flow, findings);
    }
    for node in 0..process.nodes.len() {
        order_outgoing(&mut process, node);
        link_default(&mut process, node, findings);
        process.nodes[node].synchronization = synchronization(&process.nodes[node]);
        add_to_body(&mut process, node);
    }
    process
}

fn is_new(process: &Process, place: &Place, findings: &mut Findings) -> bool {
    let taken = process.node_ids.contains_key(&place.id) || process.flow_ids.contains_key(&place.id);
    if taken {
        findings.error("DUPLICATE_ID", place, "another element of the process has the same id");
    }
    !taken
}

fn add_flow(process: &mut Process, flow: read::Flow, findings: &mut Findings) {
    let read::Flow { place, name, source, target, condition } = flow;
    let mut end = |attribute: &str, id: &str| {
        let found = process.node_ids.get(id).copied();
        if found.is_none() {
            findings.error(
                "UNKNOWN_REFERENCE",
                &place,
                format!("{attribute} '{id}' names no flow node of the process"),
            );
        }
        found
    };
    let (Some(source), Some(target)) = (end("sourceRef", &source), end("targetRef", &target)) else { return };
    let (from, to) = (&process.nodes[source], &process.nodes[target]);
    let fault = match (&from.kind, &to.kind) {
        _ if from.parent != to.parent => Some("a sequence flow cannot cross the border of a sub-process"),
        (Kind::EndEvent, _) => Some("a sequence flow cannot leave an end event"),
        (_, Kind::StartEvent) => Some("a sequence flow cannot lead into a start event"),
        _ => None,
    };
    if let Some(message) = fault {
        return findings.error("INVALID_FLOW", &place, message);
    }
    if is_new(process, &place, findings) {
        let index = process.flows.len();
        process.flow_ids.insert(place.id.clone(), index);
        process.nodes[source].outgoing.push(index);
        process.nodes[target].incoming.push(index);
        process.flows.push(Flow { place, name, source, target, condition });
    }
}

/// Listed flows first, as listed; the others after them, in document order.
fn order_outgoing(process: &mut Process, node: NodeIx) {
    let node = &mut process.nodes[node];
    let listed = std::mem::take(&mut node.described.flow_order);
    if node.outgoing.len() > 1 {
        let known = listed.iter().enumerate().rev();
        let rank: FxHashMap<FlowIx, usize> =
            known.filter_map(|(rank, id)| Some((*process.flow_ids.get(id.as_str())?, rank))).collect();
        node.outgoing.sort_by_key(|flow| rank.get(flow).copied().unwrap_or(usize::MAX));
    }
}

fn link_default(process: &mut Process, index: NodeIx, findings: &mut Findings) {
    let node = &mut process.nodes[index];
    let Some(id) = &node.described.default_flow else { return };
    let default = process.flow_ids.get(id.as_str()).copied().filter(|&flow| process.flows[flow].source == index);
    if default.is_none() {
        findings.error("UNKNOWN_REFERENCE", &node.place, format!("default '{id}' names none of its outgoing flows"));
    }
    node.default = default.filter(|_| !matches!(node.kind, Kind::ParallelGateway));
}

fn synchronization(node: &Node) -> Option<Synchronization> {
    match &node.kind {
        _ if node.incoming.len() < 2 => None,
        Kind::ParallelGateway => Some(Synchronization::Parallel),
        Kind::ComplexGateway(activations) if !activations.is_empty() => Some(Synchronization::Complex),
        Kind::InclusiveGateway | Kind::ComplexGateway(_) => Some(Synchronization::Inclusive),
        _ => None,
    }
}

fn add_to_body(process: &mut Process, index: NodeIx) {
    let node = &process.nodes[index];
    if matches!(node.kind, Kind::StartEvent) {
        process.body.start_events.push(index);
    } else if node.incoming.is_empty() {
        process.body.implicit_starts.push(index);
    }
}
