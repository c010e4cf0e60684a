//! An intermediate catch event or a receive task waits for its trigger. A link catch event has had it.

use crate::api::Fault;
use crate::model::Trigger;
use crate::nodes::Progress;
use crate::ops::catching::arm::await_any;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if let [Trigger::Link(_)] = token.node.triggers[..] {
        return Ok(Progress::Done);
    }
    await_any(runtime, token, [token.index])?;
    Ok(Progress::Waiting)
}
