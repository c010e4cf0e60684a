//! Reads event definitions.

use super::context::{Context, flag};
use super::namespace::Namespace;
use super::vendor::Dialect;
use super::xml::Element;
use super::{Coded, ExpressionIx, MessageTrigger, TimerForm, TimerTrigger, Trigger, correlation};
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
        "message" => receive(context, definition),
        "signal" => signal(context, definition),
        "timer" => timer(context, definition),
        "conditional" => condition(context, definition),
        "error" => Trigger::Error(coded(context, definition, name, throws)),
        "escalation" => Trigger::Escalation(coded(context, definition, name, throws)),
        "link" => link(context, definition),
        "terminate" => Trigger::Terminate,
        "cancel" => Trigger::Cancel,
        _ => compensation(context, definition, throws),
    };
    triggers.push(trigger);
}

fn name_of<'a>(element: Element<'a>) -> Option<&'a str> {
    element.attribute("name").or(element.attribute("id"))
}

/// The message that `definition`, an event definition or a task, waits for. Without one, the element's id names it.
pub fn receive<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let definitions = context.definitions;
    let on_flow = || {
        definitions
            .message_flows(context.element)
            .iter()
            .find_map(|to| definitions.follow(to.flow, "messageRef"))
    };
    let on_flow = on_flow();
    let message = context.referenced(definition, "messageRef", "message").or(on_flow);
    if definitions.simulates
        && message.is_none()
        && definitions.address(context.element).is_none()
        && !context.starts_process()
    {
        return Trigger::Manual;
    }
    let id = context.place.id.clone();
    let name = context.text(message.and_then(name_of).unwrap_or(&id), None, definition.position());
    let key = correlation::read(context, message, name);
    Trigger::Message(MessageTrigger {
        name,
        key,
        receiver: None,
    })
}

/// One message along each message flow to a receiver in this document, or else one for whoever knows its name.
pub fn send<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, triggers: &mut Vec<Trigger>) {
    let (definitions, element) = (context.definitions, context.element);
    let own = context.referenced(definition, "messageRef", "message");
    let published = [definition, element]
        .iter()
        .find_map(|holder| holder.extension(Namespace::Zeebe, "publishMessage"));
    let key = Vec::from_iter(context.setting(element, published.and_then(|found| found.attribute("correlationKey"))));
    if !send_along_flows(context, own, &key, triggers) {
        let on_flow = definitions
            .message_flows(element)
            .iter()
            .find_map(|flow| definitions.follow(flow.flow, "messageRef"));
        // A sketch's flow to a task says where the message goes, though the task does not wait for it.
        let sent = definitions
            .message_flows(element)
            .iter()
            .filter(|flow| definitions.simulates && flow.source == element);
        let mut tasks = sent
            .map(|flow| flow.target)
            .filter(|target| target.name() == "task" || target.name().ends_with("Task"));
        let receiver = tasks.find_map(|task| definitions.address(task));
        triggers.push(thrown(context, own.or(on_flow), element, key, receiver));
    }
}

/// Returns whether any flow leads to a receiver. In a simulation, every start event of a process is one.
pub fn send_along_flows<'a>(
    context: &mut Context<'a, '_>,
    own: Option<Element<'a>>,
    key: &[ExpressionIx],
    triggers: &mut Vec<Trigger>,
) -> bool {
    let (definitions, element, before) = (context.definitions, context.element, triggers.len());
    for flow in definitions
        .message_flows(element)
        .iter()
        .filter(|flow| flow.source == element)
    {
        let target = flow.target;
        let receives = target.name() == "receiveTask" || (definitions.simulates && target.name() == "startEvent");
        let catcher = definitions
            .event_definitions(target)
            .find(|found| found.name().starts_with("message"));
        if let (Some(catcher), Some(address)) = (catcher.or(receives.then_some(target)), definitions.address(target)) {
            let message = own
                .or(definitions.follow(flow.flow, "messageRef"))
                .or(definitions.follow(catcher, "messageRef"));
            triggers.push(thrown(context, message, target, key.to_vec(), Some(address)));
        }
    }
    triggers.len() > before
}

/// Without a message, the id of `namesake` names it.
fn thrown<'a>(
    context: &mut Context<'a, '_>,
    message: Option<Element<'a>>,
    namesake: Element<'a>,
    key: Vec<ExpressionIx>,
    receiver: Option<Rc<str>>,
) -> Trigger {
    let name = message
        .and_then(name_of)
        .or(namesake.attribute("id"))
        .unwrap_or_default();
    let name = context.text(name, None, context.place.position);
    correlation::add_key_rule(context, message, name);
    Trigger::Message(MessageTrigger { name, key, receiver })
}

fn signal<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    if definition.attribute("signalRef").is_none() {
        context.error(
            "INVALID_EVENT",
            definition,
            "a signal event needs a signalRef, because signals match by name",
        );
    }
    let name = context
        .referenced(definition, "signalRef", "signal")
        .and_then(name_of)
        .unwrap_or_default();
    Trigger::Signal(context.text(name, None, definition.position()))
}

fn timer<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let forms = [
        ("timeDate", TimerForm::Date),
        ("timeDuration", TimerForm::Duration),
        ("timeCycle", TimerForm::Cycle),
    ];
    let given = |(tag, form)| {
        Some((
            definition.bpmn_child(tag).filter(|child| !child.text().is_empty())?,
            form,
        ))
    };
    let mut given = forms.into_iter().filter_map(given);
    let (Some((child, form)), None) = (given.next(), given.next()) else {
        context.error(
            "INVALID_TIMER",
            definition,
            "a timer needs exactly one of timeDate, timeDuration and timeCycle",
        );
        return Trigger::Timer(TimerTrigger {
            form: TimerForm::Duration,
            value: context.unusable(),
            quartz: false,
        });
    };
    let value = context.text(child.text(), child.attribute("language"), child.text_position());
    Trigger::Timer(TimerTrigger {
        form,
        value,
        quartz: context.definitions.dialect == Dialect::Camunda7,
    })
}

fn condition<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let filter = definition
        .extension(Namespace::Zeebe, "conditionalFilter")
        .and_then(|filter| filter.attribute("variableNames"));
    let watched = filter
        .or(definition.attribute_in(Namespace::Camunda, "variableName"))
        .map(|names| names.replace(',', " "));
    let depends_on = context
        .element
        .raw_attribute(Namespace::Bw, "dependsOn")
        .or(watched.as_deref())
        .map(|paths| {
            paths
                .split_whitespace()
                .map(|path| path.split('.').map(String::from).collect())
                .collect::<Vec<_>>()
        });
    if depends_on.as_ref().is_some_and(Vec::is_empty) {
        let message = "bw:dependsOn is empty, so the condition would never be evaluated again";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    if depends_on
        .iter()
        .flatten()
        .flatten()
        .any(|name: &String| name.is_empty() || name.contains([',', ';', '[']))
    {
        let message =
            "bw:dependsOn takes paths such as order.total, with spaces between them; a list counts as one value";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    let condition = context.code_child(definition, "condition");
    if condition.is_none() {
        context.error("INVALID_EVENT", definition, "a conditional event needs a condition");
    }
    Trigger::Condition {
        condition: condition.unwrap_or_else(|| context.unusable()),
        depends_on,
    }
}

/// Only a throw computes its code.
fn coded<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, tag: &str, throws: bool) -> Coded {
    let declared = context.referenced(definition, &format!("{tag}Ref"), tag);
    let code = declared.and_then(|declared| declared.attribute(&format!("{tag}Code")));
    let message = declared.and_then(|declared| declared.attribute_in(Namespace::Camunda, "errorMessage"));
    let variable = |part| {
        definition
            .attribute_in(Namespace::Camunda, &format!("{tag}{part}Variable"))
            .map(Rc::from)
    };
    Coded {
        code: if throws {
            context.setting(definition, code)
        } else {
            code.map(|code| context.literal(code))
        },
        message: context.setting(definition, message.filter(|_| throws)),
        code_variable: variable("Code"),
        message_variable: variable("Message"),
    }
}

fn link<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let name = definition.attribute("name").or(context.element.attribute("name"));
    if name.is_none() {
        context.error(
            "INVALID_LINK",
            definition,
            "a link event needs a name, because links pair by name",
        );
    }
    Trigger::Link(name.unwrap_or_default().into())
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
