//! Moves records to other scopes and to another version. Each keeps its key and its number.

use super::index::Edit;
use super::{Awaited, Completion, InstanceKey, Log, Owner, Phase, Role, ScopeKey, State, TrackKey, Wait, WaitKey};
use crate::model::{FlowIx, NodeIx, Version};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Where a track is in the new version.
pub struct TrackPlace {
    pub track: TrackKey,
    pub node: NodeIx,
    pub via: Option<FlowIx>,
}

/// What a wait is for in the new version.
pub struct WaitPlace {
    pub wait: WaitKey,
    pub node: NodeIx,
    pub trigger: usize,
    pub awaited: Awaited,
}

/// A join that has been taken out of its scope. Its tokens are on their flows again, and are not ready.
pub struct TakenJoin {
    pub node: NodeIx,
    /// In order of arrival.
    pub tokens: Vec<TrackKey>,
    pub owed: BTreeSet<FlowIx>,
    pub wait: Option<Wait>,
}

impl State {
    /// Puts an instance on another version. Every track and wait of it must be given a place, and no join may be open.
    pub fn switch_version(&mut self, key: InstanceKey, to: Rc<Version>, tracks: &[TrackPlace], waits: Vec<WaitPlace>) {
        for place in &waits {
            self.index_wait(Edit::Remove, place.wait);
        }
        self.index_instance(Edit::Remove, key);
        let instance = self.instance_mut(key);
        instance.holds_key &= instance.version.id() == to.id();
        instance.version = to;
        self.index_instance(Edit::Add, key);
        for place in tracks {
            let track = self.track_mut(place.track);
            track.node = place.node;
            track.via = place.via;
        }
        for place in waits {
            let wait = &mut self.waits[place.wait];
            wait.node = place.node;
            wait.trigger = place.trigger;
            wait.awaited = place.awaited;
            self.index_wait(Edit::Add, place.wait);
        }
    }

    /// Moves a track that is not queued at a join to another scope of its instance, with all that it owns.
    pub fn move_into(&mut self, key: TrackKey, scope: ScopeKey) {
        let track = self.track_mut(key);
        let (number, before) = (track.number, std::mem::replace(&mut track.scope, scope));
        self.scopes[before].tracks.remove(&number);
        self.scopes[scope].tracks.insert(number, key);
    }

    pub fn take_joins(&mut self, scope: ScopeKey) -> Vec<TakenJoin> {
        let (mut taken, mut waits) = (Vec::new(), Vec::new());
        for (node, join) in self.scopes[scope].joins() {
            waits.push(join.wait);
            taken.push(TakenJoin {
                node,
                tokens: join.tokens(),
                owed: join.owed.clone(),
                wait: None,
            });
        }
        for (join, wait) in taken.iter_mut().zip(waits) {
            join.wait = wait.and_then(|wait| self.remove_wait(wait)).map(|wait| *wait);
            for &token in &join.tokens {
                self.admit(token);
                self.tracks[token].phase = Phase::Arriving;
            }
        }
        self.close_joins(scope);
        taken
    }

    /// Replaces the completions that a compensation has yet to undo.
    pub fn replace_due(&mut self, scope: ScopeKey, completions: Log<Completion>) {
        if let Role::Compensation(due) = &mut self.scope_mut(scope).role {
            *due = completions;
        }
    }

    pub fn set_started_activities(&mut self, scope: ScopeKey, count: usize) {
        if let Role::AdHoc { started } = &mut self.scope_mut(scope).role {
            *started = count;
        }
    }

    /// Sets how many iterations there are to be, and forgets the output list, whose name may have changed.
    pub fn set_total_iterations(&mut self, scope: ScopeKey, total: u32) {
        self.mark(Owner::Scope(scope));
        if let Role::Iterations(iterations) = &mut self.scopes[scope].role {
            iterations.total = total.max(iterations.started);
            iterations.shown_output.take();
        }
    }
}
