//! Finds the expressions that give a subscription, and a message, their correlation keys.

use super::context::Context;
use super::namespace::Namespace;
use super::xml::Element;
use super::{ExpressionIx, KeyRule};

/// Returns the parts of the key that the element being read subscribes with.
pub fn read<'a>(context: &mut Context<'a, '_>, message: Option<Element<'a>>, name: ExpressionIx) -> Vec<ExpressionIx> {
    let element = context.element;
    let properties = add_key_rule(context, message, name);
    if let Some(text) = element.attribute_in(Namespace::Bw, "correlationKey") {
        return vec![context.code(text, None, element.position())];
    }
    // Before an instance exists, there is no data to bind a property to.
    if context.starts_process() {
        return Vec::new();
    }
    if let Some(subscription) = message.and_then(|message| message.extension(Namespace::Zeebe, "subscription")) {
        return context
            .setting(subscription, subscription.attribute("correlationKey"))
            .into_iter()
            .collect();
    }
    let (definitions, process) = (context.definitions, context.process);
    let binding_of = |property: &Element<'a>| {
        let mut bindings = process
            .bpmn_children("correlationSubscription")
            .flat_map(Element::children);
        bindings.find(|binding| {
            definitions
                .follow(*binding, "correlationPropertyRef")
                .is_some_and(|bound| bound == *property)
        })
    };
    let bindings: Option<Vec<_>> = properties.iter().map(binding_of).collect();
    bindings
        .unwrap_or_default()
        .into_iter()
        .filter_map(|binding| context.code_child(binding, "dataPath"))
        .collect()
}

/// Notes how the standard's retrieval expressions derive a message's key, and returns the properties that make it up:
/// those of the first correlation key that the message carries in full, or else all that it carries.
pub fn add_key_rule<'a>(
    context: &mut Context<'a, '_>,
    message: Option<Element<'a>>,
    name: ExpressionIx,
) -> Vec<Element<'a>> {
    let definitions = context.definitions;
    let carried = message.map_or(&[][..], |message| definitions.retrievals(message));
    if carried.is_empty() {
        return Vec::new();
    }
    let in_full = |key: &Element<'a>| {
        let properties = key
            .bpmn_children("correlationPropertyRef")
            .map(|reference| definitions.get(reference.text()));
        let found = properties.map(|property| carried.iter().copied().find(|found| Some(found.0) == property));
        found.collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())
    };
    let chosen = definitions
        .correlation_keys
        .iter()
        .find_map(in_full)
        .unwrap_or_else(|| carried.to_vec());
    let parts: Vec<_> = chosen
        .iter()
        .filter_map(|found| context.code_child(found.1, "messagePath"))
        .collect();
    if !parts.is_empty() {
        context.key_rules.push(KeyRule { message: name, parts });
    }
    chosen.into_iter().map(|found| found.0).collect()
}
