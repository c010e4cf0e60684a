//! A DMN document, versions 1.1 to 1.5, to the description that the sandbox runs.

mod boxed;
mod cell;
mod requirements;
mod table;

use super::namespace::Namespace;
use super::xml::Element;
use super::{Findings, Place, is_true, vendor};
use bpmn_wasm_sandbox::dmn::{self, Boxed, ElementIx, Item, Logic, Model};
use rustc_hash::FxHashMap;

/// Boxed expressions and item components are read, compiled and run recursively.
const MAX_DEPTH: u32 = 24;

pub struct Decisions {
    pub place: Place,
    pub model: Model,
    /// The place of each of the model's cells.
    pub cells: Vec<Place>,
    pub offered: Vec<Offered>,
}

/// A decision or decision service, which can be asked for by id or name.
pub struct Offered {
    pub place: Place,
    pub name: Option<String>,
    pub element: ElementIx,
}

struct Reader<'a> {
    root: Element<'a>,
    ids: FxHashMap<&'a str, ElementIx>,
    findings: &'a mut Findings,
    model: Model,
    cells: Vec<Place>,
    /// The element being read, which diagnostics name.
    owner: Place,
}

pub fn is_dmn(root: Element<'_>) -> bool {
    root.is(Namespace::Dmn, "definitions")
}

#[inline(never)]
pub fn read(root: Element<'_>, findings: &mut Findings) -> Decisions {
    let is_node = |child: &Element<'_>| {
        child.namespace() == Namespace::Dmn
            && matches!(
                child.name(),
                "decision" | "inputData" | "businessKnowledgeModel" | "decisionService"
            )
    };
    let nodes: Vec<_> = root.children().filter(is_node).collect();
    let mut ids = FxHashMap::default();
    for (index, &node) in nodes.iter().enumerate() {
        if let Some(id) = node.attribute("id")
            && ids.insert(id, index).is_some()
        {
            findings.error("DUPLICATE_ID", &Place::of(node), "another element has the same id");
        }
    }
    let mut reader = Reader {
        root,
        ids,
        findings,
        model: vendor::dmn::empty_model(root),
        cells: Vec::new(),
        owner: Place::of(root),
    };
    for import in children(root, "import") {
        reader.unsupported(import, "<import>");
    }
    for definition in children(root, "itemDefinition") {
        reader.owner = Place::of(definition);
        let item = reader.item(definition, 0);
        reader.model.items.push(item);
    }
    let mut offered = Vec::new();
    for (index, &node) in nodes.iter().enumerate() {
        reader.owner = Place::of(node);
        let element = reader.element(node);
        reader.model.elements.push(element);
        if node.name().starts_with("decision") {
            let name = node.attribute("name").map(String::from);
            offered.push(Offered {
                place: Place::of(node),
                name,
                element: index,
            });
        }
    }
    let Reader {
        mut model,
        cells,
        findings,
        ..
    } = reader;
    model.order = requirements::order(&model.elements, &nodes, findings);
    if offered.is_empty() {
        findings.error("NO_DECISION", &Place::of(root), "the document has no decision");
    }
    Decisions {
        place: Place::of(root),
        model,
        cells,
        offered,
    }
}

impl Reader<'_> {
    fn element(&mut self, node: Element<'_>) -> dmn::Element {
        let variable = child(node, "variable");
        let mut names = Vec::new();
        for name in [
            variable.and_then(|variable| variable.attribute("name")),
            node.attribute("name"),
            node.attribute("id"),
        ] {
            if let Some(name) = name.map(String::from)
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        let mut requires = self.requirements(node);
        let logic = match node.name() {
            "inputData" => {
                // An input keeps only its first name, because its other names could hide variables.
                names.truncate(1);
                Logic::InputData
            }
            "decisionService" => {
                let inputs = [
                    self.references(node, "inputData"),
                    self.references(node, "inputDecision"),
                ]
                .concat();
                let outputs = self.references(node, "outputDecision");
                requires.clone_from(&outputs);
                Logic::Service { inputs, outputs }
            }
            _ => {
                let logic = self.content(Some(node), 0);
                if matches!(logic, Boxed::Null) {
                    self.findings.warn(
                        "EMPTY_DECISION",
                        &self.owner,
                        "it has no table or expression, so it gives null",
                    );
                }
                Logic::Expression(logic)
            }
        };
        dmn::Element {
            names,
            type_ref: variable.and_then(type_ref),
            requires,
            logic,
        }
    }

    fn item(&mut self, definition: Element<'_>, depth: u32) -> Item {
        let function = child(definition, "functionItem");
        let type_ref = match function {
            Some(function) => function.attribute("outputTypeRef"),
            None => child(definition, "typeRef")
                .map(Element::text)
                .or(definition.attribute("typeRef")),
        };
        let mut components = Vec::new();
        if !self.is_too_deep(definition, depth) {
            components.extend(children(definition, "itemComponent").map(|component| self.item(component, depth + 1)));
        }
        let allowed = child(definition, "allowedValues").or(child(definition, "typeConstraint"));
        Item {
            name: name(definition),
            type_ref: type_ref.map(unprefixed),
            components,
            is_collection: definition.attribute("isCollection").is_some_and(is_true),
            is_function: function.is_some(),
            allowed_values: allowed.and_then(|values| self.tests(values)),
        }
    }

    fn is_too_deep(&mut self, element: Element<'_>, depth: u32) -> bool {
        if depth > MAX_DEPTH {
            self.error(
                "LIMIT_EXCEEDED",
                element,
                format!("it is nested more than {MAX_DEPTH} deep"),
            );
        }
        depth > MAX_DEPTH
    }

    fn error(&mut self, code: &str, element: Element<'_>, message: String) {
        self.findings.error(code, &self.owner.at(element.position()), message);
    }

    fn unsupported(&mut self, element: Element<'_>, what: &str) {
        self.findings.unsupported(&self.owner.at(element.position()), what);
    }
}

fn children<'a>(parent: Element<'a>, name: &'a str) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(move |child| child.is(Namespace::Dmn, name))
}

fn child<'a>(parent: Element<'a>, name: &'a str) -> Option<Element<'a>> {
    children(parent, name).next()
}

fn name(element: Element<'_>) -> String {
    element.attribute("name").unwrap_or_default().into()
}

fn type_ref(element: Element<'_>) -> Option<String> {
    element.attribute("typeRef").map(unprefixed)
}

/// In DMN 1.1 a type's name is a QName.
fn unprefixed(type_ref: &str) -> String {
    match type_ref.split_once(':') {
        Some((prefix, name)) if !prefix.contains('<') => name.into(),
        _ => type_ref.into(),
    }
}
