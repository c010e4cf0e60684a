//! An activity that does nothing completes at once. The verifier lets it take time, as the work that it stands for would.

use crate::api::Fault;
use crate::nodes::Progress;
use crate::ops::tokens::waits;
use crate::ops::{Runtime, Token};
use crate::state::Awaited;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if !token.process.policy.hides_data {
        return Ok(Progress::Done);
    }
    waits::open(runtime, token.owner(), token.index, Awaited::Trigger);
    Ok(Progress::Waiting)
}
