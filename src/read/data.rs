//! Data objects, properties and data associations, as variables and mappings.

use super::context::Context;
use super::namespace::Namespace;
use super::xml::Element;
use super::{Data, ExpressionIx, IfUnset, Mapping, Propagation, vendor};
use std::rc::Rc;

/// When an association is only drawn, bpmn.io makes a property of this name its target.
const PLACEHOLDER: &str = "__targetRef_placeholder";

pub fn read(context: &mut Context<'_, '_>) -> Data {
    let mut data = Data::default();
    for child in context
        .element
        .children()
        .filter(|child| child.namespace() == Namespace::Bpmn)
    {
        match child.name() {
            "dataInputAssociation" if !feeds_iteration(context, child) => association(context, child, &mut data.inputs),
            "dataOutputAssociation" if !feeds_iteration(context, child) => {
                association(context, child, &mut data.outputs)
            }
            "property" => data
                .declared
                .extend(own_name(child).filter(|name| &**name != PLACEHOLDER)),
            // A data object without a name is only drawn, so it declares no variable.
            "dataObject" => data.declared.extend(child.attribute("name").map(Rc::from)),
            _ => {}
        }
    }
    if !data.outputs.is_empty() {
        data.result = Propagation::Mapped;
    }
    for (name, value) in vendor::initial_values(context) {
        data.inputs.push(Mapping {
            source: context.constant(value),
            target: vec![name],
            if_unset: IfUnset::Fault,
        });
    }
    vendor::data(context, &mut data);
    data
}

pub fn own_name(item: Element<'_>) -> Option<Rc<str>> {
    item.attribute("name").or(item.attribute("id")).map(Rc::from)
}

/// The variable that a reference to a data item means. One that names no element is itself a variable's name.
pub fn variable_name(context: &Context<'_, '_>, reference: &str) -> Rc<str> {
    let is_item =
        |found: &Element<'_>| found.name() == "property" || found.name().to_ascii_lowercase().contains("data");
    let Some(item) = context.definitions.get(reference).filter(is_item) else {
        return reference.into();
    };
    let object = context
        .definitions
        .follow(item, "dataObjectRef")
        .or(context.definitions.follow(item, "dataStoreRef"));
    let name = object
        .and_then(|object| object.attribute("name"))
        .or(item.attribute("name"));
    name.or(object.and_then(|object| object.attribute("id")))
        .unwrap_or(reference)
        .into()
}

pub fn reference<'a>(parent: Element<'a>, tag: &'a str) -> Option<&'a str> {
    parent
        .bpmn_child(tag)
        .map(Element::text)
        .filter(|text| !text.is_empty())
}

/// Whether the association carries a multi-instance activity's whole collection, and not one iteration's data.
fn feeds_iteration(context: &Context<'_, '_>, association: Element<'_>) -> bool {
    let Some(multi) = context.element.bpmn_child("multiInstanceLoopCharacteristics") else {
        return false;
    };
    let same = |one, other| reference(multi, one).is_some_and(|id| reference(association, other) == Some(id));
    match association.name() {
        "dataInputAssociation" => same("loopDataInputRef", "targetRef"),
        _ => same("loopDataOutputRef", "sourceRef"),
    }
}

/// What an association carries: its transformation, or else its one source.
pub fn source<'a>(context: &mut Context<'a, '_>, association: Element<'a>) -> Option<ExpressionIx> {
    if let Some(transformation) = context.code_child(association, "transformation") {
        return Some(transformation);
    }
    let name = variable_name(context, reference(association, "sourceRef")?);
    Some(context.variable(&name))
}

fn association<'a>(context: &mut Context<'a, '_>, association: Element<'a>, mappings: &mut Vec<Mapping>) {
    let target = reference(association, "targetRef").map(|target| variable_name(context, target));
    let target = target.filter(|target| &**target != PLACEHOLDER);
    let mut add = |source, target: Option<Vec<Rc<str>>>| {
        mappings.extend(Option::zip(source, target).map(|(source, target)| Mapping {
            source,
            target,
            if_unset: IfUnset::Skip,
        }));
    };
    if association.bpmn_child("assignment").is_none() && target.is_some() {
        add(source(context, association), target.clone().map(|target| vec![target]));
    }
    for assignment in association.bpmn_children("assignment") {
        let to = reference(assignment, "to").map(|to| {
            let to = to
                .strip_prefix("${")
                .and_then(|to| to.strip_suffix('}'))
                .unwrap_or(to)
                .trim();
            let mut path: Vec<Rc<str>> = to.split('.').map(Rc::from).collect();
            path[0] = variable_name(context, &path[0]);
            path
        });
        let from = match reference(assignment, "from") {
            Some(id) if context.definitions.get(id).is_some() => Some(context.variable(&variable_name(context, id))),
            _ => context.code_child(assignment, "from"),
        };
        add(from, to.or(target.clone().map(|target| vec![target])));
    }
}
