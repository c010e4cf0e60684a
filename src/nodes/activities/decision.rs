//! A business-rule task evaluates the latest decision of its id. The result is committed when the task completes.

use crate::api::{Fault, Variables};
use crate::model::{Decision, Shape};
use crate::nodes::Progress;
use crate::ops::data::mappings;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, task: &Decision) -> Result<Progress, Fault> {
    if token.process.policy.hides_data {
        return Ok(Progress::Done);
    }
    let (mut evaluation, registry) = runtime.evaluate_with_registry();
    let id = evaluation.text(&token.process.programs[task.decision], token.owner())?;
    if token.process.policy.passes_over_work && registry.decisions.find(&id).is_err() {
        return Ok(Progress::Done);
    }
    let outcome = evaluation.decide(registry, &id, task.shape, token.owner().into());
    let value = outcome.map_err(|error| token.node.place.fault(error))?;
    let mut locals = Variables::default();
    if let Some(name) = &task.rows {
        let rows = match task.shape {
            Shape::ResultList => Ok(value.clone()),
            _ => evaluation.decide(registry, &id, Shape::ResultList, token.owner().into()),
        };
        locals.insert(name, rows.map_err(|error| token.node.place.fault(error))?.view());
    }
    let mut result = Variables::default();
    match &task.result {
        Some(name) => result.insert(name, value.view()),
        None => result = Variables::from_object(value.view()),
    }
    mappings::admit(runtime, token, &result)?;
    if !locals.is_empty() {
        mappings::admit(runtime, token, &locals)?;
        runtime.state.add_locals(token.track, locals);
    }
    runtime.state.set_payload(token.track, result);
    Ok(Progress::Done)
}
