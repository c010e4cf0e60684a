//! A sub-process starts at its start events or, without any, at each node that has no incoming flow. It completes when
//! it holds no token. An event sub-process hands what triggered it to its start event.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use crate::state::Role;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    let starts = token.node.body.starts();
    runtime.reserve_tracks(
        runtime.state.tracks[token.track].instance,
        starts.len() as u64,
        &token.node.place,
    )?;
    let scope = runtime.state.add_scope(token.track, Role::Body);
    for &start in starts {
        let track = runtime.spawn(scope, start, Some(token.track));
        runtime.state.tracks[track].payload = std::mem::take(&mut runtime.state.tracks[token.track].payload);
    }
    runtime.arm_scope(scope, token.process);
    Ok(Progress::Waiting)
}
