//! A sub-process starts at its start events or, without any, at each node that has no incoming flow. It completes when
//! it holds no token. An event sub-process hands what triggered it to its start event.

use crate::api::Fault;
use crate::nodes::Progress;
use crate::ops::scopes::instances;
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};
use crate::state::Role;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    let starts = token.node.body.starts();
    tracks::reserve(runtime, token, starts.len() as u64)?;
    let scope = runtime.state.add_scope(token.track, Role::Body);
    for &start in starts {
        let track = tracks::spawn(runtime, scope, start, Some(token.track));
        let payload = runtime.state.take_payload(token.track);
        runtime.state.set_payload(track, payload);
    }
    instances::arm_event_sub_processes(runtime, scope, token.process);
    Ok(Progress::Waiting)
}
