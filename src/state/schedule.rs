//! The ready order: a queue of tracks for each instance, and the instances in rotation, one step each.

use super::counters::next;
use super::{Instance, InstanceKey, State, TrackKey, Tracks};
use crate::order::sorted_by;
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

    #[inline(always)]
    fn join_rotation(&mut self, track: TrackKey) -> &mut Instance {
        let key = self.tracks[track].instance;
        self.mark_instance(key);
        let instance = &mut self.instances[key];
        if instance.turn.is_none() {
            instance.turn = Some(next(&mut self.counters.turns));
            self.rotation.push_back(key);
            if instance.ready.capacity() == 0 {
                std::mem::swap(&mut instance.ready, &mut self.spare_queue);
            }
        }
        instance
    }

    pub fn has_ready_track(&mut self, key: InstanceKey) -> bool {
        let instance = self.instances.get_mut(key);
        instance.is_some_and(|instance| next_queue(instance, &self.tracks).is_some())
    }

    pub fn has_turns_left(&self) -> bool {
        !self.rotation.is_empty()
    }

    /// The instances that may have ready tracks, in the order of their turns.
    pub fn rotation(&self) -> impl Iterator<Item = InstanceKey> {
        self.rotation
            .iter()
            .copied()
            .filter(|&key| self.instances.contains_key(key))
    }

    /// The tracks of an instance that can take a step now, in the order of their turns.
    pub fn ready_tracks(&self, instance: InstanceKey) -> Vec<TrackKey> {
        let live = |queue: &VecDeque<TrackKey>| -> Vec<_> {
            queue
                .iter()
                .copied()
                .filter(|&track| self.tracks.contains_key(track))
                .collect()
        };
        let ready = live(&self.instances[instance].ready);
        if ready.is_empty() {
            live(&self.instances[instance].throwers)
        } else {
            ready
        }
    }

    /// Takes the track whose turn it is. Its instance stays first in the rotation until `end_turn`.
    #[inline(always)]
    pub fn begin_turn(&mut self) -> Option<TrackKey> {
        while let Some(&key) = self.rotation.front() {
            if let Some(instance) = self.instances.get_mut(key)
                && let Some(queue) = next_queue(instance, &self.tracks)
            {
                return queue.pop_front();
            }
            self.rotation.pop_front();
            self.rest(key);
        }
        None
    }

    /// As `begin_turn`, for any one of the `ready_tracks`.
    pub fn begin_turn_of(&mut self, track: TrackKey) {
        let key = self.tracks[track].instance;
        let instance = self.instance_mut(key);
        instance.ready.retain(|&other| other != track);
        instance.throwers.retain(|&other| other != track);
        self.rotation.retain(|&other| other != key);
        self.rotation.push_front(key);
    }

    #[inline(always)]
    pub fn end_turn(&mut self) {
        let Some(key) = self.rotation.pop_front() else { return };
        let Some(instance) = self.instances.get_mut(key) else {
            return;
        };
        if next_queue(instance, &self.tracks).is_none() {
            return self.rest(key);
        }
        instance.turn = Some(next(&mut self.counters.turns));
        self.rotation.push_back(key);
        self.mark_instance(key);
    }

    /// The instance has left the rotation with no ready track. The next to join gets the room of its queue.
    #[inline(never)]
    fn rest(&mut self, key: InstanceKey) {
        let Some(instance) = self.instances.get_mut(key) else {
            return;
        };
        instance.turn = None;
        self.spare_queue = std::mem::take(&mut instance.ready);
        self.mark_instance(key);
    }

    /// Gives a loaded instance its queues. `restore_rotation` must follow once all instances are loaded.
    pub fn restore_queues(&mut self, key: InstanceKey, ready: VecDeque<TrackKey>, throwers: VecDeque<TrackKey>) {
        let instance = self.instance_mut(key);
        instance.ready = ready;
        instance.throwers = throwers;
    }

    pub fn restore_rotation(&mut self) {
        let turns = self
            .instances
            .iter()
            .filter_map(|(key, instance)| Some((instance.turn?, key)));
        self.rotation = sorted_by(turns, |(turn, _)| *turn)
            .into_iter()
            .map(|(_, key)| key)
            .collect();
    }
}

/// The queue that the instance's next turn comes from, if it has one.
#[inline(always)]
fn next_queue<'a>(instance: &'a mut Instance, tracks: &Tracks) -> Option<&'a mut VecDeque<TrackKey>> {
    if instance.ready.front().is_some_and(|&track| tracks.contains_key(track)) {
        return Some(&mut instance.ready);
    }
    skip_ended_tracks(instance, tracks)
}

#[inline(never)]
fn skip_ended_tracks<'a>(instance: &'a mut Instance, tracks: &Tracks) -> Option<&'a mut VecDeque<TrackKey>> {
    for queue in [&mut instance.ready, &mut instance.throwers] {
        while let Some(&track) = queue.front() {
            if tracks.contains_key(track) {
                return Some(queue);
            }
            queue.pop_front();
        }
    }
    None
}
