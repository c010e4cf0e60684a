//! Values from and to text.

use super::{Arguments, range_text};
use crate::feel::{Builtin, Evaluation, Number, Outcome, Value};
use base64::prelude::{BASE64_STANDARD, Engine};

pub const TABLE: &[Builtin] = &[
    metered!("string", ["from"], |it, evaluation| {
        written(it.any(0), evaluation, |value| {
            (!value.is_null()).then(|| value.to_string())
        })
    }),
    pure!(
        "number",
        ["from"] | ["from", "grouping separator"] | ["from", "grouping separator", "decimal separator"],
        number
    ),
    pure!("range", ["from"], |it| range_text::parse(it.text(0)?)),
    metered!("to json", ["value"], |it, evaluation| {
        written(it.any(0), evaluation, |value| serde_json::to_string(value).ok())
    }),
    pure!("from json", ["json"] | ["value"], |it| serde_json::from_str::<Value>(
        it.text(0)?
    )
    .ok()),
    pure!("to base64", ["value"], |it| Some(BASE64_STANDARD.encode(it.text(0)?))),
    pure!("from base64", ["value"], |it| String::from_utf8(
        BASE64_STANDARD.decode(it.text(0)?).ok()?
    )
    .ok()),
];

/// Refuses a value whose text would be too large before any of it is written.
fn written(value: &Value, evaluation: &mut Evaluation, write: fn(&Value) -> Option<String>) -> Outcome {
    evaluation.reserve_text((value.size().weight as usize).saturating_mul(16))?;
    Ok(write(value).into())
}

fn number(arguments: Arguments) -> Option<Number> {
    let grouping = arguments.text_or(1, "").filter(|it| ["", " ", ",", "."].contains(it))?;
    let decimal = arguments
        .text_or(2, "")
        .filter(|it| it.is_empty() || [",", "."].contains(it) && *it != grouping)?;
    let text = arguments.text(0)?.replace(grouping, "");
    match decimal {
        "," if text.contains('.') => None,
        "," => Number::parse(&text.replace(',', ".")),
        _ => Number::parse(&text),
    }
}
