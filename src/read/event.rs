//! Reads events, and knows which event definitions may stand at which position.

use super::context::{Context, flag};
use super::{Kind, Node, Trigger, trigger, vendor};

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    let (kind, position, allowed) = position(context);
    node.kind = kind;
    node.interrupting = flag(element, "cancelActivity")
        .or(flag(element, "isInterrupting"))
        .unwrap_or(true);
    let definitions = context.definitions.event_definitions(element);
    let throws = matches!(node.kind, Kind::Throw | Kind::EndEvent);
    if let [only] = definitions[..]
        && throws
        && only.name() == "messageEventDefinition"
        && let Some(kind) = vendor::implementation(context, only).or_else(|| vendor::implementation(context, element))
    {
        node.kind = kind;
        return;
    }
    for &definition in &definitions {
        let Some(name) = definition.name().strip_suffix("EventDefinition") else {
            let message = format!("eventDefinitionRef '{}' names no event definition", definition.text());
            context.error("UNKNOWN_REFERENCE", definition, message);
            continue;
        };
        let fault = match name {
            "conditional" if position == PROCESS_START && !context.definitions.simulates => {
                "a process cannot start on a condition, because it has no variables yet: use an event sub-process"
                    .into()
            }
            "conditional" if position == PROCESS_START => {
                node.triggers.push(Trigger::Condition {
                    condition: context.unusable(),
                    depends_on: None,
                    repeats: false,
                });
                continue;
            }
            _ if !allowed.split(' ').any(|allowed| allowed == name) => {
                format!("{position} cannot have a {name} definition")
            }
            "link" | "cancel" if definitions.len() > 1 => format!("a {name} event cannot have another definition"),
            "compensate" if definitions.len() > 1 && !throws => {
                "an event that catches compensation cannot have another definition".into()
            }
            "error" | "cancel" if !node.interrupting => format!("{name} events always interrupt"),
            _ => {
                trigger::read(context, name, definition, throws, &mut node.triggers);
                continue;
            }
        };
        context.error("INVALID_EVENT", definition, fault);
    }
    let needs_trigger = position == HANDLER_START || matches!(node.kind, Kind::Catch | Kind::BoundaryEvent { .. });
    if needs_trigger && definitions.is_empty() {
        context.error(
            "INVALID_EVENT",
            element,
            format!("{position} needs an event definition, or nothing can fire it"),
        );
    }
    node.parallel_multiple = flag(element, "parallelMultiple") == Some(true) && node.triggers.len() > 1;
    if node.parallel_multiple && !node.triggers.iter().all(|trigger| trigger.is_awaited()) {
        let message = "a parallel multiple event can wait only for messages, signals, timers and conditions";
        node.parallel_multiple = false;
        context.error("INVALID_EVENT", element, message);
    }
}

const PROCESS_START: &str = "the start event of a process";
const HANDLER_START: &str = "the start event of an event sub-process";

/// The event's kind, its position in words, and the definitions that it may have there.
fn position(context: &Context<'_, '_>) -> (Kind, &'static str, &'static str) {
    let Context { element, container, .. } = *context;
    match element.name() {
        "startEvent" if container.name() == "process" => (Kind::StartEvent, PROCESS_START, "message signal timer"),
        "startEvent" if flag(container, "triggeredByEvent") == Some(true) => (
            Kind::StartEvent,
            HANDLER_START,
            "message signal timer conditional error escalation compensate",
        ),
        "startEvent" => (Kind::StartEvent, "the start event of a sub-process", ""),
        "endEvent" => (
            Kind::EndEvent,
            "an end event",
            "message signal error escalation terminate cancel compensate",
        ),
        "intermediateCatchEvent" => (Kind::Catch, "a catch event", "message signal timer conditional link"),
        "intermediateThrowEvent" => (
            Kind::Throw,
            "a throw event",
            "message signal escalation link compensate",
        ),
        _ => {
            let attached_to = context
                .definitions
                .id_of(element.attribute("attachedToRef").unwrap_or_default());
            let allowed = "message signal timer conditional error escalation cancel compensate";
            (
                Kind::BoundaryEvent {
                    attached_to: attached_to.into(),
                },
                "a boundary event",
                allowed,
            )
        }
    }
}
