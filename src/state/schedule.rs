//! The ready order: a queue of tracks per instance, and the instances in rotation, one step each.

use super::{InstanceKey, State, TrackKey, next};

impl State {
    pub fn make_ready(&mut self, track: TrackKey) {
        let key = self.tracks[track].instance;
        let instance = &mut self.instances[key];
        instance.ready.push_back(track);
        if instance.turn.is_none() {
            instance.turn = Some(next(&mut self.counters.turns));
            self.rotation.push_back(key);
        }
    }

    pub fn has_ready_track(&mut self, instance: InstanceKey) -> bool {
        let Some(instance) = self.instances.get_mut(instance) else { return false };
        while instance.ready.front().is_some_and(|&track| !self.tracks.contains_key(track)) {
            instance.ready.pop_front();
        }
        !instance.ready.is_empty()
    }

    /// Takes the track whose turn it is. Its instance stays first in the rotation until `end_turn`.
    pub fn begin_turn(&mut self) -> Option<TrackKey> {
        while let Some(&instance) = self.rotation.front() {
            if self.has_ready_track(instance) {
                return self.instances[instance].ready.pop_front();
            }
            self.end_turn();
        }
        None
    }

    pub fn end_turn(&mut self) {
        let Some(key) = self.rotation.pop_front() else { return };
        let again = self.has_ready_track(key);
        if let Some(instance) = self.instances.get_mut(key) {
            instance.turn = again.then(|| next(&mut self.counters.turns));
            self.rotation.extend(again.then_some(key));
        }
    }
}
