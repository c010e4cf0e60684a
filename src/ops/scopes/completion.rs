//! Completes a scope, and hands its result to the activity around it.

use crate::api::Variables;
use crate::ops::Runtime;
use crate::ops::data::commit::commit;
use crate::ops::data::recalled::without_recalled;
use crate::ops::tokens::endings::{self, Ending};
use crate::ops::tokens::{cancel, tracks};
use crate::state::{InstanceKey, Owner, Role, Scope, ScopeKey, TrackKey};

/// Completes a scope that holds no token, unless an event sub-process that failed to arm is yet to be retried.
pub fn complete(runtime: &mut Runtime, key: ScopeKey) {
    if runtime.state.has_incident(Owner::Scope(key)) {
        return;
    }
    let &Scope { owner, instance, .. } = runtime.state.scope(key);
    let Some(owner) = owner else {
        return finish_instance(runtime, instance, Ending::Completed);
    };
    cancel::cancel(runtime, Owner::Scope(key));
    let Some(scope) = runtime.state.remove_scope(owner) else {
        return;
    };
    let mut result = Variables::default();
    match &scope.role {
        Role::Compensation(_) if runtime.state.track(owner).detached => return tracks::end(runtime, owner, "ended"),
        Role::Compensation(_) => {
            runtime.state.begin_throwing(owner);
            return runtime.state.make_last(owner);
        }
        Role::Iterations(iterations) => {
            if let Some(multi) = runtime.state.node_of(owner).multi_instance()
                && let Some((name, _)) = &multi.output
            {
                result.insert(name, iterations.output_list().view());
            }
        }
        Role::Selecting(_) => pass_on_collection(runtime, owner),
        Role::Body | Role::AdHoc { .. } => {}
    }
    runtime.state.keep_inner_completions(owner, scope.completed);
    // A run ends before any other token moves, which could overwrite what its output reads.
    if runtime.state.track(owner).is_part {
        runtime.state.finish_work(owner);
        return runtime.state.make_next(owner);
    }
    tracks::resume(runtime, owner, result);
}

/// The output collection of an ad-hoc sub-process leaves it whatever its output mappings say.
fn pass_on_collection(runtime: &mut Runtime, owner: TrackKey) {
    let (track, node) = (runtime.state.track(owner), runtime.state.node_of(owner));
    if let Some((name, _)) = node.selection().and_then(|selection| selection.output.as_ref()) {
        let collection = track.locals.filtered(|local, _| local == &**name);
        commit(runtime, Owner::Scope(track.scope), &collection);
    }
}

/// Cancels every token of the scope. A sub-process then completes, and a process ends as terminated.
pub fn terminate(runtime: &mut Runtime, key: ScopeKey) {
    let &Scope { owner, instance, .. } = runtime.state.scope(key);
    match owner {
        Some(_) => cancel::interrupt_scope(runtime, key),
        None => finish_instance(runtime, instance, Ending::Terminated),
    }
}

/// Ends an instance that has come to its own end. Its caller goes on with its variables.
fn finish_instance(runtime: &mut Runtime, key: InstanceKey, ending: Ending) {
    cancel::cancel(runtime, runtime.state.root_of(key));
    let instance = runtime.state.instance(key);
    let result = instance
        .caller
        .map(|caller| without_recalled(&runtime.state, caller, instance.variables.clone()));
    if let Some(caller) = endings::end_instance(runtime, key, ending) {
        tracks::resume(runtime, caller, result.unwrap_or_default());
    }
}
