//! Records completions, and undoes them: each at most once, the latest first, one at a time.

use super::{Runtime, Token};
use crate::api::{Detail, EventType, Variables};
use crate::model::{Kind, NodeIx};
use crate::state::{Completion, Memory, Owner, Phase, Role, ScopeKey, TrackKey};
use serde_json::Value;
use std::rc::Rc;

impl Runtime {
    pub fn record_completion(&mut self, token: Token<'_>) {
        let track = &mut self.state.tracks[token.track];
        let within = track
            .memory
            .as_mut()
            .map(|memory| std::mem::take(&mut memory.completed))
            .unwrap_or_default();
        let has_handler = token.node.compensation.is_some();
        // Either each iteration is recorded, or the activity as a whole.
        let as_one = has_handler && token.node.multi_instance().is_some_and(|multi| multi.undone_as_one);
        let is_undoable = track.is_host(token.node) == as_one && (has_handler || !within.is_empty());
        let (scope, node, span) = (track.scope, track.node, within.len());
        if matches!(self.state.scopes[scope].role, Role::Compensation(_)) {
            return;
        }
        let data = is_undoable.then(|| {
            token
                .node
                .compensation
                .map(|_| self.visible(token.owner()))
                .unwrap_or_default()
        });
        self.state.scopes[scope]
            .completed
            .extend(
                within
                    .into_iter()
                    .chain(data.map(|data| Completion { node, span, data })),
            );
    }

    /// The tracks through which an event sees completions: itself, and the event sub-processes directly around it.
    pub fn levels(&self, event: TrackKey) -> Vec<TrackKey> {
        let is_level =
            |&track: &TrackKey| track == event || matches!(self.state.node_of(track).kind, Kind::EventSubProcess);
        self.state.ancestry(Owner::Track(event)).take_while(is_level).collect()
    }

    /// Begins to undo one activity, or else all. Returns whether the thrower now waits for that.
    pub fn compensate(&mut self, token: Token<'_>, activity: Option<NodeIx>, waits: bool) -> bool {
        let mut due = Vec::new();
        for level in self.levels(token.track).into_iter().rev() {
            due.extend(take(
                &mut self.state.scopes[self.state.tracks[level].scope].completed,
                activity,
            ));
        }
        let receivers = handlers_in(&due, |node| token.process.nodes[node].compensation.is_some());
        self.emit(EventType::CompensationThrown, token.track, |_| Detail::Thrown {
            name: None,
            code: None,
            receivers,
        });
        if due.is_empty() {
            return false;
        }
        let record = &self.state.tracks[token.track];
        let holder = if waits {
            token.track
        } else {
            self.add_token(record.scope, record.node, Some(token.track))
        };
        let record = &mut self.state.tracks[holder];
        (record.phase, record.errand) = (Phase::Waiting, !waits);
        let scope = self.state.add_scope(holder, Role::Compensation(due));
        self.touch(scope);
        waits
    }

    /// Starts the next handler of a compensation. Returns false if there is none.
    pub fn undo_next(&mut self, key: ScopeKey) -> bool {
        let process = self.version_of(Owner::Scope(key));
        let scope = &mut self.state.scopes[key];
        let Role::Compensation(due) = &mut scope.role else {
            return false;
        };
        // Passing over a sub-process that has no handler leads to what completed within it.
        while let Some(Completion { node, span, data }) = due.pop() {
            let Some(handler) = process.nodes[node].compensation else {
                continue;
            };
            // Only a throw within the handler can undo these.
            scope.completed = due.split_off(due.len() - span);
            let thrower = scope.owner;
            let track = self.spawn(key, handler, thrower);
            self.state.tracks[track].memory = Some(Box::new(Memory {
                recalled: data,
                ..Memory::default()
            }));
            return true;
        }
        false
    }

    /// A handler that writes a variable works with its present value from then on. Returns whether it was recalled.
    pub fn forget_recalled(&mut self, from: Owner, name: &str) -> bool {
        let recalls = |track: &TrackKey| {
            self.state.tracks[*track]
                .memory
                .as_ref()
                .is_some_and(|memory| memory.recalled.get(name).is_some())
        };
        let handlers: Vec<_> = self.state.ancestry(from).filter(recalls).collect();
        for &track in &handlers {
            self.state.tracks[track]
                .memory
                .as_mut()
                .map(|memory| memory.recalled.0.shift_remove(name));
        }
        !handlers.is_empty()
    }

    /// The same, unless the variable has ended with its scope, so that the recalled value is the only one.
    pub fn prefer_present(&mut self, from: Owner, name: &str) -> bool {
        self.present(from, name).is_some() && self.forget_recalled(from, name)
    }

    /// The present values of the recalled variables, where they differ.
    pub fn changed_since_recalled(&self, from: Owner) -> Variables {
        let mut changed = Variables::default();
        for (name, recalled) in self.recalled(from).flat_map(|recalled| &recalled.0) {
            let present = self.present(from, name).filter(|present| *present != recalled);
            changed.0.extend(present.map(|present| (name.clone(), present.clone())));
        }
        changed
    }

    /// What each handler around `from` recalls.
    fn recalled(&self, from: Owner) -> impl Iterator<Item = &Variables> {
        self.state
            .ancestry(from)
            .filter_map(|track| Some(&self.state.tracks[track].memory.as_ref()?.recalled))
    }

    fn present(&self, from: Owner, name: &str) -> Option<&Rc<Value>> {
        let local = self
            .state
            .ancestry(from)
            .find_map(|track| self.state.tracks[track].locals.0.get(name));
        local.or_else(|| self.state.instances[self.state.instance_of(from)].variables.0.get(name))
    }

    /// A process that a handler called hands back what was recalled, which must not replace the present values.
    pub fn drop_recalled(&self, caller: TrackKey, result: &mut Variables) {
        for recalled in self.recalled(Owner::Track(caller)) {
            result.0.retain(|name, value| recalled.0.get(name) != Some(value));
        }
    }
}

/// Takes the completions of one activity, each with those from within it, or else all.
fn take(completed: &mut Vec<Completion>, activity: Option<NodeIx>) -> Vec<Completion> {
    let (mut taken, mut kept) = (Vec::new(), Vec::new());
    while let Some(last) = completed.last() {
        let list = if activity.is_none_or(|node| node == last.node) {
            &mut taken
        } else {
            &mut kept
        };
        list.extend(completed.drain(completed.len() - 1 - last.span..).rev());
    }
    completed.extend(kept.into_iter().rev());
    taken.reverse();
    taken
}

fn handlers_in(mut due: &[Completion], has_handler: impl Fn(NodeIx) -> bool) -> usize {
    let mut count = 0;
    while let Some((last, before)) = due.split_last() {
        count += usize::from(has_handler(last.node));
        due = &before[..before.len() - if has_handler(last.node) { last.span } else { 0 }];
    }
    count
}
