//! Turns what went wrong in an expression into an error or a fault.

use crate::api::{Error, ErrorCode, Fault, JsonView};
use crate::model::{Program, describe};
use bpmn_wasm_sandbox::wire::Failure;

pub fn error_of(text: &str, failure: &Failure) -> Error {
    let message = format!("`{}` failed: {}", excerpt(text), describe(failure));
    match failure {
        Failure::Exhausted { .. } => Error::new(ErrorCode::LimitExceeded, message),
        Failure::Unset { name } => Error::new(ErrorCode::ExpressionFailed, message).with("variable", name),
        _ => Error::new(ErrorCode::ExpressionFailed, message),
    }
}

pub fn fault_of(program: &Program, failure: &Failure) -> Fault {
    program.place.fault(error_of(&program.text, failure))
}

pub fn wrong_kind(program: &Program, expected: &str, found: JsonView<'_>) -> Fault {
    let message = format!(
        "`{}` must give {expected}, but gave {}",
        excerpt(&program.text),
        excerpt(found.text())
    );
    program.place.fault(Error::new(ErrorCode::ExpressionFailed, message))
}

fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let shown: String = line.chars().take(80).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}
