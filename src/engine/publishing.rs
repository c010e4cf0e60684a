use super::{Engine, find_instance};
use crate::api::{Diagnostic, Error, ErrorCode, Message, Publication, Receipt, Signal};
use crate::ops::Runtime;
use crate::ops::throwing::messages::{self, Route};
use crate::ops::throwing::signals;
use crate::ops::tokens::inbox;
use crate::state::{Envelope, Ids};
use std::rc::Rc;

const HOUR: i64 = 3_600_000;

impl Engine {
    /// Gives a message to the earliest subscription that it matches, or else to a start event, or else to the inbox.
    pub fn publish(&mut self, message: Message) -> Result<Receipt, Error> {
        self.command(|runtime| {
            let id = message.id.as_deref().map(Rc::from);
            let ttl = message.ttl.map_or(HOUR, |ttl| ttl.min(Ids::MAX_EXACT) as i64);
            runtime.settings.admit(&message.variables)?;
            if id.as_ref().is_some_and(|id| runtime.hub.inbox.ids.contains(id)) {
                return Ok(Receipt {
                    outcome: Publication::Duplicate,
                    instance_ids: Vec::new(),
                });
            }
            let message = envelope(runtime, message, ttl)?;
            let receipt = dispatch(runtime, message, ttl > 0)?;
            if let Some(id) = id {
                inbox::remember_id(runtime, id, runtime.state.time_after(ttl.max(HOUR)));
            }
            Ok(receipt)
        })
    }

    /// Gives a signal to every event that waits for it, and to every start event.
    pub fn broadcast(&mut self, signal: Signal) -> Result<Receipt, Error> {
        self.command(|runtime| {
            let name = signal.name.into();
            runtime.settings.admit(&signal.variables)?;
            if !runtime.hub.starts.signals.get(&name).is_empty() {
                runtime.settings.memory.admit_new_work()?;
            }
            Ok(signals::broadcast(runtime, &name, &signal.variables, None))
        })
    }
}

fn envelope(runtime: &mut Runtime, message: Message, ttl: i64) -> Result<Envelope, Error> {
    let Message {
        name,
        key,
        variables,
        instance_id,
        ..
    } = message;
    if let Some(id) = &instance_id {
        find_instance(&runtime.state, id)?;
    }
    let name = name.into();
    let key = match key {
        Some(key) => Some(key.into()),
        None => messages::derive_key(runtime, &name, &variables).map_err(|fault| key_not_derived(*fault))?,
    };
    let (instance_id, expires) = (instance_id.map(Rc::from), runtime.state.time_after(ttl));
    Ok(Envelope {
        name,
        key,
        variables,
        address: None,
        instance_id,
        thrown: false,
        expires,
    })
}

fn key_not_derived(fault: Diagnostic) -> Error {
    let message = format!("the message's key cannot be derived: {}", fault.message);
    Error {
        details: fault.details.clone(),
        diagnostics: vec![fault],
        ..Error::new(ErrorCode::ExpressionFailed, message)
    }
}

fn dispatch(runtime: &mut Runtime, message: Envelope, may_wait: bool) -> Result<Receipt, Error> {
    let (outcome, instance) = match messages::route(runtime, &message) {
        Some(route @ Route::Wait(_)) => (
            Publication::Delivered,
            Some(messages::send(runtime, message, route, None)),
        ),
        Some(route) => {
            runtime.settings.memory.admit_new_work()?;
            (
                Publication::Started,
                Some(messages::send(runtime, message, route, None)),
            )
        }
        None if !may_wait => (Publication::Unheard, None),
        None if inbox::is_full(runtime) => {
            return Err(Error::limit("inboxMessages", runtime.settings.limits.inbox_messages));
        }
        None => {
            runtime.settings.memory.admit_new_work()?;
            inbox::buffer(runtime, message);
            (Publication::Buffered, None)
        }
    };
    let instance_ids = instance
        .iter()
        .map(|&key| runtime.state.instance(key).id.to_string())
        .collect();
    Ok(Receipt { outcome, instance_ids })
}
