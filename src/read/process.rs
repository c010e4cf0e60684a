//! Walks a process and hands each flow element to the reader of its kind.

use super::context::{Context, flag};
use super::definitions::Definitions;
use super::namespace::Namespace;
use super::xml::Element;
use super::{
    Findings, Flow, Kind, Node, NodeIx, Place, Process, Trigger, activity, data, event, gateway, is_true, spelling,
    trigger, vendor,
};
use crate::api::Error;
use std::collections::VecDeque;

const EVENTS: [&str; 5] = [
    "startEvent",
    "endEvent",
    "intermediateCatchEvent",
    "intermediateThrowEvent",
    "boundaryEvent",
];
const GATEWAYS: [&str; 5] = [
    "exclusiveGateway",
    "parallelGateway",
    "inclusiveGateway",
    "complexGateway",
    "eventBasedGateway",
];
pub const ACTIVITIES: [&str; 12] = [
    "task",
    "manualTask",
    "userTask",
    "serviceTask",
    "scriptTask",
    "sendTask",
    "receiveTask",
    "businessRuleTask",
    "callActivity",
    "subProcess",
    "transaction",
    "adHocSubProcess",
];

#[inline(never)]
pub fn read<'a>(root: Element<'a>, definitions: &Definitions<'a>, nesting: u32, findings: &mut Findings) -> Process {
    let mut process = Process {
        place: Place::of(root),
        name: label(root),
        nodes: Vec::new(),
        flows: Vec::new(),
        expressions: Vec::new(),
        key_rules: Vec::new(),
        listeners: Vec::new(),
        compensates_on_terminate: root
            .attribute_in(Namespace::Bw, "compensateOnTerminate")
            .is_some_and(is_true),
        messaging: definitions.habits.messaging,
        initial: Vec::new(),
    };
    let mut context = Context {
        definitions,
        findings,
        expressions: &mut process.expressions,
        key_rules: &mut process.key_rules,
        process: root,
        container: root,
        element: root,
        place: Place::of(root),
    };
    spelling::check(&mut context);
    process.initial = vendor::initial_values(&mut context);
    process.listeners = vendor::listeners(&mut context);
    let mut containers = VecDeque::from([(root, None, 0)]);
    while let Some((container, parent, depth)) = containers.pop_front() {
        if depth > nesting {
            let error = Place::of(container).fault(Error::limit("nesting", nesting));
            context.findings.errors.push(*error);
            continue;
        }
        context.container = container;
        // Nodes are large, so a list that doubles would take much of the memory that a deploy needs.
        let nodes = container.children().filter_map(node_tag);
        process.nodes.reserve(nodes.count());
        for element in container.children() {
            context.element = element;
            context.place = Place::of(element);
            if element.is(Namespace::Bpmn, "sequenceFlow") {
                process.flows.push(read_flow(&mut context));
            } else if let Some(tag) = node_tag(element) {
                let node = read_node(&mut context, tag, parent);
                if node.is_sub_process() {
                    containers.push_back((element, Some(process.nodes.len()), depth + 1));
                }
                process.nodes.push(node);
            }
        }
    }
    process
}

/// The element's tag, if it is a flow node.
pub fn node_tag(element: Element<'_>) -> Option<&'static str> {
    let mut tags = EVENTS.into_iter().chain(GATEWAYS).chain(ACTIVITIES);
    tags.find(|tag| element.is(Namespace::Bpmn, tag))
}

fn label(element: Element<'_>) -> Option<String> {
    element.attribute("name").map(String::from)
}

fn read_node(context: &mut Context<'_, '_>, tag: &'static str, parent: Option<NodeIx>) -> Node {
    let element = context.element;
    let mut flow_order = Vec::new();
    if context.definitions.habits.follows_outgoing_list {
        flow_order.extend(element.bpmn_children("outgoing").map(|flow| flow.text().into()));
    }
    let mut node = Node {
        place: context.place.clone(),
        name: label(element),
        tag,
        parent,
        kind: Kind::Pass,
        triggers: Vec::new(),
        parallel_multiple: false,
        interrupting: true,
        instantiates: flag(element, "instantiate") == Some(true),
        address: context.definitions.address(element),
        sends: Vec::new(),
        has_message_flow: !context.definitions.message_flows(element).is_empty(),
        iteration: None,
        data: data::read(context),
        listeners: vendor::listeners(context),
        locality: vendor::locality(context),
        start_quantity: 1,
        completion_quantity: 1,
        for_compensation: flag(element, "isForCompensation") == Some(true),
        default_flow: element.attribute("default").map(String::from),
        flow_order,
    };
    if EVENTS.contains(&tag) {
        event::read(context, &mut node);
    } else if GATEWAYS.contains(&tag) {
        node.kind = gateway::read(context);
    } else {
        activity::read(context, &mut node);
    }

    let already_sends = node.has(|trigger| matches!(trigger, Trigger::Message(sent) if sent.receiver.is_some()));
    if context.definitions.simulates && !already_sends {
        trigger::send_along_flows(context, None, &[], &mut node.sends);
    }
    spelling::check(context);
    vendor::warn_of_inbound(context);
    node
}

fn read_flow(context: &mut Context<'_, '_>) -> Flow {
    let element = context.element;
    spelling::check(context);
    let mut condition = context.code_child(element, "conditionExpression");
    // In a simulation, an empty condition still marks the flow as conditional.
    if condition.is_none() && context.definitions.simulates && element.bpmn_child("conditionExpression").is_some() {
        condition = Some(context.unusable());
    }
    let end = |name| element.attribute(name).unwrap_or_default().into();
    Flow {
        place: context.place.clone(),
        name: label(element),
        source: end("sourceRef"),
        target: end("targetRef"),
        listeners: vendor::listeners(context),
        condition,
    }
}
