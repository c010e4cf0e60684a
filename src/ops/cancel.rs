//! The one routine that cancels. Afterwards the track or scope owns no track, join arrival, wait or timer.

use super::Runtime;
use super::emit::plain;
use crate::api::EventType;
use crate::state::{Owner, TrackKey};

impl Runtime {
    /// Ends a track, or empties a scope. The track `culprit`, if there is one, ends as failed.
    ///
    /// It goes depth first with a stack of its own, so inner elements are cancelled before those around them.
    pub fn cancel(&mut self, top: Owner, culprit: Option<TrackKey>) {
        let mut stack = vec![top];
        while let Some(&current) = stack.last() {
            let within = match current {
                Owner::Scope(scope) => self.state.scopes[scope].tracks.first().map(Owner::Track),
                Owner::Track(track) => self.state.tracks[track].inner.map(Owner::Scope),
            };
            if let Some(within) = within {
                stack.push(within);
                continue;
            }
            stack.pop();
            self.close_waits(current);
            match current {
                Owner::Scope(key) => {
                    let scope = &mut self.state.scopes[key];
                    scope.joins.clear();
                    scope.watching.clear();
                    if let Some(owner) = scope.owner.filter(|_| current != top) {
                        self.state.remove_scope(owner);
                    }
                }
                Owner::Track(track) => self.end_cancelled(track, culprit == Some(track)),
            }
        }
    }

    fn end_cancelled(&mut self, key: TrackKey, failed: bool) {
        let track = &self.state.tracks[key];
        let has_thrown = self.thrower == Some(key);
        let is_at_end = || self.state.instances[track.instance].version.nodes[track.node].outgoing.is_empty();
        let reason = match () {
            () if failed => "failed",
            () if has_thrown && is_at_end() => "ended",
            () => "cancelled",
        };
        if track.has_entered() {
            self.emit(if has_thrown { EventType::ElementCompleted } else { EventType::ElementCancelled }, key, plain);
        }
        self.end_track(key, reason);
    }
}
