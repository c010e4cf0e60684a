//! Keeps messages that came before their receiver, and the ids of those that came at all.

use super::messages::{describe, fits_within};
use super::{Route, Runtime};
use crate::api::EventType;
use crate::hub::Topic;
use crate::model::Trigger;
use crate::state::{Awaited, Chain, Envelope, Record, WaitKey, next};
use std::rc::Rc;

/// How long a message waits by default, and the least time for which its id is remembered.
pub const HOUR: i64 = 3_600_000;

/// So many ids are remembered for each place in the inbox.
const IDS_PER_MESSAGE: usize = 10;

impl Runtime {
    pub fn inbox_is_full(&self) -> bool {
        self.state.mail.inbox.len() >= self.options.limits.inbox_messages as usize
    }

    pub fn buffer(&mut self, message: Envelope) {
        self.emit_globally(EventType::MessageBuffered, || describe(&message, None));
        let number = next(&mut self.state.counters.messages);
        self.hub.inbox.add(number, &message);
        self.state.mail.inbox.insert(number, message);
        self.state.changes.note(Record::Message(number));
    }

    fn take_message(&mut self, number: u64) -> Option<Envelope> {
        let message = self.state.mail.inbox.remove(&number)?;
        self.hub.inbox.remove(number, &message);
        self.state.changes.note(Record::Message(number));
        Some(message)
    }

    pub fn count_dropped(&mut self, message: &Envelope, reason: &'static str) {
        next(&mut self.state.counters.dropped_messages);
        self.emit_globally(EventType::MessageDropped, || describe(message, Some(reason)));
    }

    pub fn remember_id(&mut self, id: Rc<str>, until: i64) {
        let number = next(&mut self.state.counters.messages);
        self.hub.inbox.add_id(number, &id, until);
        self.state.mail.ids.insert(number, (id, until));
        self.state.changes.note(Record::MessageId(number));
        let room = (self.options.limits.inbox_messages as usize).saturating_mul(IDS_PER_MESSAGE);
        if let Some(&oldest) = self
            .state
            .mail
            .ids
            .keys()
            .next()
            .filter(|_| self.state.mail.ids.len() > room)
        {
            self.discard(oldest);
        }
    }

    /// Removes the message or remembered id with this number.
    fn discard(&mut self, number: u64) {
        if let Some(message) = self.take_message(number) {
            self.count_dropped(&message, "expired");
        } else if let Some((id, until)) = self.state.mail.ids.remove(&number) {
            self.hub.inbox.expiries.remove(&(until, number));
            self.hub.inbox.ids.remove(&id);
            self.state.changes.note(Record::MessageId(number));
        }
    }

    /// It happens as the clock moves and needs no timer, so a buffered message does not keep a host awake.
    pub fn expire_mail(&mut self) {
        while let Some(&(_, number)) = self.hub.inbox.expiries.first().filter(|(time, _)| *time <= self.now) {
            self.discard(number);
        }
    }

    /// What waits for an instance expires with it.
    pub fn drop_mail_for(&mut self, instance_id: &Rc<str>) {
        if !self.state.mail.inbox.is_empty() {
            let numbers: Vec<_> = self.hub.inbox.addressed_to(instance_id).collect();
            numbers.into_iter().for_each(|number| self.discard(number));
        }
    }

    /// Serves the new subscriptions, oldest message first.
    pub fn check_inbox(&mut self) {
        let waits = std::mem::take(&mut self.agenda.subscriptions);
        let oldest = |runtime: &Self| {
            let found = waits
                .iter()
                .filter_map(|&wait| Some((runtime.buffered_for(wait)?, wait)));
            found.min_by_key(|(number, _)| *number)
        };
        while let Some((number, wait)) = oldest(self) {
            let Some(message) = self.take_message(number) else {
                return;
            };
            self.deliver(wait, message);
        }
    }

    fn buffered_for(&self, key: WaitKey) -> Option<u64> {
        let wait = self.state.waits.get(key)?;
        let Awaited::Message(subscription) = &wait.awaited else {
            return None;
        };
        let instance = &self.state.instances[self.state.instance_of(wait.owner)];
        let fits = |number: &u64| {
            self.state
                .mail
                .inbox
                .get(number)
                .is_some_and(|message| fits_within(subscription, message))
        };
        let addressed = self.hub.inbox.addressed_to(&instance.id).find(fits);
        addressed
            .into_iter()
            .chain(
                self.hub
                    .inbox
                    .find(subscription, instance.version.nodes[wait.node].address.as_ref()),
            )
            .min()
    }

    /// Starts the process with the oldest message that had to wait for this key.
    pub fn use_freed_key(&mut self, process_id: &str, key: &Rc<str>, chain: Rc<Chain>) {
        let Some(version) = self.registry.get(process_id, None).cloned() else {
            return;
        };
        let found = super::starts::start_points(&version).filter_map(|(point, trigger)| {
            let Trigger::Message(message) = trigger else {
                return None;
            };
            let topics = Topic::all(
                &version.programs[message.name].text,
                version.nodes[point.node].address.as_ref(),
            );
            Some((
                topics
                    .filter_map(|topic| self.hub.inbox.with_key(topic, key.clone()))
                    .min()?,
                point,
            ))
        });
        if let Some((number, point)) = found.min_by_key(|(number, _)| *number)
            && !self.hub.starts.held_keys.contains(&(version.id().clone(), key.clone()))
            && let Some(message) = self.take_message(number)
        {
            let cause = message.thrown.then_some(chain);
            self.send(message, Route::Start(version, point), cause);
        }
    }
}
