//! An intermediate catch event or a receive task waits for its trigger.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    runtime.subscribe(token)?;
    Ok(Progress::Waiting)
}
