//! Plain records of everything that runs. They have no behaviour, and a snapshot is a copy of them.
//!
//! Keys say where a record lies and differ after a restore. Whatever decides an order uses the saved numbers instead.

mod changes;
mod counters;
mod instance;
mod join;
mod mail;
mod roster;
mod schedule;
mod scope;
mod track;
mod wait;

pub use changes::{Changes, Record};
pub use counters::{Counters, Ids, next};
pub use instance::{Chain, Instance};
pub use join::{Join, Witness};
pub use mail::{Envelope, Mail};
pub use roster::Roster;
pub use scope::{Completion, Iterations, Role, Scope};
pub use track::{Memory, Phase, Track};
pub use wait::{Awaited, Owner, Resume, Subscription, Timer, Wait};

use crate::api::Variables;
use crate::model::{Node, NodeIx, Version};
use crate::order::sorted_by;
use rustc_hash::FxHashMap;
use slotmap::{SlotMap, new_key_type};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

new_key_type! {
    pub struct InstanceKey;
    pub struct ScopeKey;
    pub struct TrackKey;
    pub struct WaitKey;
}

#[derive(Default)]
pub struct State {
    /// Boxed, because a table doubles as it grows and a WebAssembly memory never shrinks. Tracks come and go too fast.
    pub instances: SlotMap<InstanceKey, Box<Instance>>,
    pub scopes: SlotMap<ScopeKey, Box<Scope>>,
    pub tracks: SlotMap<TrackKey, Track>,
    pub waits: SlotMap<WaitKey, Box<Wait>>,
    pub instance_ids: FxHashMap<Rc<str>, InstanceKey>,
    pub wait_numbers: FxHashMap<u64, WaitKey>,
    /// The instances that have ready tracks, in the order of their turns.
    pub rotation: VecDeque<InstanceKey>,
    pub counters: Counters,
    pub changes: Changes,
    pub mail: Mail,
    /// By a number that orders them among the waits.
    pub timer_starts: BTreeMap<u64, TimerStart>,
}

/// The timer of a start event of a latest version.
pub struct TimerStart {
    pub version: Rc<Version>,
    pub node: NodeIx,
    pub trigger: usize,
    pub timer: Timer,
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
        let locals = self.ancestry(from).map(|track| &self.tracks[track]).flat_map(|track| {
            [&track.locals]
                .into_iter()
                .chain(track.memory.as_ref().map(|memory| &memory.recalled))
        });
        locals.chain([&self.instances[self.instance_of(from)].variables])
    }

    pub fn node_of(&self, track: TrackKey) -> &Node {
        let track = &self.tracks[track];
        &self.instances[track.instance].version.nodes[track.node]
    }

    /// The ordinal of the nearest iteration around `from`.
    pub fn iteration_of(&self, from: Owner) -> Option<u32> {
        self.ancestry(from).find_map(|track| self.tracks[track].ordinal)
    }

    /// The sub-process that a scope is an activation of.
    pub fn container_of(&self, scope: ScopeKey) -> Option<NodeIx> {
        self.scopes[scope].owner.map(|owner| self.tracks[owner].node)
    }

    /// Every scope of an instance, each before those within it.
    pub fn scopes_of(&self, instance: InstanceKey) -> Vec<ScopeKey> {
        let mut scopes = vec![self.instances[instance].root];
        let mut visited = 0;
        while let Some(&scope) = scopes.get(visited) {
            scopes.extend(
                self.scopes[scope]
                    .tracks
                    .values()
                    .filter_map(|track| self.tracks[track].inner),
            );
            visited += 1;
        }
        scopes
    }

    /// Every wait of an instance, oldest first.
    pub fn waits_in(&self, instance: InstanceKey) -> Vec<WaitKey> {
        let mut waits = Vec::new();
        for scope in self.scopes_of(instance).into_iter().map(|scope| &self.scopes[scope]) {
            waits.extend(scope.waits.values());
            waits.extend(
                scope
                    .tracks
                    .values()
                    .flat_map(|track| self.tracks[track].waits.values()),
            );
        }
        sorted_by(waits, |&wait| self.waits[wait].number)
    }

    /// Every wait of the engine, oldest first.
    pub fn all_waits(&self) -> Vec<WaitKey> {
        sorted_by(self.waits.keys(), |&wait| self.waits[wait].number)
    }

    pub fn add_track(&mut self, track: Track) -> TrackKey {
        let (instance, scope, number) = (track.instance, track.scope, track.number);
        let key = self.tracks.insert(track);
        self.scopes[scope].tracks.insert(number, key);
        self.instances[instance].tracks += 1;
        self.changes.touch(instance);
        key
    }

    /// Gives a track its inner scope. From then on it only waits for the tokens in there.
    pub fn add_scope(&mut self, owner: TrackKey, role: Role) -> ScopeKey {
        let instance = self.tracks[owner].instance;
        let key = self.scopes.insert(Scope::new(instance, Some(owner), role).into());
        self.tracks[owner].inner = Some(key);
        self.instances[instance].passive_tracks += 1;
        key
    }

    /// Removes a track's inner scope, which must be empty.
    pub fn remove_scope(&mut self, owner: TrackKey) -> Option<Scope> {
        let scope = self.scopes.remove(self.tracks[owner].inner.take()?)?;
        self.instances[scope.instance].passive_tracks -= 1;
        Some(*scope)
    }

    pub fn add_wait(&mut self, wait: Wait) -> WaitKey {
        let (owner, number) = (wait.owner, wait.number);
        let key = self.waits.insert(wait.into());
        self.waits_of_mut(owner).insert(number, key);
        self.wait_numbers.insert(number, key);
        self.changes.touch(self.instance_of(owner));
        key
    }
}
