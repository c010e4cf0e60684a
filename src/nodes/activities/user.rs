//! A user task waits until it is completed.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use crate::state::Awaited;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    runtime.open_wait(token.owner(), runtime.state.tracks[token.track].node, Awaited::User);
    Ok(Progress::Waiting)
}
