//! An end event, an intermediate throw event or a send task throws each of its triggers.

use crate::api::{ErrorCode, Variables};
use crate::model::{Coded, Trigger};
use crate::nodes::Progress;
use crate::ops::{Fault, HOUR, Runtime, Thrown, Token};
use crate::state::{Envelope, Phase};
use std::rc::Rc;

/// A trigger with its expressions evaluated.
enum Throw {
    Message(Envelope),
    Signal(Rc<str>),
    Escalation(Option<Rc<str>>),
    Error(Option<Rc<str>>),
    Terminate,
}

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    let Token { track, node, .. } = token;
    if node.triggers.is_empty() {
        return Ok(Progress::Done);
    }
    let record = &mut runtime.state.tracks[track];
    // Parallel branches get to their catch events first, so a signal is not lost to the order of the flows.
    if record.phase == Phase::Executing && node.triggers.iter().any(|trigger| matches!(trigger, Trigger::Signal(_))) {
        record.phase = Phase::Throwing;
        runtime.state.make_last(track);
        return Ok(Progress::Gone);
    }
    let payload = record.locals.clone();
    let mut throws = Vec::new();
    for trigger in &node.triggers {
        throws.extend(prepare(runtime, token, trigger, &payload)?);
    }
    throws.sort_by_key(|throw| matches!(throw, Throw::Error(_) | Throw::Terminate));
    for throw in throws {
        runtime.thrower = node.is_event().then_some(track);
        let outcome = perform(runtime, token, throw, &payload);
        runtime.thrower = None;
        outcome?;
        if !runtime.state.tracks.contains_key(track) {
            return Ok(Progress::Gone);
        }
    }
    Ok(Progress::Done)
}

fn prepare(
    runtime: &mut Runtime,
    token: Token<'_>,
    trigger: &Trigger,
    payload: &Variables,
) -> Result<Option<Throw>, Fault> {
    let mut text = |expression: usize| runtime.evaluate_text(&token.process.programs[expression], token.owner());
    Ok(Some(match trigger {
        Trigger::Message(message) => {
            let name = text(message.name)?;
            let key = match runtime.derive_key(&name, payload)? {
                None => runtime.state.instances[runtime.state.tracks[token.track].instance].key.clone(),
                derived => derived,
            };
            let (variables, address, expires) =
                (payload.clone(), message.receiver.clone(), runtime.now.saturating_add(HOUR));
            Throw::Message(Envelope { name, key, variables, address, instance_id: None, thrown: true, expires })
        }
        Trigger::Signal(name) => Throw::Signal(text(*name)?),
        Trigger::Escalation(Coded { code, .. }) => Throw::Escalation(code.map(text).transpose()?),
        Trigger::Error(Coded { code, .. }) => Throw::Error(code.map(text).transpose()?),
        Trigger::Terminate => Throw::Terminate,
        Trigger::Link(_) | Trigger::Timer(_) | Trigger::Condition { .. } => return Ok(None),
    }))
}

fn perform(
    runtime: &mut Runtime,
    Token { track, .. }: Token<'_>,
    throw: Throw,
    payload: &Variables,
) -> Result<(), Fault> {
    match throw {
        Throw::Message(message) => runtime.throw_message(track, message),
        Throw::Signal(name) => drop(runtime.broadcast(&name, payload, Some(track))),
        Throw::Escalation(code) => runtime.throw_escalation(track, code.as_deref(), payload.clone()),
        Throw::Terminate => runtime.terminate_scope(runtime.state.tracks[track].scope),
        Throw::Error(code) => {
            let message = if code.is_none() { "nothing catches the error, which has no code" } else { "" }.into();
            let (code, variables) = (code.as_deref().map(String::from), payload.clone());
            return runtime
                .throw_error(track, Thrown { code, message, variables, otherwise: ErrorCode::UncaughtError });
        }
    }
    Ok(())
}
