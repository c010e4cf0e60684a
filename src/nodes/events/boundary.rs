//! A boundary event gets its token when it has fired. One that does not interrupt adds a token each time.

use crate::api::Fault;
use crate::nodes::Progress;
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    tracks::reserve(runtime, token, 0)?;
    Ok(Progress::Done)
}
