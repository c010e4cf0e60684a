//! Reads event definitions.

use super::context::{Context, flag};
use super::namespace::Namespace;
use super::vendor::Dialect;
use super::xml::Element;
use super::{Coded, MessageTrigger, TimerForm, TimerTrigger, Trigger, correlation};
use std::rc::Rc;

/// `name` is the definition's tag without its ending.
pub fn read<'a>(
    context: &mut Context<'a, '_>,
    name: &str,
    definition: Element<'a>,
    throws: bool,
    triggers: &mut Vec<Trigger>,
) {
    let trigger = match name {
        "message" if throws => return send(context, definition, triggers),
        "message" => Some(receive(context, definition)),
        "signal" => signal(context, definition),
        "timer" => timer(context, definition),
        "conditional" => condition(context, definition),
        "error" => Some(Trigger::Error(coded(context, definition, name, throws))),
        "escalation" => Some(Trigger::Escalation(coded(context, definition, name, throws))),
        "link" => link(context, definition),
        "terminate" => Some(Trigger::Terminate),
        "cancel" => Some(Trigger::Cancel),
        _ => Some(compensation(context, definition, throws)),
    };
    triggers.extend(trigger);
}

fn name_of<'a>(element: Element<'a>) -> Option<&'a str> {
    element.attribute("name").or(element.attribute("id"))
}

/// The message that `definition`, an event definition or a task, waits for. Without one, the element's id names it.
pub fn receive<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let definitions = context.definitions;
    let on_flow =
        || definitions.message_flows(context.element).iter().find_map(|to| definitions.follow(to.flow, "messageRef"));
    let on_flow = on_flow();
    let message = context.referenced(definition, "messageRef", "message").or(on_flow);
    let id = context.place.id.clone();
    let name = context.text(message.and_then(name_of).unwrap_or(&id), None, definition.position());
    let key = correlation::read(context, message, name);
    Trigger::Message(MessageTrigger { name, key, receiver: None })
}

/// One message along each message flow to a receiver in this document, or else one for whoever knows its name.
pub fn send<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, triggers: &mut Vec<Trigger>) {
    let (definitions, element) = (context.definitions, context.element);
    let own = context.referenced(definition, "messageRef", "message");
    let flows = || definitions.message_flows(element).iter().filter(|flow| flow.source == element);
    let published =
        [definition, element].iter().find_map(|holder| holder.extension(Namespace::Zeebe, "publishMessage"));
    let key: Vec<_> =
        context.setting(element, published.and_then(|found| found.attribute("correlationKey"))).into_iter().collect();
    let mut add = |message: Option<Element<'a>>, otherwise: &str, receiver| {
        let name = context.text(message.and_then(name_of).unwrap_or(otherwise), None, definition.position());
        correlation::add_key_rule(context, message, name);
        triggers.push(Trigger::Message(MessageTrigger { name, key: key.clone(), receiver }));
    };
    let mut is_addressed = false;
    for flow in flows() {
        let mut received =
            definitions.event_definitions(flow.target).filter(|found| found.name().starts_with("message"));
        let catcher = received.next().or(Some(flow.target).filter(|target| target.name() == "receiveTask"));
        if let (Some(catcher), Some(address)) = (catcher, definitions.address(flow.target)) {
            let message =
                own.or(definitions.follow(flow.flow, "messageRef")).or(definitions.follow(catcher, "messageRef"));
            add(message, flow.target.attribute("id").unwrap_or_default(), Some(address));
            is_addressed = true;
        }
    }
    if !is_addressed {
        let on_flow = flows().find_map(|flow| definitions.follow(flow.flow, "messageRef"));
        add(own.or(on_flow), element.attribute("id").unwrap_or_default(), None);
    }
}

fn signal<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Option<Trigger> {
    if definition.attribute("signalRef").is_none() {
        context.error("INVALID_EVENT", definition, "a signal event needs a signalRef, because signals match by name");
    }
    let name = context.referenced(definition, "signalRef", "signal").and_then(name_of)?;
    Some(Trigger::Signal(context.text(name, None, definition.position())))
}

fn timer<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Option<Trigger> {
    let forms = [("timeDate", TimerForm::Date), ("timeDuration", TimerForm::Duration), ("timeCycle", TimerForm::Cycle)];
    let given = |(tag, form)| Some((definition.bpmn_child(tag).filter(|child| !child.text().is_empty())?, form));
    let mut given = forms.into_iter().filter_map(given);
    let (Some((child, form)), None) = (given.next(), given.next()) else {
        context.error("INVALID_TIMER", definition, "a timer needs exactly one of timeDate, timeDuration and timeCycle");
        return None;
    };
    let value = context.text(child.text(), child.attribute("language"), child.text_position());
    Some(Trigger::Timer(TimerTrigger { form, value, quartz: context.definitions.dialect == Dialect::Camunda7 }))
}

fn condition<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Option<Trigger> {
    let filter = definition
        .extension(Namespace::Zeebe, "conditionalFilter")
        .and_then(|filter| filter.attribute("variableNames"));
    let watched =
        filter.or(definition.attribute_in(Namespace::Camunda, "variableName")).map(|names| names.replace(',', " "));
    let depends_on = context.element.raw_attribute(Namespace::Bw, "dependsOn").or(watched.as_deref()).map(|paths| {
        paths.split_whitespace().map(|path| path.split('.').map(String::from).collect()).collect::<Vec<_>>()
    });
    if depends_on.as_ref().is_some_and(Vec::is_empty) {
        let message = "bw:dependsOn is empty, so the condition would never be evaluated again";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    if depends_on.iter().flatten().flatten().any(|name: &String| name.is_empty() || name.contains([',', ';', '['])) {
        let message =
            "bw:dependsOn takes paths such as order.total, with spaces between them; a list counts as one value";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    let condition = context.code_child(definition, "condition");
    if condition.is_none() {
        context.error("INVALID_EVENT", definition, "a conditional event needs a condition");
    }
    Some(Trigger::Condition { condition: condition?, depends_on })
}

/// Only a throw computes its code.
fn coded<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, tag: &str, throws: bool) -> Coded {
    let declared = context.referenced(definition, &format!("{tag}Ref"), tag);
    let code = declared.and_then(|declared| declared.attribute(&format!("{tag}Code")));
    let message = declared.and_then(|declared| declared.attribute_in(Namespace::Camunda, "errorMessage"));
    let variable = |part| definition.attribute_in(Namespace::Camunda, &format!("{tag}{part}Variable")).map(Rc::from);
    Coded {
        code: if throws { context.setting(definition, code) } else { code.map(|code| context.literal(code)) },
        message: context.setting(definition, message.filter(|_| throws)),
        code_variable: variable("Code"),
        message_variable: variable("Message"),
    }
}

fn link<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Option<Trigger> {
    let name = definition.attribute("name").or(context.element.attribute("name"));
    if name.is_none() {
        context.error("INVALID_LINK", definition, "a link event needs a name, because links pair by name");
    }
    name.map(|name| Trigger::Link(name.into()))
}

fn compensation<'a>(context: &Context<'a, '_>, definition: Element<'a>, throws: bool) -> Trigger {
    let activity = match definition.attribute("activityRef") {
        Some(id) if throws => Some(context.definitions.id_of(id)),
        _ if throws => None,
        _ => context.definitions.associated_activity(context.element),
    };
    Trigger::Compensate {
        activity: activity.map(String::from),
        waits: flag(definition, "waitForCompletion") != Some(false),
    }
}
