use super::expression::declared_language;
use super::is_true;
use super::namespace::Namespace;
use super::process::ACTIVITIES;
use super::vendor::Dialect;
use super::xml::Element;
use bpmn_wasm_sandbox::wire::Language;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The document's elements by id, for those that refer to each other.
pub struct Definitions<'a> {
    pub simulates: bool,
    pub dialect: Dialect,
    /// Editors declare XPath without meaning it, but FEEL they mean.
    pub defaults_to_feel: bool,
    by_id: FxHashMap<&'a str, Element<'a>>,
    processes: Vec<Element<'a>>,
    /// By the ordinal of the element at either end.
    message_flows: FxHashMap<usize, Vec<MessageFlow<'a>>>,
    /// By the ordinal of the element at one end, those at the other.
    associations: FxHashMap<usize, Vec<Element<'a>>>,
    pub correlation_keys: Vec<Element<'a>>,
    /// By the ordinal of a message: each correlation property that it carries, and the expression that finds it.
    retrievals: FxHashMap<usize, Vec<(Element<'a>, Element<'a>)>>,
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
            dialect: Dialect::of(root),
            defaults_to_feel: root.attribute("expressionLanguage").and_then(declared_language) == Some(Language::Feel),
            by_id: FxHashMap::default(),
            processes: root.bpmn_children("process").collect(),
            message_flows: FxHashMap::default(),
            associations: FxHashMap::default(),
            correlation_keys: Vec::new(),
            retrievals: FxHashMap::default(),
        };
        for element in root
            .descendants()
            .filter(|element| element.namespace() == Namespace::Bpmn)
        {
            if let Some(id) = element.attribute("id") {
                definitions.by_id.entry(id).or_insert(element);
            }
        }
        for association in root
            .descendants()
            .filter(|element| element.is(Namespace::Bpmn, "association"))
        {
            if let [Some(source), Some(target)] =
                ["sourceRef", "targetRef"].map(|end| definitions.follow(association, end))
            {
                definitions
                    .associations
                    .entry(source.ordinal())
                    .or_default()
                    .push(target);
                definitions
                    .associations
                    .entry(target.ordinal())
                    .or_default()
                    .push(source);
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
            for retrieval in property.bpmn_children("correlationPropertyRetrievalExpression") {
                if let Some(message) = definitions.follow(retrieval, "messageRef") {
                    definitions
                        .retrievals
                        .entry(message.ordinal())
                        .or_default()
                        .push((property, retrieval));
                }
            }
        }
        definitions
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
        let unprefixed = || self.by_id.get(reference.split_once(':')?.1);
        self.by_id.get(reference).or_else(unprefixed).copied()
    }

    /// A reference without the prefix that its element's id lacks.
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

    pub fn retrievals(&self, message: Element<'_>) -> &[(Element<'a>, Element<'a>)] {
        self.retrievals.get(&message.ordinal()).map_or(&[], Vec::as_slice)
    }

    pub fn runs(&self, process: Element<'_>) -> bool {
        self.simulates || process.attribute("isExecutable").is_none_or(is_true)
    }

    /// How message flows name a flow node of a process that runs here.
    pub fn address(&self, node: Element<'a>) -> Option<Rc<str>> {
        self.message_flows(node).iter().find(|flow| flow.target == node)?;
        let before = self
            .processes
            .partition_point(|process| process.ordinal() < node.ordinal());
        let process = *self.processes.get(before.checked_sub(1)?)?;
        let (process_id, id) = (process.attribute("id")?, node.attribute("id")?);
        (process.contains(node) && self.runs(process)).then(|| format!("{process_id}/{id}").into())
    }

    /// An event's definitions, those that it only refers to included. A dangling reference stands for itself.
    pub fn event_definitions(&self, event: Element<'a>) -> impl Iterator<Item = Element<'a>> {
        let own = event.children().filter(|child| child.namespace() == Namespace::Bpmn);
        own.filter_map(|child| match child.name() {
            "eventDefinitionRef" => Some(self.get(child.text()).filter(is_definition).unwrap_or(child)),
            _ => Some(child).filter(is_definition),
        })
    }
}

fn is_definition(element: &Element<'_>) -> bool {
    element.name().ends_with("EventDefinition")
}
