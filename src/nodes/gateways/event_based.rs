//! The event-based gateway keeps its token and waits for the events of all its arms. The arms hold no token until one
//! of them is chosen.

use crate::api::Fault;
use crate::nodes::Progress;
use crate::ops::catching::arm::await_any;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if token.node.outgoing.is_empty() {
        return Ok(Progress::Done);
    }
    await_any(runtime, token, token.process.targets(token.index))?;
    Ok(Progress::Waiting)
}
