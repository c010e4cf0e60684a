//! Opens the waits of catching events.

use super::timers;
use crate::api::{Error, ErrorCode, Fault};
use crate::evaluation::as_text;
use crate::model::{ExpressionIx, Kind, MessageTrigger, NodeIx, Process, ProgramBody, Trigger};
use crate::ops::tokens::{faults, waits};
use crate::ops::{Arming, Runtime, Token};
use crate::state::{Awaited, Owner, Resume, Subscription, Wait};
use std::rc::Rc;

/// Arms every trigger of the nodes for the token, or none.
pub fn arm(runtime: &mut Runtime, token: Token<'_>, nodes: impl IntoIterator<Item = NodeIx>) -> Result<(), Fault> {
    let mut prepared = Vec::new();
    for node in nodes {
        for trigger in 0..token.process.nodes[node].triggers.len() {
            if let Some(awaited) = prepare(runtime, token.owner(), token.process, node, trigger)? {
                prepared.push((node, trigger, awaited));
            }
        }
    }
    for (node, trigger, awaited) in prepared {
        open(runtime, token.owner(), node, trigger, awaited);
    }
    Ok(())
}

/// As `arm`, for a token that only one of these triggers can move on.
///
/// `deploy` refuses a model that has none, but a stored document is not checked again, and may be damaged.
pub fn await_any(
    runtime: &mut Runtime,
    token: Token<'_>,
    nodes: impl IntoIterator<Item = NodeIx>,
) -> Result<(), Fault> {
    let waits_before = runtime.state.counters().waits;
    arm(runtime, token, nodes)?;
    if runtime.state.counters().waits == waits_before {
        let error = Error::new(ErrorCode::InvalidModel, "it has no event that could come");
        return Err(token.node.place.fault(error));
    }
    Ok(())
}

/// Queues the arming of a node's triggers, except for the one that has already `come`.
pub fn later(runtime: &mut Runtime, owner: Owner, node: NodeIx, come: Option<usize>, again: bool) {
    for trigger in 0..runtime.state.version_of(owner).nodes[node].triggers.len() {
        if Some(trigger) != come {
            runtime.agenda.arming.push_back(Arming {
                owner,
                node,
                trigger,
                again,
            });
        }
    }
}

/// Arms at once what new instances await before they begin: the other triggers of a parallel start.
pub fn arm_queued_starts(runtime: &mut Runtime) {
    loop {
        let is_start = |arming: &Arming| {
            runtime
                .state
                .version_of(arming.owner)
                .body
                .start_events
                .contains(&arming.node)
        };
        let position = runtime.agenda.arming.iter().position(is_start);
        let Some(arming) = position.and_then(|position| runtime.agenda.arming.remove(position)) else {
            return;
        };
        arm_queued(runtime, arming);
    }
}

pub fn arm_queued(
    runtime: &mut Runtime,
    Arming {
        owner,
        node,
        trigger,
        again,
    }: Arming,
) {
    let process = runtime.version_of(owner);
    match prepare(runtime, owner, &process, node, trigger) {
        Ok(Some(Awaited::Condition { .. })) => open(runtime, owner, node, trigger, Awaited::Condition { held: again }),
        Ok(Some(awaited)) => open(runtime, owner, node, trigger, awaited),
        Ok(None) => {}
        Err(fault) => faults::raise(runtime, owner, node, fault, Resume::Arm { trigger }),
    }
}

/// Opens the wait of one trigger. What is already there for it is looked for after the step.
pub fn open(runtime: &mut Runtime, owner: Owner, node: NodeIx, trigger: usize, awaited: Awaited) {
    let number = runtime.state.next_wait_number();
    let key = waits::open_numbered(
        runtime,
        Wait {
            trigger,
            ..Wait::new(number, owner, node, awaited)
        },
    );
    match runtime.state.wait(key).awaited {
        Awaited::Message(_) if !runtime.state.inbox().is_empty() => runtime.agenda.subscriptions.push(key),
        Awaited::Condition { .. } => runtime.agenda.conditions.push(key),
        _ => {}
    }
}

/// Evaluates what a trigger is to wait for. A timer or condition that is unknown waits to be fired by hand.
fn prepare(
    runtime: &mut Runtime,
    owner: Owner,
    process: &Process,
    node: NodeIx,
    trigger: usize,
) -> Result<Option<Awaited>, Fault> {
    let event = &process.nodes[node];
    Ok(Some(match &event.triggers[trigger] {
        Trigger::Manual => Awaited::Trigger,
        _ if !event.is_catching() => return Ok(None),
        Trigger::Message(message) => Awaited::Message(subscription(runtime, owner, process, node, message)?),
        Trigger::Signal(signal) => Awaited::Signal(runtime.evaluate().text(&process.programs[signal.name], owner)?),
        Trigger::Timer(timer) => match timers::plan(runtime, process, *timer, owner.into()) {
            Err(_) if process.policy.tolerates_unknown => Awaited::Trigger,
            // A cycle that is over fires only a catch event, whose token would otherwise wait for ever.
            Ok(timer) if timer.is_over() && !matches!(event.kind, Kind::Catch) => return Ok(None),
            timer => Awaited::Timer(timer?),
        },
        Trigger::Condition { condition, .. } => match process.programs[*condition].body {
            ProgramBody::Unusable => Awaited::Trigger,
            _ => Awaited::Condition { held: false },
        },
        _ => return Ok(None),
    }))
}

fn subscription(
    runtime: &mut Runtime,
    owner: Owner,
    process: &Process,
    node: NodeIx,
    message: &MessageTrigger,
) -> Result<Subscription, Fault> {
    let name = runtime.evaluate().text(&process.programs[message.name], owner)?;
    let inherited = runtime.state.instance(runtime.state.instance_of(owner)).key.clone();
    // The key expression of a start reads messages, and the first message has given the instance its key.
    if process.body.start_events.contains(&node) {
        let own_key = inherited.is_some() && !message.key.is_empty();
        return Ok(Subscription {
            name,
            own_key,
            key: inherited,
        });
    }
    let place = match owner {
        Owner::Track(activity) if message.key_is_outside => Owner::Scope(runtime.state.track(activity).scope),
        _ => owner,
    };
    let own = evaluate_key(runtime, process, &message.key, place)?;
    Ok(Subscription {
        name,
        own_key: own.is_some(),
        key: own.or(inherited),
    })
}

/// A key of which a part is unknown is no key.
fn evaluate_key(
    runtime: &mut Runtime,
    process: &Process,
    parts: &[ExpressionIx],
    owner: Owner,
) -> Result<Option<Rc<str>>, Fault> {
    let mut texts = Vec::new();
    for &part in parts {
        let program = &process.programs[part];
        let value = runtime.evaluate().value(program, owner)?;
        if process.policy.tolerates_unknown && value.view().is_null() {
            return Ok(None);
        }
        texts.push(as_text(program, value.view())?);
    }
    Ok((!texts.is_empty()).then(|| join_key(&texts)))
}

/// A key of several parts is their JSON list, so that no two different ones read alike.
pub fn join_key(parts: &[Rc<str>]) -> Rc<str> {
    match parts {
        [only] => only.clone(),
        _ => serde_json::to_string(parts).unwrap_or_default().into(),
    }
}
