//! The ready order: a queue of tracks per instance, and the instances in rotation, one step each.

use super::{Instance, InstanceKey, State, TrackKey, next};
use std::collections::VecDeque;

impl State {
    pub fn make_ready(&mut self, track: TrackKey) {
        self.join_rotation(track).ready.push_back(track);
    }

    /// Gives the track the instance's very next turn.
    pub fn make_next(&mut self, track: TrackKey) {
        self.join_rotation(track).ready.push_front(track);
    }

    /// Gives the track a turn once all the instance's other tracks wait, or have come here later.
    pub fn make_last(&mut self, track: TrackKey) {
        self.join_rotation(track).throwers.push_back(track);
    }

    fn join_rotation(&mut self, track: TrackKey) -> &mut Instance {
        let key = self.tracks[track].instance;
        self.changes.touch(key);
        let instance = &mut self.instances[key];
        if instance.turn.is_none() {
            instance.turn = Some(next(&mut self.counters.turns));
            self.rotation.push_back(key);
        }
        instance
    }

    /// The queue that the instance's next turn comes from, if it has one.
    fn next_queue(&mut self, instance: InstanceKey) -> Option<&mut VecDeque<TrackKey>> {
        let Instance { ready, throwers, .. } = &mut **self.instances.get_mut(instance)?;
        for queue in [ready, throwers] {
            while let Some(&track) = queue.front() {
                if self.tracks.contains_key(track) {
                    return Some(queue);
                }
                queue.pop_front();
            }
        }
        None
    }

    pub fn has_ready_track(&mut self, instance: InstanceKey) -> bool {
        self.next_queue(instance).is_some()
    }

    /// Takes the track whose turn it is. Its instance stays first in the rotation until `end_turn`.
    pub fn begin_turn(&mut self) -> Option<TrackKey> {
        while let Some(&instance) = self.rotation.front() {
            if let Some(queue) = self.next_queue(instance) {
                return queue.pop_front();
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
            self.changes.touch(key);
        }
    }
}
