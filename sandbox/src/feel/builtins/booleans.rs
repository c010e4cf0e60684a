//! Negation, identity, and the handling of null.

use super::Arguments;
use super::arguments::boolean;
use crate::feel::{Builtin, Evaluation, Outcome, Value};
use crate::wire::Failure;

pub const TABLE: &[Builtin] = &[
    pure!("not", ["negand"], |it| Some(!boolean(it.single(0))?)),
    pure!("is", ["value1", "value2"], |it| Some(is(it.any(0), it.any(1)))),
    pure!("is defined", ["value"], |it| Some(!it.any(0).is_null())),
    pure!("get or else", ["value", "default"], |it| it
        .0
        .iter()
        .find(|value| !value.is_null())
        .cloned()),
    // The other arguments describe the value to a language model, and are read from the model's text.
    pure!(
        "fromAi",
        ["value"]
            | ["value", "description"]
            | ["value", "description", "type"]
            | ["value", "description", "type", "schema"]
            | ["value", "description", "type", "schema", "options"],
        |it| Some(it.any(0).clone())
    ),
    metered!(
        "assert",
        ["value", "condition"] | ["value", "condition", "cause"],
        assert
    ),
];

/// Unlike `=`, tells the same instant in two zones apart.
fn is(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Time(a), Value::Time(b)) => a == b,
        (Value::DateTime(a), Value::DateTime(b)) => a == b,
        _ => a == b,
    }
}

fn assert(arguments: Arguments, _: &mut Evaluation) -> Outcome {
    if arguments.single(1).is_true() {
        return Ok(arguments.any(0).clone());
    }
    let message = arguments
        .text(2)
        .unwrap_or("the condition of an assertion is not met")
        .into();
    Err(Box::new(Failure::Thrown { message }))
}
