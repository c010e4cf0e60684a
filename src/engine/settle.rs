//! Works off what a step or command has set off. Events come before joins and the completion of scopes, so a handler
//! that a scope's last commit triggers still runs.

use crate::nodes::{self, join};
use crate::ops::Runtime;
use crate::state::ScopeKey;

pub fn settle(runtime: &mut Runtime) {
    loop {
        let agenda = &mut runtime.agenda;
        if let Some(arming) = agenda.arming.pop_front() {
            runtime.arm_now(arming);
        } else if !agenda.subscriptions.is_empty() {
            runtime.check_inbox();
        } else if !agenda.conditions.is_empty() {
            runtime.check_conditions();
        } else if let Some(scope) = agenda.scopes.pop_front() {
            settle_scope(runtime, scope);
        } else if let Some((process_id, key, chain)) = agenda.freed_keys.pop_front() {
            runtime.use_freed_key(&process_id, &key, chain);
        } else if let Some(instance) = agenda.stirred.pop() {
            runtime.check_stuck(instance);
        } else {
            return;
        }
    }
}

fn settle_scope(runtime: &mut Runtime, key: ScopeKey) {
    let Some(scope) = runtime.state.scopes.get(key) else {
        return;
    };
    if scope.tracks.is_empty() {
        nodes::refill_or_complete(runtime, key);
    } else {
        runtime.agenda.stirred.push(scope.instance);
        join::recheck(runtime, key);
    }
}
