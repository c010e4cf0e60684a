//! Throws a node's triggers. Their expressions are evaluated first, so that a fault throws nothing.

use super::errors::{self, Thrown};
use super::{messages, signals};
use crate::api::{ErrorCode, Fault, Variables};
use crate::model::{Coded, ExpressionIx, MessageTrigger, Trigger};
use crate::ops::catching::{arm, handlers};
use crate::ops::scopes::completion;
use crate::ops::{Runtime, Token};
use crate::order::sorted_by;
use crate::state::{Envelope, Owner, Phase, TrackKey};
use std::rc::Rc;

pub enum Throw {
    Message(Envelope),
    Signal {
        name: Rc<str>,
        is_local: bool,
        payload: Variables,
    },
    Escalation(Option<Rc<str>>, Variables),
    Error(Thrown),
    Cancel,
    Terminate,
}

/// Throws the triggers, and returns whether the token has survived that.
pub fn throw(runtime: &mut Runtime, token: Token<'_>, triggers: &[Trigger]) -> Result<bool, Fault> {
    let throws = prepare(runtime, token, triggers)?;
    throw_prepared(runtime, token.track, throws)?;
    Ok(runtime.state.live_track(token.track).is_some())
}

/// Each throw carries the token's local variables. Those that end the token come last.
pub fn prepare(runtime: &mut Runtime, token: Token<'_>, triggers: &[Trigger]) -> Result<Vec<Throw>, Fault> {
    let mut throws = Vec::new();
    for trigger in triggers {
        let payload = runtime.state.track(token.track).locals.clone();
        throws.push(match trigger {
            Trigger::Message(message) => Throw::Message(envelope(runtime, token, message, payload)?),
            Trigger::Signal(signal) => Throw::Signal {
                name: runtime
                    .evaluate()
                    .text(&token.process.programs[signal.name], token.owner())?,
                is_local: signal.is_local,
                payload,
            },
            Trigger::Escalation(Coded { code, .. }) => {
                Throw::Escalation(optional_text(runtime, token, *code)?, payload)
            }
            Trigger::Error(Coded { code, message, .. }) => Throw::Error(Thrown {
                code: optional_text(runtime, token, *code)?.as_deref().map(String::from),
                message: optional_text(runtime, token, *message)?
                    .as_deref()
                    .unwrap_or_default()
                    .into(),
                variables: payload,
                otherwise: ErrorCode::UncaughtError,
            }),
            Trigger::Cancel => Throw::Cancel,
            Trigger::Terminate => Throw::Terminate,
            Trigger::Manual
            | Trigger::Link(_)
            | Trigger::Timer(_)
            | Trigger::Condition { .. }
            | Trigger::Compensate { .. } => continue,
        });
    }
    Ok(sorted_by(throws, |throw| {
        matches!(throw, Throw::Error(..) | Throw::Terminate).into()
    }))
}

fn optional_text(
    runtime: &mut Runtime,
    token: Token<'_>,
    text: Option<ExpressionIx>,
) -> Result<Option<Rc<str>>, Fault> {
    text.map(|text| runtime.evaluate().text(&token.process.programs[text], token.owner()))
        .transpose()
}

/// The key is the throw's own, or else the one that a rule finds in the variables, or else the instance's.
fn envelope(
    runtime: &mut Runtime,
    token: Token<'_>,
    message: &MessageTrigger,
    variables: Variables,
) -> Result<Envelope, Fault> {
    let name = runtime
        .evaluate()
        .text(&token.process.programs[message.name], token.owner())?;
    let mut key = optional_text(runtime, token, message.key.first().copied())?;
    if key.is_none() {
        key = messages::derive_key(runtime, &name, &variables)?;
    }
    Ok(Envelope {
        name,
        key: key.or_else(|| runtime.state.instance(token.instance).key.clone()),
        variables,
        address: message.receiver.clone(),
        instance_id: None,
        thrown: true,
        copy: None,
        expires: runtime.state.time_after(token.process.policy.message_ttl),
    })
}

/// It stops when a throw has cancelled the track.
pub fn throw_prepared(runtime: &mut Runtime, track: TrackKey, throws: Vec<Throw>) -> Result<(), Fault> {
    let is_throw_event = runtime.state.track(track).phase == Phase::Throwing && runtime.state.node_of(track).is_event();
    runtime.agenda.thrower = is_throw_event.then_some(track);
    let mut outcome = Ok(());
    for (index, throw) in throws.into_iter().enumerate() {
        // An instance that an earlier throw has made may need this one too.
        if index > 0 {
            arm::arm_queued_starts(runtime);
        }
        if outcome.is_ok() && runtime.state.live_track(track).is_some() {
            outcome = throw_one(runtime, track, throw);
        }
    }
    runtime.agenda.thrower = None;
    outcome
}

fn throw_one(runtime: &mut Runtime, track: TrackKey, throw: Throw) -> Result<(), Fault> {
    match throw {
        Throw::Message(message) => messages::throw(runtime, track, message),
        Throw::Signal {
            name,
            is_local: true,
            payload,
        } => signals::throw_within_instance(runtime, &name, &payload, track),
        Throw::Signal { name, payload, .. } => drop(signals::broadcast(runtime, &name, &payload, Some(track))),
        Throw::Escalation(code, payload) => errors::throw_escalation(runtime, track, code.as_deref(), payload),
        Throw::Cancel => leave_transaction(runtime, track),
        Throw::Terminate => completion::terminate(runtime, runtime.state.track(track).scope),
        Throw::Error(error) => return errors::throw_error(runtime, track, error),
    }
    Ok(())
}

/// Leaves the nearest transaction around the track by its cancel boundary event.
fn leave_transaction(runtime: &mut Runtime, from: TrackKey) {
    let process = runtime.version_of(Owner::Track(from));
    let state = &runtime.state;
    let nearest = state
        .ancestry(Owner::Track(from))
        .filter(|&track| state.track(track).ordinal.is_none())
        .find_map(|track| Some((track, process.cancel_boundary(state.node_of(track))?)));
    if let Some((transaction, boundary)) = nearest {
        handlers::start(
            runtime,
            Owner::Track(transaction),
            &process,
            boundary,
            Variables::default(),
        );
    }
}
