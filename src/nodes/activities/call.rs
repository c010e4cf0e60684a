//! A call activity runs the latest version of a process as a child instance, and completes with its variables.

use crate::model::Call;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, call: &Call) -> Result<Progress, Fault> {
    let process_id = runtime.evaluate_text(&token.process.programs[call.process], token.owner())?;
    let variables =
        if call.passes_all { runtime.visible(token.owner()) } else { runtime.state.tracks[token.track].locals.clone() };
    runtime.call(token, &process_id, variables)?;
    Ok(Progress::Waiting)
}
