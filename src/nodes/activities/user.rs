//! A user task waits until it is completed.

use crate::api::{Assigned, Fault};
use crate::evaluation::as_text;
use crate::model::{Assignment, ExpressionIx};
use crate::nodes::Progress;
use crate::ops::tokens::waits;
use crate::ops::{Runtime, Token};
use crate::state::Awaited;

pub fn execute(runtime: &mut Runtime, token: Token<'_>, assignment: &Assignment) -> Result<Progress, Fault> {
    if token.process.policy.passes_over_work {
        return Ok(Progress::Done);
    }
    let assigned = Assigned {
        assignee: texts(runtime, token, assignment.assignee)?.into_iter().next(),
        candidate_groups: split_at_commas(&texts(runtime, token, assignment.candidate_groups)?),
        candidate_users: split_at_commas(&texts(runtime, token, assignment.candidate_users)?),
        form_key: texts(runtime, token, assignment.form_key)?.into_iter().next(),
    };
    waits::open(runtime, token.owner(), token.index, Awaited::User(Box::new(assigned)));
    Ok(Progress::Waiting)
}

/// A setting gives a text, a list of them, or null for none.
fn texts(runtime: &mut Runtime, token: Token<'_>, setting: Option<ExpressionIx>) -> Result<Vec<String>, Fault> {
    let Some(setting) = setting else { return Ok(Vec::new()) };
    let program = &token.process.programs[setting];
    let value = runtime.evaluate().value(program, token.owner())?;
    let values = if value.view().is_list() {
        value.view().items().collect()
    } else {
        vec![value.view()]
    };
    let mut texts = Vec::new();
    for value in values {
        if !value.is_null() {
            texts.push(as_text(program, value)?.to_string());
        }
    }
    Ok(texts)
}

fn split_at_commas(texts: &[String]) -> Vec<String> {
    let names = texts.iter().flat_map(|text| text.split(',')).map(str::trim);
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}
