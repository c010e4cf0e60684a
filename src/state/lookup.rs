//! Reads the records, and the ways between them.

use super::{Instance, InstanceKey, Owner, Roster, Scope, ScopeKey, State, Track, TrackKey, Wait, WaitKey};
use crate::model::{Node, NodeIx, Version};
use crate::order::sorted_by;
use std::rc::Rc;

impl State {
    #[inline(always)]
    pub fn instance(&self, key: InstanceKey) -> &Instance {
        &self.instances[key]
    }

    #[inline(always)]
    pub fn scope(&self, key: ScopeKey) -> &Scope {
        &self.scopes[key]
    }

    #[inline(always)]
    pub fn track(&self, key: TrackKey) -> &Track {
        &self.tracks[key]
    }

    #[inline]
    pub fn wait(&self, key: WaitKey) -> &Wait {
        &self.waits[key]
    }

    /// The instance, unless it has ended. The next three do the same for the other records.
    pub fn live_instance(&self, key: InstanceKey) -> Option<&Instance> {
        self.instances.get(key).map(Box::as_ref)
    }

    pub fn live_scope(&self, key: ScopeKey) -> Option<&Scope> {
        self.scopes.get(key).map(Box::as_ref)
    }

    pub fn live_track(&self, key: TrackKey) -> Option<&Track> {
        self.tracks.get(key).map(Box::as_ref)
    }

    pub fn live_wait(&self, key: WaitKey) -> Option<&Wait> {
        self.waits.get(key).map(Box::as_ref)
    }

    pub fn find_instance(&self, id: &str) -> Option<InstanceKey> {
        self.instance_ids.get(id).copied()
    }

    pub fn find_wait(&self, number: u64) -> Option<WaitKey> {
        self.wait_numbers.get(&number).copied()
    }

    pub fn wait_with_id(&self, id: &str) -> Option<WaitKey> {
        self.find_wait(self.ids.wait_number(id)?)
    }

    /// In no particular order.
    pub fn instances(&self) -> impl Iterator<Item = (InstanceKey, &Instance)> {
        self.instances.iter().map(|(key, instance)| (key, &**instance))
    }

    pub fn instances_by_age(&self) -> Vec<InstanceKey> {
        sorted_by(self.instances.keys(), |&key| self.instances[key].number)
    }

    /// How many instances, tracks and waits there are.
    pub fn sizes(&self) -> (usize, usize, usize) {
        (self.instances.len(), self.tracks.len(), self.waits.len())
    }

    #[inline(always)]
    pub fn instance_of(&self, owner: Owner) -> InstanceKey {
        match owner {
            Owner::Track(track) => self.tracks[track].instance,
            Owner::Scope(scope) => self.scopes[scope].instance,
        }
    }

    /// The process that a track or scope runs on.
    #[inline(always)]
    pub fn version_of(&self, owner: Owner) -> &Rc<Version> {
        &self.instances[self.instance_of(owner)].version
    }

    pub fn root_of(&self, instance: InstanceKey) -> Owner {
        Owner::Scope(self.instances[instance].root)
    }

    pub fn waits_of(&self, owner: Owner) -> &Roster<u64, WaitKey> {
        match owner {
            Owner::Track(track) => &self.tracks[track].waits,
            Owner::Scope(scope) => &self.scopes[scope].waits,
        }
    }

    pub fn has_incident(&self, owner: Owner) -> bool {
        self.waits_of(owner)
            .values()
            .any(|wait| self.waits[wait].awaited.is_incident())
    }

    /// The track itself, if `from` is one, and then the tracks of the activities around it, innermost first.
    pub fn ancestry(&self, from: Owner) -> impl Iterator<Item = TrackKey> {
        let first = match from {
            Owner::Track(track) => Some(track),
            Owner::Scope(scope) => self.scopes[scope].owner,
        };
        std::iter::successors(first, |&track| self.scopes[self.tracks[track].scope].owner)
    }

    #[inline(always)]
    pub fn node_of(&self, track: TrackKey) -> &Node {
        let track = &self.tracks[track];
        &self.instances[track.instance].version.nodes[track.node]
    }

    pub fn track_id(&self, track: TrackKey) -> String {
        let track = &self.tracks[track];
        self.instances[track.instance].track_id(track.number)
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
        for scope in self.scopes_of(instance) {
            let scope = &self.scopes[scope];
            waits.extend(scope.waits.values());
            for track in scope.tracks.values() {
                waits.extend(self.tracks[track].waits.values());
            }
        }
        sorted_by(waits, |&wait| self.waits[wait].number)
    }

    /// Every wait of the engine, oldest first.
    pub fn all_waits(&self) -> Vec<WaitKey> {
        self.waits_where(|_| true)
    }

    /// The oldest first.
    pub fn waits_where(&self, is_meant: impl Fn(&Wait) -> bool) -> Vec<WaitKey> {
        sorted_by(self.waits.keys().filter(|&wait| is_meant(&self.waits[wait])), |&wait| {
            self.waits[wait].number
        })
    }

    /// In no particular order.
    pub fn waits(&self) -> impl Iterator<Item = WaitKey> {
        self.waits.keys()
    }
}
