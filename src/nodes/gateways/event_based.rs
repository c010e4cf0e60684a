//! The event-based gateway keeps its token and waits for the events of all its arms. The arms hold no token until one
//! of them is chosen.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if token.node.outgoing.is_empty() {
        return Ok(Progress::Done);
    }
    let arms = token.process.targets(runtime.state.tracks[token.track].node);
    runtime.arm(token.owner(), token.process, arms)?;
    Ok(Progress::Waiting)
}
