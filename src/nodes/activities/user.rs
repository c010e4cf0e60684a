//! A user task waits until it is completed.

use crate::api::{Assigned, Fault, JsonView, Variables};
use crate::evaluation::{as_text, wrong_kind};
use crate::model::calendar::{self, Period};
use crate::model::{Assignment, ExpressionIx, Moment, split_at_commas};
use crate::nodes::{Progress, listeners};
use crate::ops::tokens::waits;
use crate::ops::{Runtime, Token};
use crate::state::{Awaited, Wait};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, assignment: &Assignment) -> Result<Progress, Fault> {
    let passes_over_work = token.process.policy.passes_over_work;
    let has_listeners = !token.node.listeners.is_empty();
    if passes_over_work && !has_listeners {
        return Ok(Progress::Done);
    }
    let mut assigned = Assigned {
        assignee: texts(runtime, token, assignment.assignee)?.into_iter().next(),
        candidate_groups: split_at_commas(&texts(runtime, token, assignment.candidate_groups)?),
        candidate_users: split_at_commas(&texts(runtime, token, assignment.candidate_users)?),
        form_key: texts(runtime, token, assignment.form_key)?.into_iter().next(),
        due: date(runtime, token, assignment.due)?,
        follow_up: date(runtime, token, assignment.follow_up)?,
        priority: priority(runtime, token, assignment.priority)?,
    };
    let number = runtime.state.next_wait_number();
    if has_listeners && !notify_listeners(runtime, token, number, &mut assigned)? {
        return Ok(Progress::Gone);
    }
    if passes_over_work {
        return Ok(Progress::Done);
    }
    let awaited = Awaited::User(Box::new(assigned));
    waits::open_numbered(runtime, Wait::new(number, token.owner(), token.index, awaited));
    Ok(Progress::Waiting)
}

/// Listeners may change who is to do the task. Returns whether the token goes on.
fn notify_listeners(
    runtime: &mut Runtime,
    token: Token<'_>,
    wait_number: u64,
    assigned: &mut Assigned,
) -> Result<bool, Fault> {
    let mut task = Variables::default();
    task.set("id", runtime.state.ids().wait(wait_number));
    task.set("assignee", assigned.assignee.clone());
    task.set("candidateUsers", assigned.candidate_users.clone());
    task.set("candidateGroups", assigned.candidate_groups.clone());
    let text = |value: JsonView<'_>| value.as_str().map(String::from);
    if !listeners::notify(runtime, token, Moment::TaskCreated, &mut task)? {
        return Ok(false);
    }
    let is_assigned = task.view("assignee").and_then(text).is_some();
    if is_assigned && !listeners::notify(runtime, token, Moment::TaskAssigned, &mut task)? {
        return Ok(false);
    }
    let list = |name| {
        task.view(name)
            .into_iter()
            .flat_map(JsonView::items)
            .filter_map(text)
            .collect()
    };
    assigned.candidate_users = list("candidateUsers");
    assigned.candidate_groups = list("candidateGroups");
    assigned.assignee = task.view("assignee").and_then(text);
    if token
        .node
        .listeners
        .iter()
        .any(|listener| listener.moment == Moment::TaskCompleted)
    {
        runtime.state.set_task(token.track, task);
    }
    Ok(true)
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

/// A setting gives a date, a duration, a number of milliseconds since 1970, or else null or an empty text for none.
fn date(runtime: &mut Runtime, token: Token<'_>, setting: Option<ExpressionIx>) -> Result<Option<i64>, Fault> {
    let Some(setting) = setting else { return Ok(None) };
    let program = &token.process.programs[setting];
    let value = runtime.evaluate().value(program, token.owner())?;
    let (value, text) = (value.view(), value.view().as_str());
    if value.is_null() || text.as_deref() == Some("") {
        return Ok(None);
    }
    let time = match (value.as_f64(), text) {
        (Some(milliseconds), _) => Period::of(milliseconds as i64).after(0, 1),
        (_, Some(text)) => calendar::task_date(&text, runtime.state.now(), &runtime.settings.time_zone),
        _ => None,
    };
    match time {
        Some(time) => Ok(Some(time)),
        None => Err(wrong_kind(program, calendar::EXPECTED_TASK_DATE, value)),
    }
}

fn priority(runtime: &mut Runtime, token: Token<'_>, setting: Option<ExpressionIx>) -> Result<Option<i32>, Fault> {
    let Some(setting) = setting else { return Ok(None) };
    let program = &token.process.programs[setting];
    let value = runtime.evaluate().value(program, token.owner())?;
    let value = value.view();
    if value.is_null() {
        return Ok(None);
    }
    match value.as_str().unwrap_or(value.text().into()).trim().parse() {
        Ok(priority) => Ok(Some(priority)),
        Err(_) => Err(wrong_kind(program, "a whole number", value)),
    }
}
