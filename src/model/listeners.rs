//! A model often runs well without a listener, so one that the engine cannot run is left out with a warning.

use super::{ExpressionIx, Listener, Moment, Process, Sandbox, describe};
use crate::read::{Expression, Findings, Form};

/// Returns the expressions that are no longer evaluated.
pub fn drop_unusable(
    process: &mut Process,
    expressions: &[Expression],
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Vec<ExpressionIx> {
    let mut dropped = Vec::new();
    let mut is_usable = |listener: &Listener| {
        let Expression {
            place,
            form: Form::Code(source),
            ..
        } = &expressions[listener.script]
        else {
            return true;
        };
        let reason = match sandbox.compile(source.clone()) {
            Ok(code) if code.unknown_calls.is_empty() => return true,
            Ok(code) => format!("`{}` is not known here", code.unknown_calls[0]),
            Err(failure) => format!("it does not compile: {}", describe(&failure)),
        };
        findings.warn(
            "IGNORED_SETTING",
            place,
            format!("the listener is ignored, because {reason}"),
        );
        dropped.push(listener.script);
        false
    };
    process.listeners.retain(&mut is_usable);
    for node in &mut process.nodes {
        node.described.listeners.retain(&mut is_usable);
    }
    for flow in &mut process.flows {
        flow.listeners.retain(&mut is_usable);
    }
    process.has_listeners = !process.listeners.is_empty()
        || process.nodes.iter().any(|node| !node.listeners.is_empty())
        || process.flows.iter().any(|flow| !flow.listeners.is_empty());
    warn_of_interruptions(process, expressions, findings);
    dropped
}

fn warn_of_interruptions(process: &Process, expressions: &[Expression], findings: &mut Findings) {
    let is_interrupting = |&event: &usize| {
        let event = &process.nodes[event];
        event.interrupting && !event.is_about_compensation()
    };
    for node in process
        .nodes
        .iter()
        .filter(|node| node.boundaries.iter().any(is_interrupting))
    {
        for listener in node.listeners.iter().filter(|found| found.moment == Moment::End) {
            let message = "the listener runs when the activity completes, but not when it is interrupted";
            findings.warn("IGNORED_SETTING", &expressions[listener.script].place, message);
        }
    }
}
