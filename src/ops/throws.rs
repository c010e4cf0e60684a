//! Throws triggers. Their expressions are evaluated first, so that a fault throws nothing.

use super::{Fault, HOUR, Runtime, Thrown, Token};
use crate::api::{ErrorCode, Variables};
use crate::model::{Coded, Trigger};
use crate::order::sorted_by;
use crate::state::{Envelope, Ids, Owner, Phase, TrackKey};
use std::rc::Rc;

pub enum Throw {
    Message(Envelope),
    Signal(Rc<str>, Variables),
    Escalation(Option<Rc<str>>, Variables),
    Error(Thrown),
    Cancel,
    Terminate,
}

impl Runtime {
    /// Each carries the token's local variables. Those that end the token come last.
    pub fn prepare_throws(&mut self, token: Token<'_>, triggers: &[Trigger]) -> Result<Vec<Throw>, Fault> {
        let mut throws = Vec::new();
        for trigger in triggers {
            let payload = self.state.tracks[token.track].locals.clone();
            let mut text = |expression: usize| self.evaluate_text(&token.process.programs[expression], token.owner());
            throws.push(match trigger {
                Trigger::Message(message) => {
                    let name = text(message.name)?;
                    let given = message.key.first().copied().map(text).transpose()?;
                    let own_key = self.state.instances[self.state.tracks[token.track].instance]
                        .key
                        .clone();
                    let key = if given.is_some() {
                        given
                    } else {
                        self.derive_key(&name, &payload)?.or(own_key)
                    };
                    // In a sketch, a pool may be busy for days before it looks.
                    let expires = if token.process.options.simulate {
                        Ids::MAX_EXACT as i64
                    } else {
                        self.now.saturating_add(HOUR)
                    };
                    Throw::Message(Envelope {
                        name,
                        key,
                        variables: payload,
                        address: message.receiver.clone(),
                        instance_id: None,
                        thrown: true,
                        expires,
                    })
                }
                Trigger::Signal(name) => Throw::Signal(text(*name)?, payload),
                Trigger::Escalation(Coded { code, .. }) => Throw::Escalation(code.map(text).transpose()?, payload),
                Trigger::Error(Coded { code, message, .. }) => {
                    let mut text = |expression: Option<usize>| {
                        expression
                            .map(|found| text(found).map(|text| text.to_string()))
                            .transpose()
                    };
                    let (code, message) = (text(*code)?, text(*message)?.unwrap_or_default());
                    Throw::Error(Thrown {
                        code,
                        message,
                        variables: payload,
                        otherwise: ErrorCode::UncaughtError,
                    })
                }
                Trigger::Cancel => Throw::Cancel,
                Trigger::Terminate => Throw::Terminate,
                Trigger::Manual
                | Trigger::Link(_)
                | Trigger::Timer(_)
                | Trigger::Condition { .. }
                | Trigger::Compensate { .. } => {
                    continue;
                }
            });
        }
        Ok(sorted_by(throws, |throw| {
            matches!(throw, Throw::Error(..) | Throw::Terminate).into()
        }))
    }

    /// It stops when a throw has cancelled the track.
    pub fn throw_all(&mut self, track: TrackKey, throws: Vec<Throw>) -> Result<(), Fault> {
        self.thrower = (self.state.tracks[track].phase == Phase::Throwing && self.state.node_of(track).is_event())
            .then_some(track);
        let outcome = throws.into_iter().try_for_each(|throw| {
            if self.state.tracks.contains_key(track) {
                self.throw_one(track, throw)
            } else {
                Ok(())
            }
        });
        self.thrower = None;
        outcome
    }

    fn throw_one(&mut self, track: TrackKey, throw: Throw) -> Result<(), Fault> {
        match throw {
            Throw::Message(message) => self.throw_message(track, message),
            Throw::Signal(name, payload) => drop(self.broadcast(&name, &payload, Some(track))),
            Throw::Escalation(code, payload) => self.throw_escalation(track, code.as_deref(), payload),
            Throw::Cancel => self.leave_transaction(track),
            Throw::Terminate => self.terminate_scope(self.state.tracks[track].scope),
            Throw::Error(error) => return self.throw_error(track, error),
        }
        Ok(())
    }

    fn leave_transaction(&mut self, from: TrackKey) {
        let process = self.version_of(Owner::Track(from));
        let hosts = self
            .state
            .ancestry(Owner::Track(from))
            .filter(|&track| self.state.tracks[track].ordinal.is_none());
        let found = hosts
            .filter_map(|track| Some((track, process.cancel_boundary(self.state.node_of(track))?)))
            .next();
        if let Some((transaction, boundary)) = found {
            self.start_handler(Owner::Track(transaction), &process, boundary, Variables::default());
        }
    }
}
