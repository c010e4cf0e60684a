use super::expression::declared_language;
use super::is_true;
use super::namespace::Namespace;
use super::process::ACTIVITIES;
use super::vendor::{self, Forms, Habits};
use super::xml::Element;
use bpmn_wasm_sandbox::wire::Language;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The document's elements by id, for those that refer to each other.
pub struct Definitions<'a> {
    pub simulates: bool,
    pub habits: Habits,
    /// The document declares FEEL as its expression language. Other declarations are an editor's default, and do not count.
    pub defaults_to_feel: bool,
    pub forms: Forms<'a>,
    by_id: FxHashMap<&'a str, Element<'a>>,
    processes: Vec<Element<'a>>,
    /// Each message flow is listed under the ordinals of both its ends.
    message_flows: FxHashMap<usize, Vec<MessageFlow<'a>>>,
    /// For the ordinal of an element, the elements that associations join it to.
    associations: FxHashMap<usize, Vec<Element<'a>>>,
    pub correlation_keys: Vec<Element<'a>>,
    /// For the ordinal of a message, the correlation properties that it carries.
    retrievals: FxHashMap<usize, Vec<Retrieval<'a>>>,
}

/// A correlation property, and the element that says how to find it in one message.
#[derive(Clone, Copy)]
pub struct Retrieval<'a> {
    pub property: Element<'a>,
    pub expression: Element<'a>,
}

#[derive(Clone, Copy)]
pub struct MessageFlow<'a> {
    pub flow: Element<'a>,
    pub source: Element<'a>,
    pub target: Element<'a>,
}

impl<'a> Definitions<'a> {
    pub fn index(root: Element<'a>, simulates: bool) -> Self {
        let mut definitions = Self {
            simulates,
            habits: Habits::of(root),
            defaults_to_feel: root.attribute("expressionLanguage").and_then(declared_language) == Some(Language::Feel),
            forms: vendor::embedded_forms(root),
            by_id: FxHashMap::default(),
            processes: root.bpmn_children("process").collect(),
            message_flows: FxHashMap::default(),
            associations: FxHashMap::default(),
            correlation_keys: Vec::new(),
            retrievals: FxHashMap::default(),
        };
        for element in root.descendants() {
            if element.namespace() == Namespace::Bpmn
                && let Some(id) = element.attribute("id")
            {
                definitions.by_id.entry(id).or_insert(element);
            }
        }
        for element in root.descendants() {
            if element.is(Namespace::Bpmn, "association") {
                definitions.add_association(element);
            }
        }
        for part in root.bpmn_children("collaboration").flat_map(Element::descendants) {
            match part.name() {
                "correlationKey" => definitions.correlation_keys.push(part),
                "messageFlow" => definitions.add_message_flow(part),
                _ => {}
            }
        }
        for property in root.bpmn_children("correlationProperty") {
            for expression in property.bpmn_children("correlationPropertyRetrievalExpression") {
                if let Some(message) = definitions.follow(expression, "messageRef") {
                    let carried = definitions.retrievals.entry(message.ordinal()).or_default();
                    carried.push(Retrieval { property, expression });
                }
            }
        }
        definitions
    }

    fn add_association(&mut self, association: Element<'a>) {
        if let Some(source) = self.follow(association, "sourceRef")
            && let Some(target) = self.follow(association, "targetRef")
        {
            self.associations.entry(source.ordinal()).or_default().push(target);
            self.associations.entry(target.ordinal()).or_default().push(source);
        }
    }

    fn add_message_flow(&mut self, flow: Element<'a>) {
        if let (Some(source), Some(target)) = (self.follow(flow, "sourceRef"), self.follow(flow, "targetRef")) {
            for end in [source, target] {
                self.message_flows
                    .entry(end.ordinal())
                    .or_default()
                    .push(MessageFlow { flow, source, target });
            }
        }
    }

    /// References are qualified names, so they may carry a prefix that the id does not.
    pub fn get(&self, reference: &str) -> Option<Element<'a>> {
        if let Some(&element) = self.by_id.get(reference) {
            return Some(element);
        }
        let (_prefix, id) = reference.split_once(':')?;
        self.by_id.get(id).copied()
    }

    /// The id of the element that a reference names, or the reference itself if it names none.
    pub fn id_of(&self, reference: &'a str) -> &'a str {
        self.get(reference)
            .and_then(|found| found.attribute("id"))
            .unwrap_or(reference)
    }

    /// The id of the activity that an association joins an element to.
    pub fn associated_activity(&self, element: Element<'_>) -> Option<&'a str> {
        self.associations
            .get(&element.ordinal())?
            .iter()
            .find(|other| ACTIVITIES.contains(&other.name()))?
            .attribute("id")
    }

    pub fn follow(&self, from: Element<'_>, attribute: &str) -> Option<Element<'a>> {
        self.get(from.attribute(attribute)?)
    }

    /// The message flows that begin or end at an element.
    pub fn message_flows(&self, end: Element<'_>) -> &[MessageFlow<'a>] {
        self.message_flows.get(&end.ordinal()).map_or(&[], Vec::as_slice)
    }

    /// The message of the first message flow at an element that names one.
    pub fn message_on_flows(&self, end: Element<'_>) -> Option<Element<'a>> {
        let flows = self.message_flows(end);
        flows.iter().find_map(|flow| self.follow(flow.flow, "messageRef"))
    }

    pub fn retrievals(&self, message: Element<'_>) -> &[Retrieval<'a>] {
        self.retrievals.get(&message.ordinal()).map_or(&[], Vec::as_slice)
    }

    pub fn runs(&self, process: Element<'_>) -> bool {
        self.simulates || process.attribute("isExecutable").is_none_or(is_true)
    }

    /// The address of a flow node that a message flow leads to, if its process runs here.
    pub fn address(&self, node: Element<'a>) -> Option<Rc<str>> {
        if !self.message_flows(node).iter().any(|flow| flow.target == node) {
            return None;
        }
        let before = self
            .processes
            .partition_point(|process| process.ordinal() < node.ordinal());
        let process = *self.processes.get(before.checked_sub(1)?)?;
        let (process_id, id) = (process.attribute("id")?, node.attribute("id")?);
        (process.contains(node) && self.runs(process)).then(|| format!("{process_id}/{id}").into())
    }

    /// An event's own definitions, and those that it refers to. A reference that names no definition is listed itself.
    pub fn event_definitions(&self, event: Element<'a>) -> Vec<Element<'a>> {
        let mut definitions = Vec::new();
        for child in event.children() {
            if child.is(Namespace::Bpmn, "eventDefinitionRef") {
                definitions.push(self.get(child.text()).filter(is_definition).unwrap_or(child));
            } else if child.namespace() == Namespace::Bpmn && is_definition(&child) {
                definitions.push(child);
            }
        }
        definitions
    }
}

fn is_definition(element: &Element<'_>) -> bool {
    element.name().ends_with("EventDefinition")
}
