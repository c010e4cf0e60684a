//! A user task's dates and priority never decide where a token goes. So one that could never be read does not keep its
//! document from being deployed: the task goes without it, and a warning says so.

use super::{ExpressionIx, Kind, Process, Sandbox, calendar, describe};
use crate::read::{Expression, Findings, Form};
use crate::zones::TimeZone;

/// Returns the expressions that are no longer evaluated.
pub fn drop_unreadable(
    process: &mut Process,
    expressions: &[Expression],
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Vec<ExpressionIx> {
    let is_date: fn(&str) -> bool = |text| calendar::task_date(text, 0, &TimeZone::default()).is_some();
    let is_priority: fn(&str) -> bool = |text| text.trim().parse::<i32>().is_ok();
    let mut dropped = Vec::new();
    for node in &mut process.nodes {
        let Kind::UserTask(task) = &mut node.described.kind else {
            continue;
        };
        for (setting, is_readable, expected) in [
            (&mut task.due, is_date, calendar::EXPECTED_TASK_DATE),
            (&mut task.follow_up, is_date, calendar::EXPECTED_TASK_DATE),
            (&mut task.priority, is_priority, "a whole number"),
        ] {
            let Some(index) = *setting else { continue };
            let Expression { place, text, form } = &expressions[index];
            let flaw = match form {
                Form::Code(source) => sandbox.compile(source.clone()).err().map(|failure| describe(&failure)),
                _ if is_readable(text) => None,
                _ => Some(format!("expected {expected}")),
            };
            if let Some(flaw) = flaw {
                findings.warn(
                    "IGNORED_SETTING",
                    place,
                    format!("the task goes without '{text}': {flaw}"),
                );
                *setting = None;
                dropped.push(index);
            }
        }
    }
    dropped
}
