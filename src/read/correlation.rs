//! Finds the expressions that give a subscription, and a message, their correlation keys.

use super::context::Context;
use super::definitions::{Definitions, Retrieval};
use super::namespace::Namespace;
use super::xml::Element;
use super::{ExpressionIx, KeyRule, vendor};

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
    if let Some(message) = message
        && let Some(key) = vendor::subscription_key(context, message)
    {
        return key;
    }
    let mut bindings = Vec::new();
    for property in properties {
        let Some(binding) = binding_of(context, property) else {
            return Vec::new();
        };
        bindings.push(binding);
    }
    let mut parts = Vec::new();
    for binding in bindings {
        parts.extend(context.code_child(binding, "dataPath"));
    }
    parts
}

/// The element that binds a correlation property to the data of the process.
fn binding_of<'a>(context: &Context<'a, '_>, property: Element<'a>) -> Option<Element<'a>> {
    for subscription in context.process.bpmn_children("correlationSubscription") {
        for binding in subscription.children() {
            if context.definitions.follow(binding, "correlationPropertyRef") == Some(property) {
                return Some(binding);
            }
        }
    }
    None
}

/// Notes how the standard's retrieval expressions derive a message's key, and returns the properties that make it up.
/// These are the properties of the first correlation key that the message carries in full, or else all that it carries.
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
    let mut keys = definitions.correlation_keys.iter();
    let whole_key = keys.find_map(|&key| retrievals_of_key(definitions, key, carried));
    let mut properties = Vec::new();
    let mut parts = Vec::new();
    for retrieval in whole_key.as_deref().unwrap_or(carried) {
        properties.push(retrieval.property);
        parts.extend(context.code_child(retrieval.expression, "messagePath"));
    }
    if !parts.is_empty() {
        context.key_rules.push(KeyRule { message: name, parts });
    }
    properties
}

/// The retrieval of each of the key's properties, if the message carries them all.
fn retrievals_of_key<'a>(
    definitions: &Definitions<'a>,
    key: Element<'a>,
    carried: &[Retrieval<'a>],
) -> Option<Vec<Retrieval<'a>>> {
    let mut retrievals = Vec::new();
    for reference in key.bpmn_children("correlationPropertyRef") {
        let property = definitions.get(reference.text())?;
        retrievals.push(*carried.iter().find(|retrieval| retrieval.property == property)?);
    }
    (!retrievals.is_empty()).then_some(retrievals)
}
