//! The one routine that cancels. Afterwards the track or scope owns no track, join arrival, wait or timer.

use super::Runtime;
use super::emit::plain;
use crate::api::EventType;
use crate::state::{Owner, ScopeKey, TrackKey};

impl Runtime {
    /// Empties a scope. The track `culprit`, if there is one, ends as failed.
    pub fn clear_scope(&mut self, scope: ScopeKey, culprit: Option<TrackKey>) {
        self.cancel(Owner::Scope(scope), culprit);
    }

    /// Goes depth first with a stack of its own, so inner elements are cancelled before those around them.
    fn cancel(&mut self, top: Owner, culprit: Option<TrackKey>) {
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
                }
                Owner::Track(track) => {
                    if self.state.tracks[track].has_entered() {
                        self.emit(EventType::ElementCancelled, track, plain);
                    }
                    self.end_track(track, if culprit == Some(track) { "failed" } else { "cancelled" });
                }
            }
        }
    }
}
