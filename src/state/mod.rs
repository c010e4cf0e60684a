//! Plain records of everything that runs. They have no behaviour, and a snapshot is a copy of them.
//!
//! Keys say where a record lies and differ after a restore. Whatever decides an order uses the saved numbers instead.

mod counters;
mod instance;
mod join;
mod roster;
mod schedule;
mod scope;
mod track;
mod wait;

pub use counters::{Counters, Ids, next};
pub use instance::{Chain, Instance};
pub use join::{Join, Witness};
pub use roster::Roster;
pub use scope::Scope;
pub use track::{Phase, Track};
pub use wait::{Awaited, Owner, Resume, Subscription, Wait};

use crate::api::Variables;
use rustc_hash::FxHashMap;
use slotmap::{SlotMap, new_key_type};
use std::{collections::VecDeque, rc::Rc};

new_key_type! {
    pub struct InstanceKey;
    pub struct ScopeKey;
    pub struct TrackKey;
    pub struct WaitKey;
}

#[derive(Default)]
pub struct State {
    pub instances: SlotMap<InstanceKey, Instance>,
    pub scopes: SlotMap<ScopeKey, Scope>,
    pub tracks: SlotMap<TrackKey, Track>,
    pub waits: SlotMap<WaitKey, Wait>,
    pub instance_ids: FxHashMap<Rc<str>, InstanceKey>,
    pub wait_numbers: FxHashMap<u64, WaitKey>,
    /// The instances that have ready tracks, in the order of their turns.
    pub rotation: VecDeque<InstanceKey>,
    pub counters: Counters,
}

impl State {
    pub fn instance_of(&self, owner: Owner) -> InstanceKey {
        match owner {
            Owner::Track(track) => self.tracks[track].instance,
            Owner::Scope(scope) => self.scopes[scope].instance,
        }
    }

    pub fn waits_of(&self, owner: Owner) -> &Roster<u64, WaitKey> {
        match owner {
            Owner::Track(track) => &self.tracks[track].waits,
            Owner::Scope(scope) => &self.scopes[scope].waits,
        }
    }

    pub fn waits_of_mut(&mut self, owner: Owner) -> &mut Roster<u64, WaitKey> {
        match owner {
            Owner::Track(track) => &mut self.tracks[track].waits,
            Owner::Scope(scope) => &mut self.scopes[scope].waits,
        }
    }

    /// The track itself, if `from` is one, and then the tracks of the activities around it, innermost first.
    pub fn ancestry(&self, from: Owner) -> impl Iterator<Item = TrackKey> {
        let first = match from {
            Owner::Track(track) => Some(track),
            Owner::Scope(scope) => self.scopes[scope].owner,
        };
        std::iter::successors(first, |&track| self.scopes[self.tracks[track].scope].owner)
    }

    /// The sets of variables that `from` can read, nearest first.
    pub fn frames(&self, from: Owner) -> impl Iterator<Item = &Variables> {
        let locals = self.ancestry(from).map(|track| &self.tracks[track].locals);
        locals.chain([&self.instances[self.instance_of(from)].variables])
    }

    /// Every scope of an instance, each before those within it.
    pub fn scopes_of(&self, instance: InstanceKey) -> Vec<ScopeKey> {
        let mut scopes = vec![self.instances[instance].root];
        let mut visited = 0;
        while let Some(&scope) = scopes.get(visited) {
            scopes.extend(self.scopes[scope].tracks.values().filter_map(|track| self.tracks[track].inner));
            visited += 1;
        }
        scopes
    }

    /// Every wait of an instance, oldest first.
    pub fn waits_in(&self, instance: InstanceKey) -> Vec<WaitKey> {
        let mut waits = Vec::new();
        for scope in self.scopes_of(instance).into_iter().map(|scope| &self.scopes[scope]) {
            waits.extend(scope.waits.values());
            waits.extend(scope.tracks.values().flat_map(|track| self.tracks[track].waits.values()));
        }
        waits.sort_unstable_by_key(|&wait| self.waits[wait].number);
        waits
    }

    pub fn add_track(&mut self, track: Track) -> TrackKey {
        let (instance, scope, number) = (track.instance, track.scope, track.number);
        let key = self.tracks.insert(track);
        self.scopes[scope].tracks.insert(number, key);
        self.instances[instance].tracks += 1;
        key
    }

    pub fn add_wait(&mut self, wait: Wait) -> WaitKey {
        let (owner, number) = (wait.owner, wait.number);
        let key = self.waits.insert(wait);
        self.waits_of_mut(owner).insert(number, key);
        self.wait_numbers.insert(number, key);
        key
    }
}
