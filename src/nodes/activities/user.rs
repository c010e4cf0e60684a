//! A user task waits until it is completed.

use crate::api::Assigned;
use crate::model::{Assignment, ExpressionIx};
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token, as_text};
use crate::state::Awaited;
use serde_json::Value;

pub fn execute(runtime: &mut Runtime, token: Token<'_>, assignment: &Assignment) -> Result<Progress, Fault> {
    if token.process.options.simulate {
        return Ok(Progress::Done);
    }
    let mut texts = |setting| texts(runtime, token, setting);
    let split = |texts: Vec<String>| {
        texts
            .iter()
            .flat_map(|text| text.split(','))
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect()
    };
    let assigned = Assigned {
        assignee: texts(assignment.assignee)?.into_iter().next(),
        candidate_groups: split(texts(assignment.candidate_groups)?),
        candidate_users: split(texts(assignment.candidate_users)?),
        form_key: texts(assignment.form_key)?.into_iter().next(),
    };
    runtime.open_wait(
        token.owner(),
        runtime.state.tracks[token.track].node,
        Awaited::User(Box::new(assigned)),
    );
    Ok(Progress::Waiting)
}

/// A setting gives a text, a list of them, or null for none.
fn texts(runtime: &mut Runtime, token: Token<'_>, setting: Option<ExpressionIx>) -> Result<Vec<String>, Fault> {
    let Some(program) = setting.map(|setting| &token.process.programs[setting]) else {
        return Ok(Vec::new());
    };
    let value = runtime.evaluate(program, token.owner())?;
    let values = value.as_array().map_or(std::slice::from_ref(&*value), Vec::as_slice);
    values
        .iter()
        .filter(|value| **value != Value::Null)
        .map(|value| Ok(as_text(program, value)?.to_string()))
        .collect()
}
