//! Opens a sub-process for a token that is put straight into it. The sub-process is set up as usual, but starts nothing.

use super::activities::selection;
use super::{iteration, life_cycle};
use crate::api::{Error, ErrorCode, Fault};
use crate::model::{Kind, NodeIx, Process};
use crate::ops::scopes::instances;
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};
use crate::state::{Role, ScopeKey};

/// Gives the scope within the sub-process. One that iterates begins with a single iteration.
pub fn open(runtime: &mut Runtime, process: &Process, around: ScopeKey, container: NodeIx) -> Result<ScopeKey, Fault> {
    let track = tracks::add(runtime, around, container, runtime.state.scope(around).owner);
    let mut token = Token::of(&runtime.state, track, process);
    enter(runtime, token)?;
    if let Some(kind) = &token.node.iteration {
        let first = iteration::begin_with_one(runtime, token, kind);
        token = Token::of(&runtime.state, first.unwrap_or(track), process);
        enter(runtime, token)?;
    }
    let scope = match (&token.node.kind, token.node.selection()) {
        (_, Some(settings)) => selection::open(runtime, token, settings)?,
        (Kind::AdHoc(_), None) => {
            let scope = runtime.state.add_scope(token.track, Role::AdHoc { started: 0 });
            runtime.state.start_no_more(scope);
            scope
        }
        _ => runtime.state.add_scope(token.track, Role::Body),
    };
    instances::arm_event_sub_processes(runtime, scope, process);
    Ok(scope)
}

fn enter(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    tracks::reserve(runtime, token, 1)?;
    tracks::enter(runtime, token.track);
    if !life_cycle::set_up(runtime, token)? {
        let error = Error::new(ErrorCode::UncaughtError, "a listener has thrown an error at its start");
        return Err(token.node.place.fault(error));
    }
    runtime.state.await_trigger(token.track);
    Ok(())
}
