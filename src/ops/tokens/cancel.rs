//! The one routine that cancels. Afterwards the track or scope owns no track, join arrival, wait, timer or child.

use super::endings::{self, Ending};
use super::{tracks, waits};
use crate::api::EventType;
use crate::ops::Runtime;
use crate::state::{Owner, ScopeKey, State, TrackKey};

/// Ends a track, or empties a scope.
pub fn cancel(runtime: &mut Runtime, top: Owner) {
    cancel_for_fault(runtime, top, None);
}

/// As `cancel`, and the track `culprit` ends as failed.
///
/// It goes depth first with a stack of its own, so inner elements are cancelled before those around them.
pub fn cancel_for_fault(runtime: &mut Runtime, top: Owner, culprit: Option<TrackKey>) {
    let mut current = top;
    let mut around = Vec::new();
    loop {
        if let Some(within) = first_within(&runtime.state, current) {
            around.push(current);
            current = within;
            continue;
        }
        match current {
            Owner::Track(track) => end_cancelled(runtime, track, culprit == Some(track)),
            Owner::Scope(scope) => {
                disarm(runtime, scope);
                if current != top {
                    remove_scope(runtime, scope);
                }
            }
        }
        let Some(next) = around.pop() else { return };
        current = next;
    }
}

/// Cancels all else in the track's scope.
pub fn cancel_others(runtime: &mut Runtime, track: TrackKey) {
    let scope = runtime.state.track(track).scope;
    let others: Vec<_> = runtime
        .state
        .scope(scope)
        .tracks
        .values()
        .filter(|&other| other != track)
        .collect();
    for other in others {
        cancel(runtime, Owner::Track(other));
    }
    disarm(runtime, scope);
}

/// Cancels every token of the scope, and lets it start nothing more by itself.
pub fn interrupt_scope(runtime: &mut Runtime, scope: ScopeKey) {
    cancel(runtime, Owner::Scope(scope));
    runtime.state.start_no_more(scope);
}

fn first_within(state: &State, owner: Owner) -> Option<Owner> {
    match owner {
        Owner::Scope(scope) => state.scope(scope).tracks.first().map(Owner::Track),
        Owner::Track(track) => {
            let track = state.track(track);
            track
                .inner
                .map(Owner::Scope)
                .or(track.child.map(|child| state.root_of(child)))
        }
    }
}

fn disarm(runtime: &mut Runtime, scope: ScopeKey) {
    waits::cancel_all(runtime, Owner::Scope(scope));
    runtime.state.close_joins(scope);
}

/// The scope of a called process takes its instance with it.
fn remove_scope(runtime: &mut Runtime, key: ScopeKey) {
    let scope = runtime.state.scope(key);
    if let Some(owner) = scope.owner {
        runtime.state.remove_scope(owner);
    } else {
        let instance = scope.instance;
        endings::end_instance(runtime, instance, Ending::Terminated);
    }
}

fn end_cancelled(runtime: &mut Runtime, track: TrackKey, has_failed: bool) {
    waits::cancel_all(runtime, Owner::Track(track));
    let has_thrown = runtime.agenda.thrower == Some(track);
    if runtime.state.track(track).has_entered() {
        let kind = if has_thrown {
            EventType::ElementCompleted
        } else {
            EventType::ElementCancelled
        };
        tracks::emit_element(runtime, kind, track);
    }
    let reason = if has_failed {
        "failed"
    } else if has_thrown && runtime.state.node_of(track).outgoing.is_empty() {
        "ended"
    } else {
        "cancelled"
    };
    tracks::end(runtime, track, reason);
}
