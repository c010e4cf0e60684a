//! Undoes completed activities: each at most once, the latest first, one at a time.

use crate::api::{Detail, EventType};
use crate::model::{Kind, NodeIx, Process};
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use crate::state::{Completion, Owner, Role, ScopeKey, State, TrackKey};

/// The tracks through which an event sees completions: itself, and the event sub-processes and runs directly
/// around it.
pub fn levels(state: &State, event: TrackKey) -> Vec<TrackKey> {
    let is_level = |&track: &TrackKey| {
        track == event || state.track(track).is_part || matches!(state.node_of(track).kind, Kind::EventSubProcess)
    };
    state.ancestry(Owner::Track(event)).take_while(is_level).collect()
}

/// Begins to undo one activity, or else all. Returns whether the thrower now waits for that.
pub fn compensate(runtime: &mut Runtime, token: Token<'_>, activity: Option<NodeIx>, waits: bool) -> bool {
    let mut due = Vec::new();
    for level in levels(&runtime.state, token.track).into_iter().rev() {
        let scope = runtime.state.track(level).scope;
        due.extend(runtime.state.take_completions(scope, activity));
    }
    runtime.emit(EventType::CompensationThrown, Site::Token(token.track), |_| {
        Detail::Thrown {
            name: None,
            code: None,
            receivers: count_handlers(token.process, &due),
        }
    });
    if due.is_empty() {
        return false;
    }
    let holder = if waits {
        token.track
    } else {
        tracks::add(runtime, token.scope, token.index, Some(token.track))
    };
    let scope = runtime.state.add_compensation(holder, due, !waits);
    runtime.check_scope_later(scope);
    waits
}

/// Starts the next handler of a compensation. Returns false if there is none.
pub fn undo_next(runtime: &mut Runtime, scope: ScopeKey) -> bool {
    if !matches!(runtime.state.scope(scope).role, Role::Compensation(_)) {
        return false;
    }
    let process = runtime.version_of(Owner::Scope(scope));
    let handler_of = |node: NodeIx| process.nodes[node].compensation;
    if let Some(completion) = runtime
        .state
        .take_due_completion(scope, |node| handler_of(node).is_some())
        && let Some(handler) = handler_of(completion.node)
    {
        let track = tracks::spawn(runtime, scope, handler, runtime.state.scope(scope).owner);
        runtime.state.recall(track, completion.data);
        return true;
    }
    false
}

/// The handler of a sub-process stands for all that completed within it.
fn count_handlers(process: &Process, mut due: &[Completion]) -> usize {
    let mut count = 0;
    while let Some((last, before)) = due.split_last() {
        due = before;
        if process.nodes[last.node].compensation.is_some() {
            count += 1;
            due = &before[..before.len() - last.span];
        }
    }
    count
}
