//! Walks a process and hands each flow element to the reader of its kind.

use super::context::{Context, flag};
use super::definitions::Definitions;
use super::namespace::Namespace;
use super::vendor::Dialect;
use super::xml::Element;
use super::{
    Findings, Flow, Kind, Node, NodeIx, Place, Process, Trigger, activity, data, event, gateway, is_true, spelling,
    trigger,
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

pub fn read<'a>(root: Element<'a>, definitions: &Definitions<'a>, nesting: u32, findings: &mut Findings) -> Process {
    let (mut nodes, mut flows, mut expressions, mut key_rules) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut containers = VecDeque::from([(root, None, 0)]);
    while let Some((container, parent, depth)) = containers.pop_front() {
        if depth > nesting {
            findings
                .errors
                .push(*Place::of(container).fault(Error::limit("nesting", nesting)));
            continue;
        }
        for element in container
            .children()
            .filter(|child| child.namespace() == Namespace::Bpmn)
        {
            let tag = EVENTS
                .iter()
                .chain(&GATEWAYS)
                .chain(&ACTIVITIES)
                .find(|tag| **tag == element.name());
            let (expressions, key_rules, place) = (&mut expressions, &mut key_rules, Place::of(element));
            let mut context = Context {
                definitions,
                findings,
                expressions,
                key_rules,
                process: root,
                container,
                element,
                place,
            };
            match tag {
                Some(tag) => {
                    let node = read_node(&mut context, tag, parent);
                    if node.is_sub_process() {
                        containers.push_back((element, Some(nodes.len()), depth + 1));
                    }
                    nodes.push(node);
                }
                None if element.name() == "sequenceFlow" => flows.push(read_flow(&mut context)),
                None => {}
            }
        }
    }
    let (container, element, place) = (root, root, Place::of(root));
    let (all, rules) = (&mut expressions, &mut key_rules);
    spelling::check(&mut Context {
        definitions,
        findings,
        expressions: all,
        key_rules: rules,
        process: root,
        container,
        element,
        place,
    });
    let compensates_on_terminate = root
        .attribute_in(Namespace::Bw, "compensateOnTerminate")
        .is_some_and(is_true);
    Process {
        place: Place::of(root),
        name: label(root),
        nodes,
        flows,
        expressions,
        key_rules,
        compensates_on_terminate,
    }
}

fn label(element: Element<'_>) -> Option<String> {
    element.attribute("name").map(String::from)
}

fn read_node(context: &mut Context<'_, '_>, tag: &'static str, parent: Option<NodeIx>) -> Node {
    let element = context.element;
    // Both Camundas try conditions in the order of the document.
    let is_plain = context.definitions.dialect == Dialect::Plain;
    let listed = element.bpmn_children("outgoing").filter(|_| is_plain);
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
        iteration: None,
        data: data::read(context),
        start_quantity: 1,
        completion_quantity: 1,
        for_compensation: flag(element, "isForCompensation") == Some(true),
        default_flow: element.attribute("default").map(String::from),
        flow_order: listed.map(|flow| flow.text().into()).collect(),
    };
    if EVENTS.contains(&tag) {
        event::read(context, &mut node);
    } else if GATEWAYS.contains(&tag) {
        node.kind = gateway::read(context);
    } else {
        activity::read(context, &mut node);
    }

    if context.definitions.simulates
        && !node.has(|trigger| matches!(trigger, Trigger::Message(sent) if sent.receiver.is_some()))
    {
        trigger::send_along_flows(context, None, &[], &mut node.sends);
    }
    spelling::check(context);
    node
}

fn read_flow(context: &mut Context<'_, '_>) -> Flow {
    let element = context.element;
    spelling::check(context);
    // In a sketch, an empty condition still marks the flow as conditional.
    let is_marked = context.definitions.simulates && element.bpmn_child("conditionExpression").is_some();
    let end = |name| element.attribute(name).unwrap_or_default().into();
    Flow {
        place: context.place.clone(),
        name: label(element),
        source: end("sourceRef"),
        target: end("targetRef"),
        condition: context
            .code_child(element, "conditionExpression")
            .or_else(|| is_marked.then(|| context.unusable())),
    }
}
