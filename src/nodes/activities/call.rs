//! A call activity runs the latest version of a process as a child instance, and completes with its variables.

use crate::api::{Fault, Skip, Variables};
use crate::model::Call;
use crate::nodes::{Progress, skipped};
use crate::ops::data::mappings;
use crate::ops::scopes::calls;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, call: &Call) -> Result<Progress, Fault> {
    let programs = &token.process.programs;
    let process_id = runtime.evaluate().text(&programs[call.process], token.owner())?;
    let policy = token.process.policy;
    if (policy.passes_over_work || policy.hides_data) && runtime.registry.get(&process_id, None).is_none() {
        let called = process_id.to_string();
        skipped::report(runtime, token, Skip::NotDeployed { called });
        return super::plain::execute(runtime, token);
    }
    let key = match call.key {
        Some(key) => Some(runtime.evaluate().text(&programs[key], token.owner())?),
        None => None,
    };
    let mut variables = if call.passes_all {
        runtime.state.visible(token.owner())
    } else {
        Variables::default()
    };
    match &call.passed {
        Some(passed) => variables.merge(mappings::passed(runtime, token, passed)?),
        None => variables.merge_from(&runtime.state.track(token.track).locals),
    }
    calls::call(runtime, token, &process_id, key, variables).map_err(|error| token.node.place.fault(error))?;
    Ok(Progress::Waiting)
}
