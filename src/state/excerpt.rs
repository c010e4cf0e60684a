//! Copies one instance out of a state, so that it can be explored alone at a cost that does not depend on the others.

use super::{Instance, InstanceKey, Owner, Phase, Roster, ScopeKey, State, Track, TrackKey, Wait};
use crate::model::Version;
use crate::order::sorted_by;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Gives the version that a copy runs on, which must have the same nodes and flows.
pub type Versions<'a> = &'a mut dyn FnMut(&Rc<Version>) -> Option<Rc<Version>>;

impl State {
    /// A state that holds nothing, and would number things as this one does.
    pub fn empty_copy(&self) -> Self {
        Self::new(self.now, self.ids.clone(), self.counters)
    }

    /// A state with nothing but the instance and those that it has called, and the instance's key in there.
    pub fn excerpt(&self, top: InstanceKey, versions: Versions<'_>) -> Option<(Self, InstanceKey)> {
        let mut copy = self.empty_copy();
        let (mut first, mut pending) = (None, vec![(top, None)]);
        while let Some((key, caller)) = pending.pop() {
            let original = self.instance(key);
            let instance = Instance {
                key: original.key.clone(),
                variables: original.variables.clone(),
                cycle_fired: original.cycle_fired,
                caller,
                tracks_made: original.tracks_made,
                stuck: original.stuck,
                ..Instance::new(original.id.clone(), original.number, versions(&original.version)?)
            };
            let chain = copy.new_chain();
            let instance = copy.add_instance(instance, chain);
            first.get_or_insert(instance);
            let tracks = self.copy_scopes(key, &mut copy, instance);
            for (&track, &copied) in &tracks {
                pending.extend(self.tracks[track].child.map(|child| (child, Some(copied))));
            }
            for &track in original.ready.iter().filter_map(|track| tracks.get(track)) {
                copy.make_ready(track);
            }
            for &track in original.throwers.iter().filter_map(|track| tracks.get(track)) {
                copy.make_last(track);
            }
        }
        Some((copy, first?))
    }

    /// Returns the copy of each track.
    fn copy_scopes(&self, from: InstanceKey, copy: &mut Self, instance: InstanceKey) -> FxHashMap<TrackKey, TrackKey> {
        let mut tracks = FxHashMap::default();
        for key in self.scopes_of(from) {
            let original = self.scope(key);
            let scope = match original.owner {
                Some(owner) => copy.add_scope(tracks[&owner], original.role.clone()),
                None => copy.instance(instance).root,
            };
            copy.restore_completions(scope, original.completed.clone());
            for key in original.tracks.values() {
                let track = copy.add_track(Track {
                    instance,
                    scope,
                    waits: Roster::Empty,
                    inner: None,
                    child: None,
                    ..self.track(key).clone()
                });
                tracks.insert(key, track);
                self.copy_waits(Owner::Track(key), copy, Owner::Track(track));
            }
            self.copy_joins(key, copy, scope, &tracks);
            self.copy_waits(Owner::Scope(key), copy, Owner::Scope(scope));
        }
        tracks
    }

    fn copy_joins(&self, from: ScopeKey, copy: &mut Self, scope: ScopeKey, tracks: &FxHashMap<TrackKey, TrackKey>) {
        for (node, join) in self.scope(from).joins() {
            copy.open_join(scope, node);
            copy.set_owed(scope, node, join.owed.clone());
        }
        let queued = self
            .scope(from)
            .tracks
            .values()
            .filter(|&track| self.track(track).phase == Phase::Joining);
        for track in sorted_by(queued, |&track| self.track(track).arrival) {
            copy.queue_at_join(tracks[&track]);
        }
    }

    fn copy_waits(&self, from: Owner, copy: &mut Self, owner: Owner) {
        for wait in self.waits_of(from).values() {
            copy.add_wait(Wait {
                owner,
                ..self.wait(wait).clone()
            });
        }
    }
}
