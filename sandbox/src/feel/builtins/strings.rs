//! Functions on strings. Positions and lengths count code points.

use super::Arguments;
use super::arguments::text;
use crate::feel::{Builtin, Evaluation, Outcome, Value};

pub const TABLE: &[Builtin] = &[
    pure!(
        "substring",
        ["string", "start position"] | ["string", "start position", "length"],
        substring
    ),
    pure!("string length", ["string"], |it| Some(it.text(0)?.chars().count())),
    pure!("upper case", ["string"], |it| Some(it.text(0)?.to_uppercase())),
    pure!("lower case", ["string"], |it| Some(it.text(0)?.to_lowercase())),
    pure!("substring before", ["string", "match"], |it| Some(around(it)?.0)),
    pure!("substring after", ["string", "match"], |it| Some(around(it)?.1)),
    pure!("contains", ["string", "match"], |it| Some(
        it.text(0)?.contains(it.text(1)?)
    )),
    pure!("starts with", ["string", "match"], |it| Some(
        it.text(0)?.starts_with(it.text(1)?)
    )),
    pure!("ends with", ["string", "match"], |it| Some(
        it.text(0)?.ends_with(it.text(1)?)
    )),
    metered!(
        "string join",
        ["list"] | ["list", "delimiter"] | ["list", "delimiter", "prefix", "suffix"],
        join
    ),
    pure!("is blank", ["string"], |it| Some(it.text(0)?.trim().is_empty())),
    pure!("trim", ["string"], |it| Some(it.text(0)?.trim())),
    metered!("uuid", [], |_, evaluation| Ok(uuid(
        evaluation.random(),
        evaluation.random()
    )
    .into())),
];

fn substring(arguments: Arguments) -> Option<String> {
    let characters = arguments.text(0)?.chars();
    let count = characters.clone().count();
    let start = match arguments.truncated(1)? {
        0 => return None,
        1.. => arguments.position(1, count).unwrap_or(count),
        _ => arguments.position(1, count).unwrap_or(0),
    };
    Some(characters.skip(start).take(arguments.length(2)?).collect())
}

/// Both sides are empty if there is no match.
fn around(arguments: Arguments<'_>) -> Option<(&str, &str)> {
    Some(arguments.text(0)?.split_once(arguments.text(1)?).unwrap_or_default())
}

fn join(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let parts: Option<Vec<&str>> = arguments
        .list(0)
        .and_then(|items| items.iter().filter(|item| !item.is_null()).map(text).collect());
    let (Some(parts), [Some(delimiter), Some(prefix), Some(suffix)]) =
        (parts, [1, 2, 3].map(|index| arguments.text_or(index, "")))
    else {
        return Ok(Value::Null);
    };
    evaluation.reserve_text(delimiter.len().saturating_mul(parts.len()))?;
    Ok([prefix, &parts.join(delimiter), suffix].concat().into())
}

/// Version 4.
fn uuid(high: u64, low: u64) -> String {
    let hex = format!("{:016x}{:016x}", high & !0xf000 | 0x4000, low >> 2 | 1 << 63);
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}
