//! A business-rule task evaluates the latest decision of its id. The result is committed when the task completes.

use crate::api::Variables;
use crate::model::Decision;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use serde_json::Value;

pub fn execute(runtime: &mut Runtime, token: Token<'_>, task: &Decision) -> Result<Progress, Fault> {
    let fault = |error| token.node.place.fault(error);
    let id = runtime.evaluate_text(&token.process.programs[task.decision], token.owner())?;
    if token.process.options.simulate && runtime.registry.decisions.find(&id).is_err() {
        return Ok(Progress::Done);
    }
    let value = runtime.decide(&id, task.shape, token.owner().into()).map_err(fault)?;
    let mut result = Variables::default();
    match (&task.result, value) {
        (Some(name), value) => result.set(name, value),
        (None, Value::Object(entries)) => result = entries.into(),
        (None, _) => {}
    }
    result.check(&runtime.options.limits).map_err(fault)?;
    runtime.state.tracks[token.track].payload = result;
    Ok(Progress::Done)
}
