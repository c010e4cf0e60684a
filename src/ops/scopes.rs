//! Opens and completes the scopes of processes and sub-processes.

use super::Runtime;
use crate::api::Variables;
use crate::model::Process;
use crate::state::{Owner, ScopeKey};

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
        if scope.waits.values().any(|wait| self.state.waits[wait].awaited.is_incident()) {
            return;
        }
        let Some(owner) = scope.owner else { return self.complete_instance(scope.instance) };
        self.cancel(Owner::Scope(key), None);
        self.state.remove_scope(owner);
        self.resume(owner, Variables::default());
    }

    /// Cancels every token of the scope. A sub-process then completes, and a process ends as terminated.
    pub fn terminate_scope(&mut self, key: ScopeKey) {
        match self.state.scopes[key].owner {
            Some(_) => self.cancel(Owner::Scope(key), None),
            None => self.terminate_instance(self.state.scopes[key].instance),
        }
    }
}
