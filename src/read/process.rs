//! Walks a process and hands each flow element to the reader of its kind.

use super::definitions::Definitions;
use super::namespace::Namespace;
use super::xml::Element;
use super::{Expression, Findings, Flow, Kind, Node, NodeIx, Place, Process, activity, event, gateway, is_true};

const EVENTS: [&str; 5] =
    ["startEvent", "endEvent", "intermediateCatchEvent", "intermediateThrowEvent", "boundaryEvent"];
const GATEWAYS: [&str; 5] =
    ["exclusiveGateway", "parallelGateway", "inclusiveGateway", "complexGateway", "eventBasedGateway"];
const ACTIVITIES: [&str; 12] = [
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

/// What reading one flow element needs at hand.
pub struct Context<'a, 'r> {
    pub definitions: &'r Definitions<'a>,
    pub findings: &'r mut Findings,
    pub expressions: &'r mut Vec<Expression>,
    pub element: Element<'a>,
    pub place: Place,
}

impl<'a> Context<'a, '_> {
    /// Reports an error at `within`, a part of the element being read.
    pub fn error(&mut self, code: &str, within: Element<'_>, message: impl Into<String>) {
        self.findings.error(code, &self.place.at(within.position()), message);
    }

    pub fn unsupported(&mut self, within: Element<'_>, what: &str) {
        self.findings.unsupported(&self.place.at(within.position()), what);
    }

    /// The element of the kind `tag` that an attribute of `from` refers to.
    pub fn referenced(&mut self, from: Element<'a>, attribute: &str, tag: &str) -> Option<Element<'a>> {
        let reference = from.attribute(attribute)?;
        let found = self.definitions.get(reference).filter(|found| found.name() == tag);
        if found.is_none() {
            self.error(
                "UNKNOWN_REFERENCE",
                from,
                format!("{attribute} '{reference}' names no <{tag}> of this document"),
            );
        }
        found
    }

    /// A whole number of at least `least`.
    pub fn number(&mut self, from: Element<'a>, name: &str, text: Option<&str>, least: u32) -> Option<u32> {
        let text = text?;
        let number = text.parse().ok().filter(|number| *number >= least);
        if number.is_none() {
            self.error(
                "INVALID_ATTRIBUTE",
                from,
                format!("{name} must be a whole number from {least}, found '{text}'"),
            );
        }
        number
    }
}

pub fn flag(element: Element<'_>, name: &str) -> Option<bool> {
    element.attribute(name).map(is_true)
}

pub fn read<'a>(root: Element<'a>, definitions: &Definitions<'a>, _nesting: u32, findings: &mut Findings) -> Process {
    let (mut nodes, mut flows, mut expressions) = (Vec::new(), Vec::new(), Vec::new());
    for element in root.children().filter(|child| child.namespace() == Namespace::Bpmn) {
        let tag = EVENTS.iter().chain(&GATEWAYS).chain(&ACTIVITIES).find(|tag| **tag == element.name());
        let place = Place::of(element);
        let mut context = Context { definitions, findings, expressions: &mut expressions, element, place };
        match tag {
            Some(tag) => nodes.push(read_node(&mut context, tag, None)),
            None if element.name() == "sequenceFlow" => flows.push(read_flow(&mut context)),
            None => {}
        }
    }
    Process { place: Place::of(root), name: label(root), nodes, flows, expressions }
}

fn label(element: Element<'_>) -> Option<String> {
    element.attribute("name").map(String::from)
}

fn read_node(context: &mut Context<'_, '_>, tag: &'static str, parent: Option<NodeIx>) -> Node {
    let element = context.element;
    let mut node = Node {
        place: context.place.clone(),
        name: label(element),
        tag,
        parent,
        kind: Kind::Pass,
        triggers: Vec::new(),
        default_flow: element.attribute("default").map(String::from),
        flow_order: element.bpmn_children("outgoing").map(|flow| flow.text().into()).collect(),
    };
    if EVENTS.contains(&tag) {
        event::read(context, &mut node);
    } else if GATEWAYS.contains(&tag) {
        node.kind = gateway::read(context);
    } else {
        activity::read(context, &mut node);
    }
    refuse_vendor_settings(context);
    node
}

fn refuse_vendor_settings(context: &mut Context<'_, '_>) {
    let is_vendor = |namespace| matches!(namespace, Namespace::Zeebe | Namespace::Camunda);
    let element = context.element;
    for (_, name, _) in element.attributes().filter(|attribute| is_vendor(attribute.0)) {
        context.unsupported(element, &format!("the vendor attribute {name}"));
    }
    for extension in element.extensions().filter(|extension| is_vendor(extension.namespace())) {
        context.unsupported(extension, &format!("the vendor extension <{}>", extension.name()));
    }
}

fn read_flow(context: &mut Context<'_, '_>) -> Flow {
    let element = context.element;
    let end = |name| element.attribute(name).unwrap_or_default().into();
    Flow {
        place: context.place.clone(),
        name: label(element),
        source: end("sourceRef"),
        target: end("targetRef"),
        condition: context.code_child(element, "conditionExpression"),
    }
}
