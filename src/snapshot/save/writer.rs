//! Turns the state's changes into a store's records, and remembers what it needs to know of what the store holds.

use super::documents::WrittenDocuments;
use super::instance::{Saver, variable_groups};
use super::values::{Destination, Values};
use super::{Sink, save_timer_start, to_text};
use crate::model::Registry;
use crate::order::sorted_by;
use crate::snapshot::format::{EngineRecord, FORMAT};
use crate::snapshot::keys::{ENGINE, Key};
use crate::snapshot::shared::SharedRecords;
use crate::state::{Changes, Counters, Instance, InstanceKey, Record, State, TrackKey};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// An instance with more tracks than this, or more bytes of small variables, is kept in several records from then on.
const TRACKS_IN_ONE_RECORD: u32 = 16;
const VARIABLE_BYTES_IN_ONE_RECORD: usize = 8192;

#[derive(Default)]
pub struct Writer {
    pub(in crate::snapshot) engine: Option<EngineRecord>,
    pub(in crate::snapshot) documents: WrittenDocuments,
    pub(in crate::snapshot) shared: SharedRecords,
    /// By their numbers.
    pub(in crate::snapshot) large_instances: FxHashMap<u64, LargeInstance>,
    /// The records that were not loaded, and stay as they are.
    pub(in crate::snapshot) set_aside: Vec<String>,
    /// The records that the next write deletes, unless it writes them anew.
    pub(in crate::snapshot) stale: BTreeSet<String>,
}

/// A large instance as it was last written.
#[derive(Clone, Copy)]
pub struct LargeInstance {
    tracks_made: u64,
    variable_groups: usize,
}

impl LargeInstance {
    pub fn of(instance: &Instance) -> Self {
        Self {
            tracks_made: instance.tracks_made,
            variable_groups: variable_groups(instance),
        }
    }
}

impl Writer {
    /// Gives `sink` each record that has changed, once. Unless `time_counts`, a new time alone is no change.
    pub fn write_changes(&mut self, state: &mut State, registry: &Registry, time_counts: bool, sink: &mut Sink<'_>) {
        let mut stale = std::mem::take(&mut self.stale);
        let mut has_written = !stale.is_empty();
        let mut write = |key: &str, text: Option<&str>| {
            has_written = true;
            stale.remove(key);
            sink(key, text);
        };
        let changes = state.take_changes();
        for key in self.ended_keys(&changes) {
            self.delete(key, &mut write);
        }
        self.documents.write(registry, &changes.documents, &mut write);
        self.write_instances(state, &changes, &mut write);
        for &record in &changes.records {
            self.write_single(state, record, &mut write);
        }
        for key in self.shared.delete_unused() {
            write(&key.to_string(), None);
        }
        for key in stale {
            sink(&key, None);
        }
        self.write_engine(state, time_counts, has_written, sink);
    }

    /// Has the next write replace all that the store holds of `old` with `new`.
    pub fn replace(&mut self, old: &mut State, new: &mut State, registry: &Registry) {
        let pending = old.take_changes();
        let mut keys = self.ended_keys(&pending);
        for (key, instance) in old.instances() {
            keys.extend(self.forget_instance(instance.number));
            if instance.is_large {
                let numbers = tracks_of(old, key).into_iter().map(|track| old.track(track).number);
                keys.extend(numbers.map(|number| Key::Track(instance.number, number)));
            }
        }
        old.mark_everything();
        for record in old.take_changes().records.into_iter().chain(pending.records) {
            keys.extend(single_key(record));
        }
        keys.extend(self.shared.delete_all());
        self.stale.extend(keys.iter().map(Key::to_string));
        self.stale.extend(self.set_aside.drain(..));

        new.mark_everything();
        for document in self.documents.documents().chain(registry.documents()) {
            new.mark_document(document);
        }
    }

    /// The records of the tracks and instances that have ended.
    fn ended_keys(&mut self, changes: &Changes) -> Vec<Key> {
        let mut keys = Vec::new();
        for &record in &changes.records {
            if let Record::EndedTrack { instance, track } = record
                && self
                    .large_instances
                    .get(&instance)
                    .is_some_and(|written| track <= written.tracks_made)
            {
                keys.push(Key::Track(instance, track));
            }
        }
        for &record in &changes.records {
            if let Record::EndedInstance(number) = record {
                keys.extend(self.forget_instance(number));
            }
        }
        keys
    }

    /// Gives the keys of an instance's records, but for those of its tracks.
    fn forget_instance(&mut self, number: u64) -> impl Iterator<Item = Key> + use<> {
        let groups = self
            .large_instances
            .remove(&number)
            .map_or(0, |written| written.variable_groups);
        (0..groups as u64)
            .map(move |group| Key::Variables(number, group))
            .chain([Key::Instance(number)])
    }

    fn delete(&mut self, key: Key, sink: &mut Sink<'_>) {
        sink(&key.to_string(), None);
        self.shared.set_references(key, Vec::new());
    }

    fn write_instances(&mut self, state: &mut State, changes: &Changes, sink: &mut Sink<'_>) {
        let mut tracks = Vec::from_iter(changes.tracks.iter().copied());
        let mut variables = Vec::from_iter(changes.variables.iter().copied());
        for key in sorted_by(changes.instances.iter().copied(), |&key| state.instance(key).number) {
            if has_outgrown_one_record(state.instance(key)) {
                state.treat_as_large(key);
                tracks.extend(tracks_of(state, key));
                variables.extend((0..variable_groups(state.instance(key))).map(|group| (key, group)));
            }
            let instance = state.instance(key);
            if instance.is_large {
                let before = self
                    .large_instances
                    .insert(instance.number, LargeInstance::of(instance));
                // A script can remove variables.
                for group in variable_groups(instance)..before.map_or(0, |written| written.variable_groups) {
                    self.delete(Key::Variables(instance.number, group as u64), sink);
                }
            }
            Saver::new(state, key, Destination::Store(&mut self.shared, sink)).write_instance();
        }
        for track in tracks {
            Saver::new(
                state,
                state.track(track).instance,
                Destination::Store(&mut self.shared, sink),
            )
            .write_track(track);
        }
        for (key, group) in variables {
            if state
                .live_instance(key)
                .is_some_and(|instance| group < variable_groups(instance))
            {
                Saver::new(state, key, Destination::Store(&mut self.shared, sink)).write_variables(group);
            }
        }
    }

    /// Writes or deletes a record that belongs to no instance.
    fn write_single(&mut self, state: &State, record: Record, sink: &mut Sink<'_>) {
        let Some(key) = single_key(record) else { return };
        let mut values = Values::to(Destination::Store(&mut self.shared, sink));
        match key {
            Key::Message(number) if let Some(message) = state.inbox().get(&number) => {
                let variables = values.frame(&message.variables);
                values.write(key, &message.with_variables(variables));
            }
            Key::MessageId(number) if let Some(remembered) = state.message_ids().get(&number) => {
                values.write(key, remembered)
            }
            Key::TimerStart(number) if let Some(start) = state.timer_starts().get(&number) => {
                values.write(key, &save_timer_start(number, start));
            }
            _ => self.delete(key, sink),
        }
    }

    /// It goes with every other change, so a store that holds any record of this format says so.
    fn write_engine(&mut self, state: &State, time_counts: bool, has_written: bool, sink: &mut Sink<'_>) {
        let record = EngineRecord {
            format: FORMAT,
            now: state.now(),
            seed: state.ids().seed(),
            counters: *state.counters(),
        };
        let before = self.engine.unwrap_or(EngineRecord {
            seed: None,
            counters: Counters::default(),
            ..record
        });
        let has_changed = (record.seed, record.counters) != (before.seed, before.counters)
            || (time_counts && record.now != before.now);
        if has_changed || (has_written && self.engine != Some(record)) {
            sink(ENGINE, Some(&to_text(&record)));
            self.engine = Some(record);
        }
    }
}

fn has_outgrown_one_record(instance: &Instance) -> bool {
    !instance.is_large
        && (instance.tracks > TRACKS_IN_ONE_RECORD || instance.variables.copied_bytes() > VARIABLE_BYTES_IN_ONE_RECORD)
}

fn tracks_of(state: &State, instance: InstanceKey) -> Vec<TrackKey> {
    state
        .scopes_of(instance)
        .into_iter()
        .flat_map(|scope| state.scope(scope).tracks.values())
        .collect()
}

fn single_key(record: Record) -> Option<Key> {
    match record {
        Record::Message(number) => Some(Key::Message(number)),
        Record::MessageId(number) => Some(Key::MessageId(number)),
        Record::TimerStart(number) => Some(Key::TimerStart(number)),
        Record::EndedInstance(_) | Record::EndedTrack { .. } => None,
    }
}
