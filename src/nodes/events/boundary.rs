//! A boundary event gets its token when it has fired. One that does not interrupt adds a token each time.

use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    runtime.reserve_tracks(runtime.state.tracks[token.track].instance, 0, &token.node.place)?;
    Ok(Progress::Done)
}
