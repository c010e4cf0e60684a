//! Opens and completes the scopes of processes and sub-processes.

use super::Runtime;
use crate::api::{Status, Variables};
use crate::model::{Node, Process};
use crate::state::{Iterations, Owner, Phase, Role, Scope, ScopeKey};

impl Runtime {
    /// The scope's event sub-processes are armed before any of its tokens has a turn.
    pub fn arm_scope(&mut self, scope: ScopeKey, process: &Process) {
        for &start in &process.body_of(self.state.container_of(scope)).handlers {
            self.arm_later(Owner::Scope(scope), process, start, None, false);
        }
        self.touch(scope);
    }

    /// Completes a scope that holds no token, unless an event sub-process that failed to arm is yet to be retried.
    pub fn complete_scope(&mut self, key: ScopeKey) {
        let scope = &self.state.scopes[key];
        if scope
            .waits
            .values()
            .any(|wait| self.state.waits[wait].awaited.is_incident())
        {
            return;
        }
        let Some(owner) = scope.owner else {
            return self.finish_instance(scope.instance, Status::Completed);
        };
        self.cancel(Owner::Scope(key), None);
        let Some(Scope { role, completed, .. }) = self.state.remove_scope(owner) else {
            return;
        };
        let result = match role {
            Role::Compensation(_) if self.state.tracks[owner].errand => return self.end_track(owner, "ended"),
            Role::Compensation(_) => {
                self.state.tracks[owner].phase = Phase::Throwing;
                return self.state.make_last(owner);
            }
            Role::Iterations(iterations) => output_list(self.state.node_of(owner), *iterations),
            Role::Body | Role::AdHoc { .. } => Variables::default(),
        };
        if !completed.is_empty() {
            self.state.tracks[owner].memory.get_or_insert_default().completed = completed;
        }
        self.resume(owner, result);
    }

    /// Cancels every token of the scope. A sub-process then completes, and a process ends as terminated.
    pub fn terminate_scope(&mut self, key: ScopeKey) {
        match self.state.scopes[key].owner {
            Some(_) => self.interrupt_scope(key),
            None => self.finish_instance(self.state.scopes[key].instance, Status::Terminated),
        }
    }

    /// Cancels every token of the scope, and lets it start nothing more by itself.
    pub fn interrupt_scope(&mut self, key: ScopeKey) {
        self.cancel(Owner::Scope(key), None);
        self.start_no_more(key);
    }

    pub fn start_no_more(&mut self, key: ScopeKey) {
        if let Role::AdHoc { started } = &mut self.state.scopes[key].role {
            *started = u32::MAX as usize;
        }
    }
}

fn output_list(node: &Node, iterations: Iterations) -> Variables {
    let mut result = Variables::default();
    if let Some((name, _)) = node.multi_instance().and_then(|multi| multi.output.as_ref()) {
        result.set(name, iterations.into_list());
    }
    result
}
