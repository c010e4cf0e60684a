//! The text that `range()` reads: an interval between two literals.

use crate::feel::temporal::{self, Date, DateTime, Time, duration};
use crate::feel::{Number, Range, Value};

pub fn parse(text: &str) -> Option<Range> {
    let text = text.trim();
    let (start, end) = split_ends(text.strip_prefix(['[', '(', ']'])?.strip_suffix([']', ')', '['])?)?;
    let (start, end) = (literal(start.trim())?, literal(end.trim())?);
    start
        .compare(&end)?
        .is_le()
        .then(|| Range::new(text.starts_with('['), start, end, text.ends_with(']')))
}

/// Splits at the first `..` outside a string.
fn split_ends(text: &str) -> Option<(&str, &str)> {
    let (mut quoted, mut characters) = (false, text.char_indices());
    loop {
        match characters.next()? {
            (_, '"') => quoted = !quoted,
            (_, '\\') => _ = characters.next(),
            (at, '.') if !quoted && text[at..].starts_with("..") => return Some((&text[..at], &text[at + 2..])),
            _ => {}
        }
    }
}

fn literal(text: &str) -> Option<Value> {
    let string = |quoted| serde_json::from_str::<String>(quoted).ok();
    if text.starts_with('"') {
        return string(text).map(Value::from);
    }
    if let Some(quoted) = text.strip_prefix('@') {
        return temporal::literal(&string(quoted)?);
    }
    let Some((function, rest)) = text.split_once('(') else {
        return Number::parse(text).map(Value::from);
    };
    let argument = string(rest.strip_suffix(')')?)?;
    match function.trim_end() {
        "date" => Date::parse(&argument).map(Value::from),
        "time" => Time::parse(&argument).map(Value::from),
        "date and time" => DateTime::parse(&argument).map(Value::from),
        "duration" => duration::parse(&argument),
        _ => None,
    }
}
