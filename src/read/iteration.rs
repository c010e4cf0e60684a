//! Reads loop characteristics.

use super::context::{Context, flag};
use super::data::{own_name, reference, source, variable_name};
use super::expression::evident_language;
use super::xml::Element;
use super::{Behaviour, ExpressionIx, Iteration, MultiInstance, Node, StandardLoop, Trigger, trigger, vendor};
use crate::api::parse_number;
use std::rc::Rc;

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    if let Some(multi) = element.bpmn_child("multiInstanceLoopCharacteristics") {
        node.iteration = Some(Box::new(Iteration::Multi(multi_instance(context, multi))));
    } else if let Some(standard) = element.bpmn_child("standardLoopCharacteristics") {
        node.iteration = standard_loop(context, standard).map(Box::new);
    }
}

fn standard_loop<'a>(context: &mut Context<'a, '_>, element: Element<'a>) -> Option<Iteration> {
    let maximum = context.number(element, "loopMaximum", element.attribute("loopMaximum"), 0);
    let condition = context.code_child(element, "loopCondition");
    if condition.is_none() && element.attribute("loopMaximum").is_none() {
        let message = "the loop has neither a condition nor a maximum, so the activity runs once";
        context.warn("IGNORED_LOOP", element, message);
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
        shows_output: false,
        completion: context.code_child(element, "completionCondition"),
        behaviours: behaviours(context, element),
        first_counter: context.definitions.habits.first_loop_counter,
        undone_as_one: context.definitions.habits.undoes_iterations_as_one,
    };
    vendor::multi_instance(context, element, &mut multi);
    if multi.output.is_none() && reference(element, "loopDataOutputRef").is_some() {
        let message = "loopDataOutputRef is ignored, because no outputDataItem says what each iteration adds";
        context.warn("IGNORED_SETTING", element, message);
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

/// A plain number is read here, so it needs no sandbox and a wrong one is refused at once.
fn cardinality<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Option<ExpressionIx> {
    let child = multi.bpmn_child("loopCardinality")?;
    if parse_number(child.text()).is_none() {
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
    if let Some(association) = associations.find(|found| reference(*found, "targetRef") == Some(id))
        && let Some(source) = source(context, association)
    {
        return Some(source);
    }
    Some(context.variable(&variable_name(context, id)))
}

/// The reference may name the activity's own output, which an association carries on to a variable.
fn output_list<'a>(context: &Context<'a, '_>, multi: Element<'a>) -> Option<Rc<str>> {
    let id = reference(multi, "loopDataOutputRef")?;
    let mut associations = context.element.bpmn_children("dataOutputAssociation");
    let association = associations.find(|found| reference(*found, "sourceRef") == Some(id));
    let target = association.and_then(|found| reference(found, "targetRef"));
    Some(variable_name(context, target.unwrap_or(id)))
}

fn behaviours<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Vec<Behaviour> {
    let definitions = context.definitions;
    let (attribute, only_first) = match multi.attribute("behavior").unwrap_or("All") {
        "All" => return Vec::new(),
        "None" => ("noneBehaviorEventRef", false),
        "One" => ("oneBehaviorEventRef", true),
        "Complex" => return complex_behaviours(context, multi),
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
    vec![Behaviour {
        only_first,
        condition: None,
        triggers: thrown_events(context, event.as_slice()),
    }]
}

fn complex_behaviours<'a>(context: &mut Context<'a, '_>, multi: Element<'a>) -> Vec<Behaviour> {
    let mut behaviours = Vec::new();
    for behaviour in multi.bpmn_children("complexBehaviorDefinition") {
        let mut definitions = Vec::new();
        for event in behaviour.bpmn_children("event") {
            definitions.extend(context.definitions.event_definitions(event));
        }
        behaviours.push(Behaviour {
            only_first: false,
            condition: context.code_child(behaviour, "condition"),
            triggers: thrown_events(context, &definitions),
        });
    }
    behaviours
}

fn thrown_events<'a>(context: &mut Context<'a, '_>, definitions: &[Element<'a>]) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    for &definition in definitions {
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
    triggers
}
