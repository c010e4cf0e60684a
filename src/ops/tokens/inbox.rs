//! Keeps the messages that came before their receiver, and the ids of those that came at all.

use crate::api::{Detail, EventType};
use crate::ops::Runtime;
use crate::outbox::Site;
use crate::state::Envelope;
use std::rc::Rc;

/// So many ids are remembered for each place in the inbox.
const IDS_PER_MESSAGE: usize = 10;

pub fn is_full(runtime: &Runtime) -> bool {
    runtime.state.inbox().len() >= runtime.settings.limits.inbox_messages as usize
}

pub fn buffer(runtime: &mut Runtime, message: Envelope) {
    runtime.emit(EventType::MessageBuffered, Site::Engine, |_| describe(&message, None));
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

pub fn remember_id(runtime: &mut Runtime, id: Rc<str>, until: i64) {
    let number = runtime.state.next_inbox_number();
    runtime.hub.inbox.add_id(number, &id, until);
    runtime.state.add_message_id(number, id, until);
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
    let numbers: Vec<_> = runtime.hub.inbox.addressed_to(instance_id).collect();
    for number in numbers {
        discard(runtime, number);
    }
}

/// Removes the message or remembered id with this number.
fn discard(runtime: &mut Runtime, number: u64) {
    if let Some(message) = take(runtime, number) {
        count_dropped(runtime, &message, "expired");
    } else if let Some((id, until)) = runtime.state.remove_message_id(number) {
        runtime.hub.inbox.expiries.remove(&(until, number));
        runtime.hub.inbox.ids.remove(&id);
    }
}

pub fn describe(message: &Envelope, reason: Option<&'static str>) -> Detail {
    Detail::Message {
        name: message.name.to_string(),
        key: message.key.as_deref().map(String::from),
        reason,
    }
}
