use super::{Engine, find_instance};
use crate::api::{Error, ErrorCode, Message, Publication, Receipt, Signal};
use crate::ops::{HOUR, Route, Runtime};
use crate::state::{Envelope, Ids};
use std::rc::Rc;

impl Engine {
    /// Gives a message to the earliest subscription that it matches, or else to a start event, or else to the inbox.
    pub fn publish(&mut self, message: Message) -> Result<Receipt, Error> {
        self.command(|runtime| {
            let (id, ttl) = (
                message.id.as_deref().map(Rc::from),
                message.ttl.map_or(HOUR, |ttl| ttl.min(Ids::MAX_EXACT) as i64),
            );
            message.variables.check(&runtime.options.limits)?;
            if id.as_ref().is_some_and(|id| runtime.hub.inbox.ids.contains(id)) {
                return Ok(Receipt {
                    outcome: Publication::Duplicate,
                    instance_ids: Vec::new(),
                });
            }
            let until = |now: i64, ttl: i64| now.saturating_add(ttl).min(Ids::MAX_EXACT as i64);
            let message = address(runtime, message, until(runtime.now, ttl))?;
            let receipt = dispatch(runtime, message, ttl > 0)?;
            if let Some(id) = id {
                runtime.remember_id(id, until(runtime.now, ttl.max(HOUR)));
            }
            Ok(receipt)
        })
    }

    /// Gives a signal to every event that waits for it, and to every start event.
    pub fn broadcast(&mut self, signal: Signal) -> Result<Receipt, Error> {
        self.command(|runtime| {
            signal.variables.check(&runtime.options.limits)?;
            Ok(runtime.broadcast(&signal.name.into(), &signal.variables, None))
        })
    }
}

fn address(runtime: &mut Runtime, message: Message, expires: i64) -> Result<Envelope, Error> {
    let Message {
        name,
        key,
        variables,
        instance_id,
        ..
    } = message;
    instance_id.as_ref().map(|id| find_instance(runtime, id)).transpose()?;
    let name = name.into();
    let key = match key {
        Some(key) => Some(key.into()),
        None => runtime.derive_key(&name, &variables).map_err(|fault| Error {
            diagnostics: vec![(*fault).clone()],
            ..Error::new(
                ErrorCode::ExpressionFailed,
                format!("the message's key cannot be derived: {}", fault.message),
            )
        })?,
    };
    Ok(Envelope {
        name,
        key,
        variables,
        address: None,
        instance_id: instance_id.map(Rc::from),
        thrown: false,
        expires,
    })
}

fn dispatch(runtime: &mut Runtime, message: Envelope, may_wait: bool) -> Result<Receipt, Error> {
    let (outcome, instance) = match runtime.route(&message) {
        Some(route @ Route::Wait(_)) => (Publication::Delivered, Some(runtime.send(message, route, None))),
        Some(route) => (Publication::Started, Some(runtime.send(message, route, None))),
        None if !may_wait => (Publication::Unheard, None),
        None if runtime.inbox_is_full() => {
            return Err(Error::limit("inboxMessages", runtime.options.limits.inbox_messages));
        }
        None => {
            runtime.buffer(message);
            (Publication::Buffered, None)
        }
    };
    Ok(Receipt {
        outcome,
        instance_ids: instance
            .iter()
            .map(|&key| runtime.state.instances[key].id.to_string())
            .collect(),
    })
}
