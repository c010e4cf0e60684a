//! Reads event definitions.

use super::context::{Context, flag};
use super::namespace::Namespace;
use super::xml::Element;
use super::{
    Coded, ExpressionIx, Form, MessageTrigger, SignalTrigger, TimerForm, TimerTrigger, Trigger, correlation, vendor,
};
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

/// The message that an event definition or a task waits for. If it refers to none, the element's id is the name.
pub fn receive<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let definitions = context.definitions;
    let on_flow = definitions.message_on_flows(context.element);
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
    // Iterations can also be told apart by a computed name, and a receive task with no message is completed by its wait.
    let key_is_optional = definitions.habits.iterations_need_no_key
        || !matches!(context.expressions[name].form, Form::Literal(_))
        || (message.is_none() && definition.name() == "receiveTask");
    let key = correlation::read(context, message, name);
    Trigger::Message(MessageTrigger {
        name,
        key,
        key_is_optional,
        key_is_outside: definitions.habits.boundary_keys_are_outside && context.element.name() == "boundaryEvent",
        receiver: None,
    })
}

/// Adds a message for each message flow to a receiver in this document. Without such a flow, it adds one message
/// that any receiver of its name can take.
pub fn send<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, triggers: &mut Vec<Trigger>) {
    let (definitions, element) = (context.definitions, context.element);
    let own = context.referenced(definition, "messageRef", "message");
    let key = Vec::from_iter(vendor::published_key(context, definition));
    if !send_along_flows(context, own, &key, triggers) {
        let message = own.or(definitions.message_on_flows(element));
        let receiver = sketched_receiver(context);
        triggers.push(thrown(context, message, element, key, receiver));
    }
}

/// In a simulation, a message flow to a task says where the message goes, though the task does not wait for it.
fn sketched_receiver(context: &Context<'_, '_>) -> Option<Rc<str>> {
    let definitions = context.definitions;
    if !definitions.simulates {
        return None;
    }
    for flow in definitions.message_flows(context.element) {
        let is_task = flow.target.name() == "task" || flow.target.name().ends_with("Task");
        if flow.source == context.element
            && is_task
            && let Some(address) = definitions.address(flow.target)
        {
            return Some(address);
        }
    }
    None
}

/// Returns whether any flow leads to a receiver. In a simulation, every start event of a process is one.
pub fn send_along_flows<'a>(
    context: &mut Context<'a, '_>,
    own: Option<Element<'a>>,
    key: &[ExpressionIx],
    triggers: &mut Vec<Trigger>,
) -> bool {
    let (definitions, element, before) = (context.definitions, context.element, triggers.len());
    for flow in definitions.message_flows(element) {
        if flow.source != element {
            continue;
        }
        let target = flow.target;
        let receives = target.name() == "receiveTask" || (definitions.simulates && target.name() == "startEvent");
        let catcher = definitions
            .event_definitions(target)
            .into_iter()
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

/// A message to throw. If no `<message>` is given, its name is the id of `namesake`.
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
    Trigger::Message(MessageTrigger {
        name,
        key,
        key_is_optional: true,
        key_is_outside: false,
        receiver,
    })
}

fn signal<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    if definition.attribute("signalRef").is_none() {
        context.error(
            "INVALID_EVENT",
            definition,
            "a signal event needs a signalRef, because signals match by name",
        );
    }
    let declared = context.referenced(definition, "signalRef", "signal");
    Trigger::Signal(SignalTrigger {
        name: context.text(
            declared.and_then(name_of).unwrap_or_default(),
            None,
            definition.position(),
        ),
        is_local: declared.is_some_and(vendor::is_local_signal),
    })
}

fn timer<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let forms = [
        ("timeDate", TimerForm::Date),
        ("timeDuration", TimerForm::Duration),
        ("timeCycle", TimerForm::Cycle),
    ];
    let mut given = Vec::new();
    for (tag, form) in forms {
        if let Some(child) = definition.bpmn_child(tag)
            && !child.text().is_empty()
        {
            given.push((child, form));
        }
    }
    let [(child, form)] = given[..] else {
        context.error(
            "INVALID_TIMER",
            definition,
            "a timer needs exactly one of timeDate, timeDuration and timeCycle",
        );
        return Trigger::Timer(TimerTrigger {
            form: TimerForm::Duration,
            value: context.unusable(),
            quartz: false,
            needs_both_days: false,
            makes_up_start: false,
            end: None,
        });
    };
    let value = context.text(child.text(), child.attribute("language"), child.text_position());
    let habits = context.definitions.habits;
    Trigger::Timer(TimerTrigger {
        form,
        value,
        quartz: habits.quartz_cron,
        needs_both_days: habits.cron_needs_both_days,
        makes_up_start: habits.cycles_make_up_start,
        end: if form == TimerForm::Cycle {
            vendor::end_of_cycle(context, child)
        } else {
            None
        },
    })
}

fn condition<'a>(context: &mut Context<'a, '_>, definition: Element<'a>) -> Trigger {
    let habits = context.definitions.habits;
    let mut depends_on = watched_paths(context, definition);
    if depends_on.is_none() && habits.conditions_watch_all {
        depends_on = Some(vec![Vec::new()]);
    }
    let condition = context.code_child(definition, "condition");
    if condition.is_none() {
        context.error("INVALID_EVENT", definition, "a conditional event needs a condition");
    }
    Trigger::Condition {
        condition: condition.unwrap_or_else(|| context.unusable()),
        depends_on,
        repeats: habits.conditions_repeat,
    }
}

/// The paths that the author says a condition reads.
fn watched_paths(context: &mut Context<'_, '_>, definition: Element<'_>) -> Option<Vec<Vec<String>>> {
    let of_vendor = vendor::watched_variables(definition);
    let own = context.element.raw_attribute(Namespace::Bw, "dependsOn");
    let mut paths: Vec<Vec<String>> = Vec::new();
    for path in own.or(of_vendor.as_deref())?.split_whitespace() {
        paths.push(path.split('.').map(String::from).collect());
    }
    if paths.is_empty() {
        let message = "bw:dependsOn is empty, so the condition would never be evaluated again";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    let is_malformed = |name: &String| name.is_empty() || name.contains([',', ';', '[']);
    if paths.iter().flatten().any(is_malformed) {
        let message =
            "bw:dependsOn takes paths such as order.total, with spaces between them; a list counts as one value";
        context.error("INVALID_ATTRIBUTE", context.element, message);
    }
    Some(paths)
}

/// Reads an error or an escalation. A throw can compute its code, but a catcher's code is a literal.
fn coded<'a>(context: &mut Context<'a, '_>, definition: Element<'a>, tag: &str, throws: bool) -> Coded {
    let attribute = format!("{tag}Ref");
    let definitions = context.definitions;
    let is_declared = definitions
        .follow(definition, &attribute)
        .is_some_and(|found| found.name() == tag);
    let (declared, code) = if !is_declared && definitions.habits.undeclared_codes.contains(&tag) {
        (None, definition.attribute(&attribute))
    } else {
        let declared = context.referenced(definition, &attribute, tag);
        (
            declared,
            declared.and_then(|declared| declared.attribute(&format!("{tag}Code"))),
        )
    };
    let mut coded = Coded {
        code: None,
        message: None,
        code_variable: vendor::code_variable(definition, tag),
        message_variable: vendor::message_variable(definition, tag),
    };
    if throws {
        coded.code = context.setting(definition, code);
        coded.message = context.setting(definition, declared.and_then(vendor::error_message));
    } else if let Some(code) = code {
        coded.code = Some(context.literal(code));
    }
    coded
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
    let activity = if throws {
        definition
            .attribute("activityRef")
            .map(|id| context.definitions.id_of(id))
    } else {
        context.definitions.associated_activity(context.element)
    };
    Trigger::Compensate {
        activity: activity.map(String::from),
        waits: flag(definition, "waitForCompletion") != Some(false),
    }
}
