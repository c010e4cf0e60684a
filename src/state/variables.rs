//! Where variables lie: in the instance, and in the tracks of the activities that are under way.

use super::{InstanceKey, Owner, State, TrackKey};
use crate::api::{JsonView, Variables};

/// What has a set of variables that a commit can write to.
#[derive(Clone, Copy)]
pub enum Holder {
    Activity(TrackKey),
    Process(InstanceKey),
}

impl State {
    /// The sets of variables that `from` can read, nearest first.
    pub fn frames(&self, from: Owner) -> impl Iterator<Item = &Variables> {
        let of_activities = self.ancestry(from).flat_map(|track| {
            let track = &self.tracks[track];
            let recalled = track.compensable.as_ref().map(|compensable| &compensable.recalled);
            std::iter::once(&track.locals).chain(recalled)
        });
        of_activities.chain([&self.instances[self.instance_of(from)].variables])
    }

    /// Every variable that can be read from there.
    pub fn visible(&self, from: Owner) -> Variables {
        let frames: Vec<_> = self.frames(from).filter(|frame| !frame.is_empty()).collect();
        let mut visible = Variables::default();
        for frame in frames.into_iter().rev() {
            visible.merge_from(frame);
        }
        visible
    }

    pub fn variables_of(&self, holder: Holder) -> &Variables {
        match holder {
            Holder::Activity(track) => &self.tracks[track].locals,
            Holder::Process(instance) => &self.instances[instance].variables,
        }
    }

    pub fn write_variable(&mut self, holder: Holder, name: &str, value: JsonView<'_>) {
        match holder {
            Holder::Activity(track) => self.track_mut(track).locals.insert(name, value),
            Holder::Process(instance) => {
                self.instance_mut(instance).variables.insert(name, value);
                self.mark_variable(instance, name);
            }
        }
    }

    /// Returns the local variables that the track had.
    pub fn replace_locals(&mut self, track: TrackKey, locals: Variables) -> Variables {
        std::mem::replace(&mut self.track_mut(track).locals, locals)
    }

    pub fn add_locals(&mut self, track: TrackKey, locals: Variables) {
        self.track_mut(track).locals.merge(locals);
    }

    pub fn set_payload(&mut self, track: TrackKey, payload: Variables) {
        self.track_mut(track).payload = payload;
    }

    pub fn add_payload(&mut self, track: TrackKey, payload: Variables) {
        self.track_mut(track).payload.merge(payload);
    }

    pub fn take_payload(&mut self, track: TrackKey) -> Variables {
        std::mem::take(&mut self.track_mut(track).payload)
    }
}
