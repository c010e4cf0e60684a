//! A call activity runs the latest version of a process as a child instance, and completes with its variables.

use crate::api::Variables;
use crate::model::Call;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, call: &Call) -> Result<Progress, Fault> {
    let process_id = runtime.evaluate_text(&token.process.programs[call.process], token.owner())?;
    if token.process.options.simulate && runtime.registry.get(&process_id, None).is_none() {
        return Ok(Progress::Done);
    }
    let key = call
        .key
        .map(|key| runtime.evaluate_text(&token.process.programs[key], token.owner()))
        .transpose()?;
    let mut variables = if call.passes_all {
        runtime.visible(token.owner())
    } else {
        Variables::default()
    };
    variables.merge(match &call.passed {
        Some(mappings) => runtime.map_inputs(token, mappings)?,
        None => runtime.state.tracks[token.track].locals.clone(),
    });
    runtime.call(token, &process_id, key, variables)?;
    Ok(Progress::Waiting)
}
