//! The standard's ad-hoc sub-process starts each activity without an incoming flow once, together or in turn. Whenever
//! an activity completes, its completion condition may end that early.

use crate::api::Fault;
use crate::model::{AdHoc, Kind};
use crate::nodes::Progress;
use crate::ops::scopes::instances;
use crate::ops::tokens::{cancel, tracks};
use crate::ops::{Runtime, Token};
use crate::state::{Owner, Role, ScopeKey};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, ad_hoc: &AdHoc) -> Result<Progress, Fault> {
    let count = if ad_hoc.sequential {
        1
    } else {
        token.node.body.starts().len()
    };
    tracks::reserve(runtime, token, count as u64)?;
    let scope = runtime.state.add_scope(token.track, Role::AdHoc { started: 0 });
    for _ in 0..count {
        start_next(runtime, scope);
    }
    instances::arm_event_sub_processes(runtime, scope, token.process);
    Ok(Progress::Waiting)
}

/// Returns false if the scope has no activity left to start.
pub fn start_next(runtime: &mut Runtime, key: ScopeKey) -> bool {
    let Role::AdHoc { started } = runtime.state.scope(key).role else {
        return false;
    };
    let process = runtime.state.version_of(Owner::Scope(key));
    let Some(&next) = process.body_of(runtime.state.container_of(key)).starts().get(started) else {
        return false;
    };
    runtime.state.count_started_activity(key);
    tracks::spawn(runtime, key, next, runtime.state.scope(key).owner);
    true
}

/// The settings of the ad-hoc sub-process around a completing activity, if its condition is now true.
pub fn satisfied<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Option<&'a AdHoc>, Fault> {
    if let Some(parent) = token.node.parent
        && let Kind::AdHoc(ad_hoc) = &token.process.nodes[parent].kind
        && let Some(condition) = ad_hoc.completion
        && token.node.is_activity()
        && matches!(runtime.state.scope(token.scope).role, Role::AdHoc { .. })
        && runtime
            .evaluate()
            .holds(&token.process.programs[condition], Owner::Scope(token.scope))?
    {
        return Ok(Some(ad_hoc));
    }
    Ok(None)
}

pub fn wind_up(runtime: &mut Runtime, scope: ScopeKey, ad_hoc: &AdHoc) {
    if ad_hoc.cancels_remaining {
        cancel::interrupt_scope(runtime, scope);
    } else {
        runtime.state.start_no_more(scope);
    }
}
