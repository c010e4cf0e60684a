//! The lists of completions that compensation can undo, and the data that a handler recalls.

use super::{Compensable, Log, Owner, Role, ScopeKey, State, TrackKey};
use crate::api::Variables;
use crate::model::NodeIx;

/// One completion of an activity. In a list it follows the `span` completions from within it, so that nesting needs no
/// recursion.
#[derive(Clone)]
pub struct Completion {
    pub node: NodeIx,
    pub span: usize,
    /// What the activity could read as it completed.
    pub data: Variables,
}

impl State {
    pub fn add_completions(&mut self, scope: ScopeKey, completions: impl IntoIterator<Item = Completion>) {
        self.scope_mut(scope).completed.extend(completions);
    }

    /// Takes the completions of one activity, each with those from within it, or else all.
    pub fn take_completions(&mut self, scope: ScopeKey, activity: Option<NodeIx>) -> Vec<Completion> {
        let mut rest = std::mem::take(&mut self.scope_mut(scope).completed).to_vec();
        let (mut taken, mut kept) = (Vec::new(), Vec::new());
        while let Some(last) = rest.last() {
            let list = if activity.is_none_or(|node| node == last.node) {
                &mut taken
            } else {
                &mut kept
            };
            let first_within = rest.len() - 1 - last.span;
            list.extend(rest.drain(first_within..).rev());
        }
        self.add_completions(scope, kept.into_iter().rev());
        taken.reverse();
        taken
    }

    /// Keeps the completions of an inner scope that has ended, until the track's own node completes.
    pub fn keep_inner_completions(&mut self, track: TrackKey, completed: Log<Completion>) {
        if !completed.is_empty() {
            self.track_mut(track).compensable.get_or_insert_default().completed = completed;
        }
    }

    pub fn take_inner_completions(&mut self, track: TrackKey) -> Vec<Completion> {
        match &mut self.track_mut(track).compensable {
            Some(compensable) => std::mem::take(&mut compensable.completed).to_vec(),
            None => Vec::new(),
        }
    }

    /// Gives a track the scope in which the handlers of `due` run. A detached track ends with that scope.
    pub fn add_compensation(&mut self, track: TrackKey, due: Vec<Completion>, detached: bool) -> ScopeKey {
        self.await_trigger(track);
        self.track_mut(track).detached = detached;
        self.add_scope(track, Role::Compensation(due.into_iter().collect()))
    }

    /// Takes the latest completion that is due and has a handler. It passes over a sub-process that has none, which
    /// leads to what completed within that.
    pub fn take_due_completion(&mut self, key: ScopeKey, has_handler: impl Fn(NodeIx) -> bool) -> Option<Completion> {
        let scope = self.scope_mut(key);
        let Role::Compensation(due) = &mut scope.role else {
            return None;
        };
        while let Some(completion) = due.pop() {
            if has_handler(completion.node) {
                // Only a throw within the handler can undo what completed within the activity.
                scope.completed = due.split_off_last(completion.span);
                return Some(completion);
            }
        }
        None
    }

    /// Gives a loaded scope its completions, in the chunks in which they were stored.
    pub fn restore_completions(&mut self, scope: ScopeKey, completed: Log<Completion>) {
        self.scope_mut(scope).completed = completed;
    }

    pub fn recall(&mut self, handler: TrackKey, recalled: Variables) {
        self.track_mut(handler).compensable = Some(Box::new(Compensable {
            recalled,
            ..Compensable::default()
        }));
    }

    /// What each handler around `from` recalls.
    pub fn recalled(&self, from: Owner) -> impl Iterator<Item = &Variables> {
        self.ancestry(from)
            .filter_map(|track| Some(&self.tracks[track].compensable.as_ref()?.recalled))
    }

    /// Makes the handlers around `from` read the present value of a variable. Returns whether any recalled it.
    pub fn forget_recalled(&mut self, from: Owner, name: &str) -> bool {
        let recalls = |track: &TrackKey| {
            let compensable = self.tracks[*track].compensable.as_ref();
            compensable.is_some_and(|compensable| compensable.recalled.contains(name))
        };
        let handlers: Vec<_> = self.ancestry(from).filter(recalls).collect();
        for &handler in &handlers {
            if let Some(compensable) = &mut self.track_mut(handler).compensable {
                compensable.recalled = compensable.recalled.filtered(|other, _| other != name);
            }
        }
        !handlers.is_empty()
    }
}
