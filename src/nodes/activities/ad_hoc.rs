//! An ad-hoc sub-process starts each activity without an incoming flow once, together or in turn. Whenever an activity
//! completes, its completion condition may end that early.

use crate::model::{AdHoc, Kind};
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use crate::state::{Owner, Role, ScopeKey};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, ad_hoc: &AdHoc) -> Result<Progress, Fault> {
    let count = if ad_hoc.sequential {
        1
    } else {
        token.node.body.starts().len()
    };
    runtime.reserve_tracks(
        runtime.state.tracks[token.track].instance,
        count as u64,
        &token.node.place,
    )?;
    let scope = runtime.state.add_scope(token.track, Role::AdHoc { started: 0 });
    (0..count).for_each(|_| _ = start_next(runtime, scope));
    runtime.arm_scope(scope, token.process);
    Ok(Progress::Waiting)
}

/// Returns false if the scope has no activity left to start.
pub fn start_next(runtime: &mut Runtime, key: ScopeKey) -> bool {
    let Role::AdHoc { started } = runtime.state.scopes[key].role else {
        return false;
    };
    let process = runtime.version_of(Owner::Scope(key));
    let Some(&next) = process.body_of(runtime.state.container_of(key)).starts().get(started) else {
        return false;
    };
    runtime.state.scopes[key].role = Role::AdHoc { started: started + 1 };
    runtime.spawn(key, next, runtime.state.scopes[key].owner);
    true
}

/// The settings of the ad-hoc sub-process around a completing activity, if its condition is now true.
pub fn satisfied<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Option<&'a AdHoc>, Fault> {
    let Some(Kind::AdHoc(ad_hoc)) = token.node.parent.map(|parent| &token.process.nodes[parent].kind) else {
        return Ok(None);
    };
    let scope = runtime.state.tracks[token.track].scope;
    let applies = token.node.is_activity() && runtime.state.scopes[scope].is_body();
    let Some(condition) = ad_hoc.completion.filter(|_| applies) else {
        return Ok(None);
    };
    Ok(runtime
        .test(&token.process.programs[condition], Owner::Scope(scope))?
        .then_some(ad_hoc))
}

pub fn wind_up(runtime: &mut Runtime, scope: ScopeKey, ad_hoc: &AdHoc) {
    if ad_hoc.cancels_remaining {
        runtime.interrupt_scope(scope)
    } else {
        runtime.start_no_more(scope)
    }
}
