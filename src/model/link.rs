//! Resolves the references between flow elements.

use super::graph::{Body, Flow, Node, Process, Synchronization};
use super::{FlowIx, Kind, NodeIx, Place, Trigger};
use crate::api::DeployOptions;
use crate::order::sorted_by;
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
        key_rules: described.key_rules,
        compensates_on_terminate: described.compensates_on_terminate,
        compensates: described.compensates_on_terminate,
        node_ids: FxHashMap::default(),
        flow_ids: FxHashMap::default(),
    };
    for mut described in described.nodes {
        make_unique(&process, &mut described.place, findings);
        process.node_ids.insert(described.place.id.clone(), process.nodes.len());
        process.nodes.push(Node::new(described));
    }
    for node in 0..process.nodes.len() {
        attach(&mut process, node, findings);
        link_compensation(&mut process, node, findings);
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

/// A simulation goes on with such a model, and a snapshot must tell the two elements apart.
fn make_unique(process: &Process, place: &mut Place, findings: &mut Findings) {
    let is_taken = |id: &str| process.node_ids.contains_key(id) || process.flow_ids.contains_key(id);
    if is_taken(&place.id) {
        findings.error("DUPLICATE_ID", place, "another element of the process has the same id");
    }
    while is_taken(&place.id) {
        place.id = format!("{}#{}", place.id, process.nodes.len() + process.flows.len()).into();
    }
}

fn attach(process: &mut Process, index: NodeIx, findings: &mut Findings) {
    let node = &process.nodes[index];
    let Kind::BoundaryEvent { attached_to } = &node.kind else {
        return;
    };
    let can_host = |&host: &NodeIx| {
        process.nodes[host].is_activity() && !matches!(process.nodes[host].kind, Kind::EventSubProcess)
    };
    let Some(host) = process.node_ids.get(attached_to.as_str()).copied().filter(can_host) else {
        let message = format!("attachedToRef '{attached_to}' names no activity that can have boundary events");
        return findings.error("UNKNOWN_REFERENCE", &node.place, message);
    };
    process.nodes[host].boundaries.push(index);
    // Some editors write a boundary event inside the sub-process that it sits on.
    process.nodes[index].described.parent = process.nodes[host].parent;
    process.nodes[index].host = Some(host);
}

/// Tells an activity what undoes it, if the node is its compensation boundary event or starts its event sub-process.
fn link_compensation(process: &mut Process, index: NodeIx, findings: &mut Findings) {
    let node = &process.nodes[index];
    let [Trigger::Compensate { activity, .. }] = &node.triggers[..] else {
        return;
    };
    let handler = activity
        .as_ref()
        .and_then(|id| process.node_ids.get(id.as_str()))
        .copied();
    let (undone, entry) = match (&node.kind, handler) {
        (Kind::BoundaryEvent { .. }, Some(_)) => (node.host, Some(index)),
        (Kind::BoundaryEvent { .. }, None) => {
            return findings.warn(
                "NO_HANDLER",
                &node.place,
                "no association leads to a handler, so nothing is undone",
            );
        }
        (Kind::StartEvent, _) => (
            node.parent.and_then(|handler| process.nodes[handler].parent),
            node.parent,
        ),
        _ => return,
    };
    let place = node.place.clone();
    if undone.is_none() && matches!(node.kind, Kind::StartEvent) {
        findings.warn(
            "UNREACHABLE",
            &place,
            "only a sub-process is compensated, so a process's own handler never runs",
        );
    }
    if undone.is_some_and(|undone| std::mem::replace(&mut process.nodes[undone].compensation, entry).is_some()) {
        findings.error(
            "DUPLICATE_HANDLER",
            &place,
            "the activity already has a compensation handler",
        );
    }
    if let Some(handler) = handler.filter(|_| entry == Some(index)) {
        process.nodes[index].link = Some(handler);
        process.nodes[handler].described.for_compensation = true;
    }
}

fn add_flow(process: &mut Process, flow: read::Flow, findings: &mut Findings) {
    let read::Flow {
        mut place,
        name,
        source,
        target,
        condition,
    } = flow;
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
    let (Some(source), Some(target)) = (end("sourceRef", &source), end("targetRef", &target)) else {
        return;
    };
    let (from, to) = (&process.nodes[source], &process.nodes[target]);
    let fault = match (&from.kind, &to.kind) {
        _ if from.parent != to.parent => Some("a sequence flow cannot cross the border of a sub-process"),
        _ if from.tag == "endEvent" => Some("a sequence flow cannot leave an end event"),
        (_, Kind::StartEvent) => Some("a sequence flow cannot lead into a start event"),
        (_, Kind::BoundaryEvent { .. }) => Some("a sequence flow cannot lead into a boundary event"),
        (Kind::EventSubProcess, _) | (_, Kind::EventSubProcess) => Some("an event sub-process has no sequence flows"),
        _ if from.for_compensation || to.for_compensation => Some("a compensation handler has no sequence flows"),
        (Kind::BoundaryEvent { .. }, _) if from.is_about_compensation() => {
            Some("an association, and no sequence flow, leads from a compensation boundary event to its handler")
        }
        _ => None,
    };
    if let Some(message) = fault {
        return findings.error("INVALID_FLOW", &place, message);
    }
    make_unique(process, &mut place, findings);
    let index = process.flows.len();
    process.flow_ids.insert(place.id.clone(), index);
    process.nodes[source].outgoing.push(index);
    process.nodes[target].incoming.push(index);
    process.flows.push(Flow {
        place,
        name,
        source,
        target,
        condition,
    });
}

/// Listed flows first, as listed; the others after them, in document order.
fn order_outgoing(process: &mut Process, node: NodeIx) {
    let node = &mut process.nodes[node];
    let listed = std::mem::take(&mut node.described.flow_order);
    if node.outgoing.len() > 1 {
        let known = listed.iter().enumerate().rev();
        let rank: FxHashMap<FlowIx, usize> = known
            .filter_map(|(rank, id)| Some((*process.flow_ids.get(id.as_str())?, rank)))
            .collect();
        node.outgoing = sorted_by(node.outgoing.drain(..), |flow| {
            rank.get(flow).map_or(u64::MAX, |&rank| rank as u64)
        });
    }
}

fn link_default(process: &mut Process, index: NodeIx, findings: &mut Findings) {
    let node = &mut process.nodes[index];
    let Some(id) = &node.described.default_flow else { return };
    let default = process
        .flow_ids
        .get(id.as_str())
        .copied()
        .filter(|&flow| process.flows[flow].source == index);
    if default.is_none() {
        findings.error(
            "UNKNOWN_REFERENCE",
            &node.place,
            format!("default '{id}' names none of its outgoing flows"),
        );
    }
    node.default = default.filter(|_| !matches!(node.kind, Kind::ParallelGateway));
}

fn synchronization(node: &Node) -> Option<Synchronization> {
    match &node.kind {
        _ if node.start_quantity > 1 => Some(Synchronization::Quantity),
        _ if node.incoming.len() < 2 => None,
        Kind::ParallelGateway => Some(Synchronization::Parallel),
        Kind::ComplexGateway(activations) if !activations.is_empty() => Some(Synchronization::Complex),
        Kind::InclusiveGateway | Kind::ComplexGateway(_) => Some(Synchronization::Inclusive),
        _ => None,
    }
}

fn add_to_body(process: &mut Process, index: NodeIx) {
    let node = &process.nodes[index];
    let handler = node
        .parent
        .filter(|&parent| matches!(process.nodes[parent].kind, Kind::EventSubProcess));
    let arms: Vec<_> = process
        .targets(index)
        .filter(|_| matches!(node.kind, Kind::EventGateway { .. }))
        .collect();
    let (parent, is_start) = (node.parent, matches!(node.kind, Kind::StartEvent));
    match node.kind {
        Kind::StartEvent => body_mut(process, parent).start_events.push(index),
        Kind::Catch if node.is_instantiator() => process.body.start_events.push(index),
        Kind::EventGateway { .. } if node.is_instantiator() && !arms.is_empty() => {
            process.body.start_events.extend(&arms)
        }
        Kind::BoundaryEvent { .. } | Kind::EventSubProcess => {}
        _ if node.for_compensation => {}
        Kind::Catch if matches!(node.triggers[..], [Trigger::Link(_)]) => {}
        _ if node.incoming.is_empty() => body_mut(process, parent).implicit_starts.push(index),
        _ => {}
    }
    if let Some(handler) = handler.filter(|_| is_start) {
        body_mut(process, process.nodes[handler].parent).handlers.push(index);
    }
    arms.into_iter().for_each(|arm| process.nodes[arm].host = Some(index));
}

fn body_mut(process: &mut Process, container: Option<NodeIx>) -> &mut Body {
    container.map_or(&mut process.body, |node| &mut process.nodes[node].body)
}
