//! A service task, or any other node whose work the host does, waits for its job.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    runtime.offer_job(token, None)?;
    Ok(Progress::Waiting)
}
