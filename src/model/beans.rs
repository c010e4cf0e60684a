//! Only compiling shows whether an expression calls a Java bean. Where the host can stand in for one, it does.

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
        let Some(call) = sandbox
            .compile(source.clone())
            .ok()
            .and_then(|code| code.unknown_calls.into_iter().next())
        else {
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
                let script = *script;
                if let Some(job) = otherwise.take_if(|_| calls_bean(script, "the task is a job")) {
                    node.kind = Kind::Job(job);
                }
            }
            Kind::UserTask(people) => {
                for setting in [
                    &mut people.assignee,
                    &mut people.candidate_groups,
                    &mut people.candidate_users,
                    &mut people.form_key,
                ] {
                    setting.take_if(|expression| calls_bean(*expression, "the task goes without this setting"));
                }
            }
            _ => {}
        }
    }
    replaced
}
