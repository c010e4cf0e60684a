//! A start event has had its trigger. Timers and throws make instances with nobody to refuse, so where the memory is
//! full, such an instance meets its fault here.

use crate::api::Fault;
use crate::nodes::Progress;
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if !token.node.triggers.is_empty() {
        tracks::reserve_memory(runtime, token, 0)?;
    }
    Ok(Progress::Done)
}
