//! An intermediate catch event or a receive task waits for its trigger. A link catch event has had it.

use crate::model::Trigger;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if let [Trigger::Link(_)] = token.node.triggers[..] {
        return Ok(Progress::Done);
    }
    runtime.arm(
        token.owner(),
        token.process,
        [runtime.state.tracks[token.track].node].into_iter(),
    )?;
    Ok(Progress::Waiting)
}
