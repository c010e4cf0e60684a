//! What has changed since a store last took the changes. Without a store, nothing is noted.

use super::{InstanceKey, State};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Changes {
    pub are_kept: bool,
    /// Live instances, and whether the store has yet to see them. One that ends before it does is never written.
    pub instances: FxHashMap<InstanceKey, bool>,
    /// Whatever else was added or removed, and instances that are gone.
    pub records: BTreeSet<Record>,
    pub deployments: bool,
}

/// Each by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Instance(u64),
    Message(u64),
    MessageId(u64),
    TimerStart(u64),
}

impl Changes {
    #[inline]
    pub fn touch(&mut self, instance: InstanceKey) {
        if self.are_kept {
            self.instances.entry(instance).or_insert(false);
        }
    }

    pub fn begin(&mut self, instance: InstanceKey) {
        if self.are_kept {
            self.instances.insert(instance, true);
        }
    }

    pub fn end(&mut self, instance: InstanceKey, number: u64) {
        if self.are_kept && self.instances.remove(&instance) != Some(true) {
            self.records.insert(Record::Instance(number));
        }
    }

    pub fn note(&mut self, record: Record) {
        if self.are_kept {
            self.records.insert(record);
        }
    }
}

impl State {
    /// Every record but those of the deployments.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        let instances = self
            .instances
            .values()
            .map(|instance| Record::Instance(instance.number));
        let mail = self
            .mail
            .inbox
            .keys()
            .copied()
            .map(Record::Message)
            .chain(self.mail.ids.keys().copied().map(Record::MessageId));
        instances
            .chain(mail)
            .chain(self.timer_starts.keys().copied().map(Record::TimerStart))
    }
}
