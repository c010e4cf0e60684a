//! Finds the expressions that call a Java bean, which only compiling them shows. A service task that calls one becomes
//! a job, and a user task goes without the setting.

use super::{ExpressionIx, Kind, Process, Sandbox};
use crate::read::{Expression, Findings, Form};

/// Returns the expressions that are no longer evaluated.
pub fn replace_calls(
    process: &mut Process,
    expressions: &[Expression],
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Vec<ExpressionIx> {
    let mut replaced = Vec::new();
    let mut calls_bean = |index: ExpressionIx, consequence: &str| {
        let Expression {
            place,
            form: Form::Code(source),
            ..
        } = &expressions[index]
        else {
            return false;
        };
        let Ok(code) = sandbox.compile(source.clone()) else {
            return false;
        };
        let Some(call) = code.unknown_calls.first() else {
            return false;
        };
        findings.warn(
            "UNKNOWN_CALL",
            place,
            format!("`{call}` is not known here, so {consequence}"),
        );
        replaced.push(index);
        true
    };
    for node in process.nodes.iter_mut().map(|node| &mut node.described) {
        match &mut node.kind {
            Kind::Script { script, otherwise, .. } => {
                if otherwise.is_some()
                    && calls_bean(*script, "the task is a job")
                    && let Some(job) = otherwise.take()
                {
                    node.kind = Kind::Job(job);
                }
            }
            Kind::UserTask(people) => {
                for setting in [
                    &mut people.assignee,
                    &mut people.candidate_groups,
                    &mut people.candidate_users,
                    &mut people.form_key,
                    &mut people.due,
                    &mut people.follow_up,
                    &mut people.priority,
                ] {
                    if let Some(expression) = *setting
                        && calls_bean(expression, "the task goes without this setting")
                    {
                        *setting = None;
                    }
                }
            }
            _ => {}
        }
    }
    replaced
}
