//! The one routine that cancels. Afterwards the track or scope owns no track, join arrival, wait, timer or child.

use super::Runtime;
use crate::api::{EventType, Status};
use crate::state::{Owner, ScopeKey, TrackKey};

impl Runtime {
    /// Ends a track, or empties a scope. The track `culprit`, if there is one, ends as failed.
    ///
    /// It goes depth first with a stack of its own, so inner elements are cancelled before those around them.
    pub fn cancel(&mut self, top: Owner, culprit: Option<TrackKey>) {
        let (mut current, mut around) = (top, Vec::new());
        loop {
            if let Some(within) = self.first_within(current) {
                around.push(std::mem::replace(&mut current, within));
                continue;
            }
            match current {
                Owner::Track(track) => self.end_cancelled(track, culprit == Some(track)),
                Owner::Scope(scope) => {
                    self.disarm_scope(scope);
                    match self.state.scopes[scope].owner {
                        _ if current == top => {}
                        Some(owner) => drop(self.state.remove_scope(owner)),
                        None => drop(self.remove_instance(self.state.scopes[scope].instance, Status::Terminated, None)),
                    }
                }
            }
            let Some(next) = around.pop() else { return };
            current = next;
        }
    }

    fn first_within(&self, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Scope(scope) => self.state.scopes[scope].tracks.first().map(Owner::Track),
            Owner::Track(track) => {
                let track = &self.state.tracks[track];
                track
                    .inner
                    .or(track.child.map(|child| self.state.instances[child].root))
                    .map(Owner::Scope)
            }
        }
    }

    /// Cancels all else in the track's scope.
    pub fn cancel_others(&mut self, track: TrackKey) {
        let scope = self.state.tracks[track].scope;
        let others: Vec<_> = self.state.scopes[scope]
            .tracks
            .values()
            .filter(|&other| other != track)
            .collect();
        others
            .into_iter()
            .for_each(|other| self.cancel(Owner::Track(other), None));
        self.disarm_scope(scope);
    }

    fn disarm_scope(&mut self, key: ScopeKey) {
        self.close_waits(Owner::Scope(key));
        let scope = &mut self.state.scopes[key];
        scope.joins.clear();
        scope.watching.clear();
    }

    fn end_cancelled(&mut self, track: TrackKey, failed: bool) {
        self.close_waits(Owner::Track(track));
        let has_thrown = self.thrower == Some(track);
        if self.state.tracks[track].has_entered() {
            self.emit_element(
                if has_thrown {
                    EventType::ElementCompleted
                } else {
                    EventType::ElementCancelled
                },
                track,
            );
        }
        let reason = match () {
            () if failed => "failed",
            () if has_thrown && self.state.node_of(track).outgoing.is_empty() => "ended",
            () => "cancelled",
        };
        self.end_track(track, reason);
    }
}
