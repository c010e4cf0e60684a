//! Keeps the messages that came before their receiver, and the ids of those that came at all.

use crate::api::{Detail, EventType};
use crate::model::Recipient;
use crate::ops::Runtime;
use crate::outbox::Site;
use crate::state::{CopyFor, Envelope, SeenId};
use std::rc::Rc;

/// So many ids are remembered for each place in the inbox.
const IDS_PER_MESSAGE: usize = 10;

/// Copies do not count, because they give way.
pub fn is_full(runtime: &Runtime) -> bool {
    runtime.state.inbox().len() - runtime.hub.inbox.copies.len() >= runtime.settings.limits.inbox_messages as usize
}

pub fn buffer(runtime: &mut Runtime, message: Envelope) {
    runtime.emit(EventType::MessageBuffered, Site::Engine, |_| describe(&message, None));
    add(runtime, message);
}

/// Keeps a copy of a message for each process that gets its own and could yet await it, but is not among those `served`,
/// which are sorted. `original` is the message's number, if it comes out of the inbox.
pub fn keep_copies(runtime: &mut Runtime, message: &Envelope, original: Option<u64>, served: &[Recipient]) {
    let has_one_receiver = message.copy.is_some() || message.instance_id.is_some() || message.address.is_some();
    if has_one_receiver || message.expires <= runtime.state.now() {
        return;
    }
    for (version, ()) in runtime.hub.starts.copied_to.get(&message.name).to_vec() {
        if served.binary_search(&version.recipient()).is_ok() {
            continue;
        }
        if is_full(runtime) || runtime.settings.memory.admit_new_work().is_err() {
            count_dropped(runtime, message, "full");
            continue;
        }
        let copy = Some(CopyFor {
            process_id: version.id().clone(),
            original,
        });
        add(
            runtime,
            Envelope {
                copy,
                ..message.clone()
            },
        );
    }
}

/// If there is no room, the oldest copy is dropped.
fn add(runtime: &mut Runtime, message: Envelope) {
    if runtime.state.inbox().len() >= runtime.settings.limits.inbox_messages as usize
        && let Some(&oldest) = runtime.hub.inbox.copies.first()
        && let Some(copy) = take(runtime, oldest)
    {
        count_dropped(runtime, &copy, "full");
    }
    let number = runtime.state.next_inbox_number();
    runtime.hub.inbox.add(number, &message);
    runtime.state.add_message(number, message);
}

pub fn take(runtime: &mut Runtime, number: u64) -> Option<Envelope> {
    let message = runtime.state.remove_message(number)?;
    runtime.hub.inbox.remove(number, &message);
    Some(message)
}

pub fn count_dropped(runtime: &mut Runtime, message: &Envelope, reason: &'static str) {
    runtime.state.count_dropped_message();
    runtime.emit(EventType::MessageDropped, Site::Engine, |_| {
        describe(message, Some(reason))
    });
}

pub fn remember_id(runtime: &mut Runtime, seen: SeenId) {
    let number = runtime.state.next_inbox_number();
    runtime.hub.inbox.add_id(number, &seen);
    runtime.state.add_message_id(number, seen);
    let room = (runtime.settings.limits.inbox_messages as usize).saturating_mul(IDS_PER_MESSAGE);
    let remembered = runtime.state.message_ids();
    if remembered.len() > room
        && let Some(&oldest) = remembered.keys().next()
    {
        discard(runtime, oldest);
    }
}

/// This happens as the clock moves and needs no timer, so a buffered message does not keep a host awake.
pub fn expire(runtime: &mut Runtime) {
    while let Some(&(time, number)) = runtime.hub.inbox.expiries.first()
        && time <= runtime.state.now()
    {
        discard(runtime, number);
    }
}

/// A message that waits for one instance expires when that ends.
pub fn discard_addressed_to(runtime: &mut Runtime, instance_id: &Rc<str>) {
    if runtime.state.inbox().is_empty() {
        return;
    }
    let addressed: Vec<_> = runtime.hub.inbox.addressed_to(instance_id).collect();
    for message in addressed {
        discard(runtime, message.number);
    }
}

/// Removes the message or remembered id with this number.
fn discard(runtime: &mut Runtime, number: u64) {
    if let Some(message) = take(runtime, number) {
        // The message of a copy has had a receiver, so it is not lost.
        if message.copy.is_none() {
            count_dropped(runtime, &message, "expired");
        }
    } else if let Some(seen) = runtime.state.remove_message_id(number) {
        runtime.hub.inbox.remove_id(number, &seen);
    }
}

pub fn describe(message: &Envelope, reason: Option<&'static str>) -> Detail {
    Detail::Message {
        name: message.name.to_string(),
        key: message.key.as_deref().map(String::from),
        reason,
    }
}
