use super::namespace::Namespace;
use super::process::Context;
use super::xml::Element;
use super::{Kind, MessageTrigger, Node, Trigger};

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    node.kind = match node.tag {
        "startEvent" => Kind::StartEvent,
        "endEvent" => Kind::EndEvent,
        "intermediateCatchEvent" => Kind::Catch,
        "intermediateThrowEvent" => Kind::Pass,
        other => return context.unsupported(element, &format!("<{other}>")),
    };
    let is_definition = |child: &Element<'_>| {
        let name = child.name();
        child.namespace() == Namespace::Bpmn && (name.ends_with("EventDefinition") || name == "eventDefinitionRef")
    };
    for definition in element.children().filter(is_definition) {
        if definition.name() == "messageEventDefinition" && matches!(node.kind, Kind::Catch) && node.triggers.is_empty()
        {
            node.triggers.push(message(context, definition));
        } else {
            context.unsupported(definition, &format!("<{}> on <{}>", definition.name(), node.tag));
        }
    }
    if matches!(node.kind, Kind::Catch) && !element.children().any(|child| is_definition(&child)) {
        context.error("INVALID_EVENT", element, "a catch event needs an event definition, or nothing can fire it");
    }
}

/// The message that `definition`, an event definition or a task, refers to.
pub fn message<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let message = context.referenced(definition, "messageRef", "message");
    let declared = message.and_then(|message| message.attribute("name").or(message.attribute("id")));
    let id = context.place.id.clone();
    let name = context.literal(declared.unwrap_or(&id));
    let key = context.element.attribute_in(Namespace::Bw, "correlationKey");
    let key = key.map(|text| context.code(text, None, context.element.position()));
    Trigger::Message(MessageTrigger { name, key })
}
