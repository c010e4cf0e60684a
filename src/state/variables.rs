//! Where variables lie: in the instance, and in the tracks of the activities that are under way.

use super::{InstanceKey, Owner, Phase, State, TrackKey};
use crate::api::{JsonView, Variables};
use crate::model::Locality;
use std::borrow::Cow;

/// What has a set of variables that a commit can write to.
#[derive(Clone, Copy)]
pub enum Holder {
    Activity(TrackKey),
    /// The track as it moves from node to node.
    Token(TrackKey),
    Process(InstanceKey),
}

impl State {
    /// The sets of variables that `from` can read, nearest first.
    pub fn frames(&self, from: Owner) -> impl Iterator<Item = &Variables> {
        let of_activities = self
            .ancestry(from)
            .flat_map(|track| self.stored_frames(track).chain(self.shown_output(track)));
        of_activities.chain([&self.instances[self.instance_of(from)].variables])
    }

    /// The nearest variable of this name that `from` can read.
    pub fn lookup(&self, from: Owner, name: &str) -> Option<JsonView<'_>> {
        for track in self.ancestry(from) {
            if let Some(value) = self.stored_frames(track).find_map(|frame| frame.view(name)) {
                return Some(value);
            }
            if self.shown_output_name(track) == Some(name) {
                return self.shown_output(track)?.view(name);
            }
        }
        self.instances[self.instance_of(from)].variables.view(name)
    }

    /// Every variable that can be read from there.
    pub fn visible(&self, from: Owner) -> Variables {
        merged(self.frames(from))
    }

    /// As `visible`, but it makes no copy where the process has all those variables.
    pub fn visible_in_place(&self, from: Owner) -> Cow<'_, Variables> {
        for key in self.ancestry(from) {
            let track = &self.tracks[key];
            let has_own = !track.locals.is_empty() || !track.carried.is_empty() || track.compensable.is_some();
            if has_own || self.shown_output_name(key).is_some() {
                return Cow::Owned(self.visible(from));
            }
        }
        Cow::Borrowed(&self.instances[self.instance_of(from)].variables)
    }

    /// As `visible`, but without the output lists that are still being filled.
    pub fn visible_and_stored(&self, from: Owner) -> Variables {
        let of_activities = self.ancestry(from).flat_map(|track| self.stored_frames(track));
        merged(of_activities.chain([&self.instances[self.instance_of(from)].variables]))
    }

    fn stored_frames(&self, track: TrackKey) -> impl Iterator<Item = &Variables> {
        let track = &self.tracks[track];
        let recalled = track.compensable.as_ref().map(|compensable| &compensable.recalled);
        let carried = Some(&track.carried).filter(|carried| !carried.is_empty());
        std::iter::once(&track.locals).chain(recalled).chain(carried)
    }

    /// The name of the output list, if the track holds iterations that can read it.
    pub fn shown_output_name(&self, host: TrackKey) -> Option<&str> {
        self.scopes[self.tracks[host].inner?].iterations()?;
        let multi = self.node_of(host).multi_instance()?;
        let (name, _) = multi.output.as_ref()?;
        multi.shows_output.then_some(&**name)
    }

    fn shown_output(&self, host: TrackKey) -> Option<&Variables> {
        let name = self.shown_output_name(host)?;
        let iterations = self.scopes[self.tracks[host].inner?].iterations()?;
        Some(iterations.shown_output.get_or_init(|| {
            let mut frame = Variables::default();
            frame.insert(name, iterations.output_list().view());
            frame
        }))
    }

    pub fn variables_of(&self, holder: Holder) -> &Variables {
        match holder {
            Holder::Activity(track) => &self.tracks[track].locals,
            Holder::Token(track) => &self.tracks[track].carried,
            Holder::Process(instance) => &self.instances[instance].variables,
        }
    }

    pub fn write_variable(&mut self, holder: Holder, name: &str, value: JsonView<'_>) {
        match holder {
            Holder::Activity(track) => self.track_mut(track).locals.insert(name, value),
            Holder::Token(track) => self.track_mut(track).carried.insert(name, value),
            Holder::Process(instance) => {
                self.instance_mut(instance).variables.insert(name, value);
                self.mark_variable(instance, name);
            }
        }
    }

    pub fn remove_variable(&mut self, holder: Holder, name: &str) {
        let kept = self.variables_of(holder).filtered(|other, _| other != name);
        match holder {
            Holder::Activity(track) => self.track_mut(track).locals = kept,
            Holder::Token(track) => self.track_mut(track).carried = kept,
            Holder::Process(instance) => {
                // Those after it move up, so a store must write them again.
                let position = self.instances[instance].variables.position(name).unwrap_or(0);
                self.instance_mut(instance).variables = kept.clone();
                for (moved, _) in kept.views().skip(position.saturating_sub(1)) {
                    self.mark_variable(instance, moved);
                }
            }
        }
    }

    /// Where a variable lies that a script sets as local.
    pub fn local_holder(&self, from: Owner) -> Holder {
        let scope = match from {
            Owner::Scope(scope) => &self.scopes[scope],
            Owner::Track(key) => {
                let (track, node) = (&self.tracks[key], self.node_of(key));
                let scope = &self.scopes[track.scope];
                let has_own = match node.locality {
                    Locality::Node => true,
                    Locality::Scope => !node.boundaries.is_empty(),
                    Locality::Token => false,
                };
                if track.ordinal.is_some() || (has_own && track.phase != Phase::Arriving) {
                    return Holder::Activity(key);
                }
                let has_others = scope.tracks.values().nth(1).is_some();
                if node.locality == Locality::Token || has_others || !track.carried.is_empty() {
                    return Holder::Token(key);
                }
                scope
            }
        };
        scope.owner.map_or(Holder::Process(scope.instance), Holder::Activity)
    }

    pub fn replace_carried(&mut self, track: TrackKey, carried: Variables) {
        if !(carried.is_empty() && self.tracks[track].carried.is_empty()) {
            self.track_mut(track).carried = carried;
        }
    }

    pub fn set_task(&mut self, track: TrackKey, task: Variables) {
        self.track_mut(track).task = task;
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

/// The frames come nearest first.
fn merged<'a>(frames: impl Iterator<Item = &'a Variables>) -> Variables {
    let mut frames: Vec<_> = frames.filter(|frame| !frame.is_empty()).collect();
    frames.reverse();
    Variables::combined(&frames)
}
