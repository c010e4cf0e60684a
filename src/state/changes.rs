//! Marks what has changed since a store last took the changes. All writes to records pass through here.

use super::{Instance, InstanceKey, Owner, Scope, ScopeKey, State, Track, TrackKey};
use crate::model::Document;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A store keeps the process variables of a large instance in groups of so many, in the order of their first writes.
pub const VARIABLES_PER_RECORD: usize = 16;

#[derive(Clone, Default)]
pub struct Changes {
    /// The live instances in which anything has changed.
    pub instances: FxHashSet<InstanceKey>,
    /// The groups of process variables that have changed in large instances, which may have ended since.
    pub variables: FxHashSet<(InstanceKey, usize)>,
    /// The live tracks that have changed in large instances. A track stands for its waits and its inner scope too.
    pub tracks: FxHashSet<TrackKey>,
    /// Whatever else was added or removed.
    pub records: BTreeSet<Record>,
    /// The documents from which something was deployed or undeployed.
    pub documents: Vec<Rc<Document>>,
    /// Instances with a higher number began after the last write. One that ends before the next is never written.
    pub last_instance: u64,
}

/// Each is named by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    EndedInstance(u64),
    EndedTrack { instance: u64, track: u64 },
    Message(u64),
    MessageId(u64),
    TimerStart(u64),
}

impl State {
    pub fn keeps_changes(&self) -> bool {
        self.changes.is_some()
    }

    /// Gives the changes so far, and from now on keeps the next ones.
    pub fn take_changes(&mut self) -> Changes {
        let fresh = Changes {
            last_instance: self.counters.instances,
            ..Changes::default()
        };
        std::mem::replace(self.changes.get_or_insert_default(), fresh)
    }

    pub fn stop_keeping_changes(&mut self) {
        self.changes = None;
    }

    /// From now on it keeps changes, and counts all that it holds as new.
    pub fn mark_everything(&mut self) {
        let mut changes = Changes {
            instances: self.instances.keys().collect(),
            ..Changes::default()
        };
        changes
            .records
            .extend(self.inbox.keys().map(|&number| Record::Message(number)));
        changes
            .records
            .extend(self.message_ids.keys().map(|&number| Record::MessageId(number)));
        changes
            .records
            .extend(self.timer_starts.keys().map(|&number| Record::TimerStart(number)));
        self.changes = Some(changes.into());
    }

    /// From now on, the changes say which tracks and variables of the instance they concern.
    pub fn treat_as_large(&mut self, key: InstanceKey) {
        self.instances[key].is_large = true;
    }

    pub fn mark_document(&mut self, document: &Rc<Document>) {
        if let Some(changes) = &mut self.changes
            && !changes.documents.last().is_some_and(|last| Rc::ptr_eq(last, document))
        {
            changes.documents.push(document.clone());
        }
    }

    pub(super) fn mark_record(&mut self, record: Record) {
        if let Some(changes) = &mut self.changes {
            changes.records.insert(record);
        }
    }

    #[inline(always)]
    pub(super) fn mark_instance(&mut self, key: InstanceKey) {
        if self.changes.is_some() || cfg!(debug_assertions) {
            self.note_changed_instance(key);
        }
    }

    #[inline(never)]
    fn note_changed_instance(&mut self, key: InstanceKey) {
        if let Some(changes) = &mut self.changes {
            changes.instances.insert(key);
        }
        if cfg!(debug_assertions) && self.unchecked.last() != Some(&key) {
            self.unchecked.push(key);
        }
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, owner: Owner) {
        if self.changes.is_some() || cfg!(debug_assertions) {
            self.mark_owner(owner);
        }
    }

    #[inline(never)]
    fn mark_owner(&mut self, owner: Owner) {
        let instance = self.instance_of(owner);
        self.mark_instance(instance);
        let nearest_track = self.ancestry(owner).next();
        if self.instances[instance].is_large
            && let (Some(changes), Some(track)) = (&mut self.changes, nearest_track)
        {
            changes.tracks.insert(track);
        }
    }

    pub(super) fn mark_variable(&mut self, key: InstanceKey, name: &str) {
        let instance = &self.instances[key];
        if instance.is_large
            && let Some(changes) = &mut self.changes
            && let Some(position) = instance.variables.position(name)
        {
            changes.variables.insert((key, position / VARIABLES_PER_RECORD));
        }
    }

    pub(super) fn mark_ended_track(&mut self, key: TrackKey, track: &Track) {
        self.mark_instance(track.instance);
        let Some(changes) = &mut self.changes else { return };
        let instance = &self.instances[track.instance];
        if instance.is_large {
            changes.tracks.remove(&key);
            changes.records.insert(Record::EndedTrack {
                instance: instance.number,
                track: track.number,
            });
        }
    }

    pub(super) fn mark_ended_instance(&mut self, key: InstanceKey, number: u64) {
        let Some(changes) = &mut self.changes else { return };
        changes.instances.remove(&key);
        if number <= changes.last_instance {
            changes.records.insert(Record::EndedInstance(number));
        }
    }

    #[inline(always)]
    pub(super) fn instance_mut(&mut self, key: InstanceKey) -> &mut Instance {
        self.mark_instance(key);
        &mut self.instances[key]
    }

    #[inline]
    pub(super) fn scope_mut(&mut self, key: ScopeKey) -> &mut Scope {
        self.mark(Owner::Scope(key));
        &mut self.scopes[key]
    }

    #[inline(always)]
    pub(super) fn track_mut(&mut self, key: TrackKey) -> &mut Track {
        self.mark(Owner::Track(key));
        &mut self.tracks[key]
    }
}
