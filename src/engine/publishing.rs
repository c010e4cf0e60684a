use super::{Engine, find_instance};
use crate::api::{Diagnostic, Error, ErrorCode, Message, Publication, Receipt, Signal};
use crate::ops::Runtime;
use crate::ops::throwing::routes::{self, Route};
use crate::ops::throwing::{messages, signals};
use crate::ops::tokens::inbox;
use crate::state::{Envelope, Ids, SeenId};
use std::rc::Rc;

const HOUR: i64 = 3_600_000;

impl Engine {
    /// Gives a message to the earliest subscription that it matches, or else to a start event, or else to the inbox.
    /// Each process of a file for Camunda 8 gets it so, whoever else does.
    pub fn publish(&mut self, message: Message) -> Result<Receipt, Error> {
        self.command(|runtime| {
            let id = message.id.as_deref().map(Rc::from);
            let ttl = message.ttl.map_or(HOUR, |ttl| ttl.min(Ids::MAX_EXACT) as i64);
            runtime.settings.admit(&message.variables)?;
            let message = envelope(runtime, message, ttl)?;
            let seen = id.map(|id| SeenId {
                id,
                until: runtime.state.time_after(ttl.max(HOUR)),
                name: Some(message.name.clone()),
                key: message.key.clone(),
            });
            if seen.as_ref().is_some_and(|seen| runtime.hub.inbox.has_seen(seen)) {
                return Ok(Receipt {
                    outcome: Publication::Duplicate,
                    instance_ids: Vec::new(),
                });
            }
            // A duplicate is no error even if its instance has ended, so this comes second.
            if let Some(instance_id) = &message.instance_id {
                find_instance(&runtime.state, instance_id)?;
            }
            let receipt = dispatch(runtime, message, ttl > 0)?;
            if let Some(seen) = seen {
                inbox::remember_id(runtime, seen);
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
        copy: None,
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
    let routes = routes::find(runtime, &message);
    if routes.is_empty() {
        let outcome = if may_wait {
            buffer(runtime, message)?
        } else {
            Publication::Unheard
        };
        return Ok(Receipt {
            outcome,
            instance_ids: Vec::new(),
        });
    }
    let starts = routes
        .values()
        .filter(|route| matches!(route, Route::Start(..)))
        .count();
    if starts > 0 {
        runtime.settings.memory.admit_new_work()?;
    }
    let outcome = if starts == routes.len() {
        Publication::Started
    } else {
        Publication::Delivered
    };
    let reached = messages::send_to_all(runtime, message, routes, None);
    Ok(Receipt {
        outcome,
        instance_ids: reached.iter().map(|id| id.to_string()).collect(),
    })
}

fn buffer(runtime: &mut Runtime, message: Envelope) -> Result<Publication, Error> {
    if inbox::is_full(runtime) {
        return Err(Error::limit("inboxMessages", runtime.settings.limits.inbox_messages));
    }
    runtime.settings.memory.admit_new_work()?;
    inbox::buffer(runtime, message);
    Ok(Publication::Buffered)
}
