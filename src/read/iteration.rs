//! Reads loop characteristics.

use super::context::{Context, flag};
use super::data::{own_name, reference, source, variable_name};
use super::expression::evident_language;
use super::xml::Element;
use super::{Behaviour, ExpressionIx, Iteration, MultiInstance, Node, StandardLoop, trigger, vendor};
use std::rc::Rc;

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    let iteration = match element.bpmn_child("multiInstanceLoopCharacteristics") {
        Some(multi) => Some(Iteration::Multi(multi_instance(context, multi))),
        None => element
            .bpmn_child("standardLoopCharacteristics")
            .and_then(|found| standard_loop(context, found)),
    };
    node.iteration = iteration.map(Box::new);
}

fn standard_loop<'a>(context: &mut Context<'a, '_>, element: Element<'a>) -> Option<Iteration> {
    let maximum = context.number(element, "loopMaximum", element.attribute("loopMaximum"), 0);
    let condition = context.code_child(element, "loopCondition");
    if condition.is_none() && element.attribute("loopMaximum").is_none() {
        let message = "the loop has neither a condition nor a maximum, so the activity runs once";
        context
            .findings
            .warn("IGNORED_LOOP", &context.place.at(element.position()), message);
        return None;
    }
    Some(Iteration::Loop(StandardLoop {
        condition,
        tests_before: flag(element, "testBefore") == Some(true),
        maximum,
    }))
}

fn multi_instance<'a>(context: &mut Context<'a, '_>, element: Element<'a>) -> MultiInstance {
    let output_item = element.bpmn_child("outputDataItem").and_then(own_name);

    let mut multi = MultiInstance {
        sequential: flag(element, "isSequential") == Some(true),
        cardinality: cardinality(context, element),
        collection: collection(context, element),
        item: element.bpmn_child("inputDataItem").and_then(own_name),
        output_item: output_item.clone(),
        output: output_list(context, element).zip(output_item.map(|item| context.variable(&item))),
        completion: context.code_child(element, "completionCondition"),
        behaviours: behaviours(context, element),
        first_counter: 0,
        undone_as_one: false,
    };
    vendor::multi_instance(context, element, &mut multi);
    if multi.output.is_none() && reference(element, "loopDataOutputRef").is_some() {
        let message = "loopDataOutputRef is ignored, because no outputDataItem says what each iteration adds";
        context
            .findings
            .warn("IGNORED_SETTING", &context.place.at(element.position()), message);
    }
    if multi.cardinality.is_none() && multi.collection.is_none() {
        context.error(
            "INVALID_LOOP",
            element,
            "a multi-instance activity needs a cardinality or a collection",
        );
    }
    multi
}

/// A plain number needs no sandbox, and a wrong one is known now.
fn cardinality<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Option<ExpressionIx> {
    let child = multi.bpmn_child("loopCardinality")?;
    if !child.text().parse::<f64>().is_ok_and(f64::is_finite) {
        return context.code_child(multi, "loopCardinality");
    }
    let count = context.number(child, "loopCardinality", Some(child.text()), 0);
    Some(context.constant(count.unwrap_or(1).into()))
}

/// The reference may name the activity's own input, which an association fills.
fn collection<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Option<ExpressionIx> {
    let id = reference(multi, "loopDataInputRef")?;
    if evident_language(id).is_some() {
        return Some(context.code(id, None, multi.position()));
    }
    let mut associations = context.element.bpmn_children("dataInputAssociation");
    let filled = associations.find(|found| reference(*found, "targetRef") == Some(id));
    filled
        .and_then(|found| source(context, found))
        .or_else(|| Some(context.variable(&variable_name(context, id))))
}

fn output_list<'a>(context: &Context<'a, '_>, multi: Element<'a>) -> Option<Rc<str>> {
    let id = reference(multi, "loopDataOutputRef")?;
    let mut associations = context.element.bpmn_children("dataOutputAssociation");
    let emptied = associations.find(|found| reference(*found, "sourceRef") == Some(id));
    Some(variable_name(
        context,
        emptied.and_then(|found| reference(found, "targetRef")).unwrap_or(id),
    ))
}

fn behaviours<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Vec<Behaviour> {
    let definitions = context.definitions;
    let (attribute, only_first) = match multi.attribute("behavior").unwrap_or("All") {
        "All" => return Vec::new(),
        "None" => ("noneBehaviorEventRef", false),
        "One" => ("oneBehaviorEventRef", true),
        "Complex" => {
            let complex = |definition: Element<'a>| {
                let events = definition
                    .bpmn_children("event")
                    .flat_map(|event| definitions.event_definitions(event));
                Behaviour {
                    condition: context.code_child(definition, "condition"),
                    ..behaviour(context, events, false)
                }
            };
            return multi.bpmn_children("complexBehaviorDefinition").map(complex).collect();
        }
        other => {
            context.error(
                "INVALID_ATTRIBUTE",
                multi,
                format!("behavior must be None, One, All or Complex, found '{other}'"),
            );
            return Vec::new();
        }
    };
    let event = definitions.follow(multi, attribute);
    if let (None, Some(id)) = (event, multi.attribute(attribute)) {
        context.error(
            "UNKNOWN_REFERENCE",
            multi,
            format!("{attribute} '{id}' names no event definition"),
        );
    }
    vec![behaviour(context, event.into_iter(), only_first)]
}

fn behaviour<'a>(
    context: &mut Context<'a, '_>,
    definitions: impl Iterator<Item = Element<'a>>,
    only_first: bool,
) -> Behaviour {
    let mut triggers = Vec::new();
    for definition in definitions {
        match definition.name().strip_suffix("EventDefinition") {
            Some(name @ ("message" | "signal" | "escalation")) => {
                trigger::read(context, name, definition, true, &mut triggers)
            }
            _ => context.error(
                "INVALID_LOOP",
                definition,
                "an iteration can throw only a message, signal or escalation",
            ),
        }
    }
    Behaviour {
        only_first,
        condition: None,
        triggers,
    }
}
