//! Resolves the references between flow elements.

use super::graph::{Body, Flow, Node, Process, Synchronization};
use super::{FlowIx, Kind, NodeIx, Place, Policy, Trigger};
use crate::api::{DeployOptions, Variables};
use crate::order::sorted_by;
use crate::read::{self, Findings};
use rustc_hash::FxHashMap;

#[inline(never)]
pub fn link(described: read::Process, options: DeployOptions, findings: &mut Findings) -> Process {
    let mut initial = Variables::default();
    for (name, value) in described.initial {
        initial.set(&name, value);
    }
    let mut process = Process {
        place: described.place,
        name: described.name,
        inclusive_join: options.inclusive_join,
        policy: Policy::of(options),
        nodes: Vec::with_capacity(described.nodes.len()),
        flows: Vec::with_capacity(described.flows.len()),
        programs: Vec::new(),
        body: Body::default(),
        key_rules: described.key_rules,
        messaging: described.messaging,
        initial,
        compensates_on_terminate: described.compensates_on_terminate,
        compensates: described.compensates_on_terminate,
        listeners: described.listeners,
        has_listeners: false,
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

/// Reports a duplicate id and replaces it. A simulation still runs such a model, and its snapshot must tell the two
/// elements apart.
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
    let place = node.place.clone();
    match node.kind {
        Kind::BoundaryEvent { .. } => {
            let Some(handler) = handler else {
                let message = "no association leads to a handler, so nothing is undone";
                return findings.warn("NO_HANDLER", &place, message);
            };
            if let Some(host) = node.host {
                set_compensation(&mut process.nodes[host], index, &place, findings);
            }
            process.nodes[index].link = Some(handler);
            process.nodes[handler].described.for_compensation = true;
        }
        Kind::StartEvent => {
            if let Some(event_sub_process) = node.parent
                && let Some(undone) = process.nodes[event_sub_process].parent
            {
                set_compensation(&mut process.nodes[undone], event_sub_process, &place, findings);
            } else {
                let message = "only a sub-process is compensated, so a process's own handler never runs";
                findings.warn("UNREACHABLE", &place, message);
            }
        }
        _ => {}
    }
}

fn set_compensation(activity: &mut Node, entry: NodeIx, place: &Place, findings: &mut Findings) {
    if activity.compensation.is_some() {
        let message = "the activity already has a compensation handler";
        findings.error("DUPLICATE_HANDLER", place, message);
    }
    activity.compensation = Some(entry);
}

fn add_flow(process: &mut Process, flow: read::Flow, findings: &mut Findings) {
    let read::Flow {
        mut place,
        name,
        source,
        target,
        condition,
        listeners,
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
        listeners,
    });
}

/// Puts the flows that the node lists first, in that order. The others follow in document order.
fn order_outgoing(process: &mut Process, node: NodeIx) {
    let node = &mut process.nodes[node];
    let listed = std::mem::take(&mut node.described.flow_order);
    if node.outgoing.len() > 1 {
        let mut rank = FxHashMap::<FlowIx, usize>::default();
        for (position, id) in listed.iter().enumerate() {
            if let Some(&flow) = process.flow_ids.get(id.as_str()) {
                rank.entry(flow).or_insert(position);
            }
        }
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
    if !matches!(node.kind, Kind::ParallelGateway) {
        node.default = default;
    }
}

fn synchronization(node: &Node) -> Option<Synchronization> {
    if node.start_quantity > 1 {
        return Some(Synchronization::Quantity);
    }
    if node.incoming.len() < 2 {
        return None;
    }
    match &node.kind {
        Kind::ParallelGateway => Some(Synchronization::Parallel),
        Kind::ComplexGateway(activations) if !activations.is_empty() => Some(Synchronization::Complex),
        Kind::InclusiveGateway | Kind::ComplexGateway(_) => Some(Synchronization::Inclusive),
        _ => None,
    }
}

fn add_to_body(process: &mut Process, index: NodeIx) {
    let node = &process.nodes[index];
    let parent = node.parent;
    let is_start = matches!(node.kind, Kind::StartEvent);
    let mut arms = Vec::new();
    if matches!(node.kind, Kind::EventGateway { .. }) {
        arms.extend(process.targets(index));
    }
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
    if is_start
        && let Some(parent) = parent
        && matches!(process.nodes[parent].kind, Kind::EventSubProcess)
    {
        body_mut(process, process.nodes[parent].parent).handlers.push(index);
    }
    for arm in arms {
        process.nodes[arm].host = Some(index);
    }
}

fn body_mut(process: &mut Process, container: Option<NodeIx>) -> &mut Body {
    match container {
        Some(node) => &mut process.nodes[node].body,
        None => &mut process.body,
    }
}
