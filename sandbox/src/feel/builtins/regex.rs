//! Functions that search with a regular expression.

use super::{Arguments, pattern};
use crate::feel::{Builtin, Evaluation, Outcome, Value};
use regress::Regex;

pub const TABLE: &[Builtin] = &[
    pure!("matches", ["input", "pattern"] | ["input", "pattern", "flags"], |it| {
        Some(regex(it, 2)?.find(it.text(0)?).is_some())
    }),
    metered!(
        "replace",
        ["input", "pattern", "replacement"] | ["input", "pattern", "replacement", "flags"],
        replace
    ),
    metered!("split", ["string", "delimiter"], split),
    metered!("extract", ["string", "pattern"], extract),
];

enum Piece<'a> {
    Text(&'a str),
    Group(usize),
}

fn regex(arguments: Arguments, flags_at: usize) -> Option<Regex> {
    pattern::compile(arguments.text(1)?, arguments.text_or(flags_at, "")?)
}

fn replace(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let literal = arguments.text(3).is_some_and(|flags| flags.contains('q'));
    let template = arguments.text(2).and_then(|text| {
        if literal {
            Some(vec![Piece::Text(text)])
        } else {
            pieces(text)
        }
    });
    let (Some(input), Some(regex), Some(template)) = (arguments.text(0), regex(arguments, 3), template) else {
        return Ok(Value::Null);
    };
    let (mut output, mut done) = (String::new(), 0);
    for found in regex.find_iter(input) {
        evaluation.pay(template.len())?;
        output.push_str(&input[done..found.start()]);
        done = found.end();
        let group = |index| found.group(index).map_or("", |range| &input[range]);
        for piece in &template {
            let text = match *piece {
                Piece::Text(text) => text,
                Piece::Group(index) if index <= found.captures.len() => group(index),
                // As in XPath, `$12` without so many groups is `$1` and then a 2.
                Piece::Group(index @ 10..) => {
                    let first = if index / 10 <= found.captures.len() {
                        group(index / 10)
                    } else {
                        ""
                    };
                    &format!("{first}{}", index % 10)
                }
                Piece::Group(_) => "",
            };
            if output.len() + text.len() > output.capacity() {
                evaluation.reserve_text(output.len() + text.len())?;
            }
            output.push_str(text);
        }
    }
    Ok((output + &input[done..]).into())
}

/// Reads a replacement, in which `$1` is a group and a backslash makes the next character plain.
fn pieces(mut template: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    while let Some(at) = template.find(['$', '\\']) {
        let (plain, rest) = (&template[..at], &template[at + 1..]);
        let (piece, length) = if template[at..].starts_with('$') {
            let digits = rest.bytes().take(2).take_while(u8::is_ascii_digit).count();
            (Piece::Group(rest[..digits].parse().ok()?), digits)
        } else {
            let length = rest.chars().next()?.len_utf8();
            (Piece::Text(&rest[..length]), length)
        };
        pieces.extend([Piece::Text(plain), piece]);
        template = &rest[length..];
    }
    pieces.push(Piece::Text(template));
    Some(pieces)
}

fn split(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let (Some(input), Some(regex)) = (arguments.text(0), regex(arguments, 2)) else {
        return Ok(Value::Null);
    };
    let (mut parts, mut done) = (Vec::new(), 0);
    // An empty match at either end separates nothing.
    for found in regex
        .find_iter(input)
        .filter(|found| found.end() > 0 && found.start() < input.len())
    {
        keep(&input[done..found.start()], &mut parts, evaluation)?;
        done = found.end();
    }
    keep(&input[done..], &mut parts, evaluation)?;
    Ok(parts.into())
}

fn extract(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let (Some(input), Some(regex)) = (arguments.text(0), regex(arguments, 2)) else {
        return Ok(Value::Null);
    };
    let mut parts = Vec::new();
    regex
        .find_iter(input)
        .try_for_each(|found| keep(&input[found.range], &mut parts, evaluation))?;
    Ok(parts.into())
}

/// Many short parts take far more memory than the text that they came from.
fn keep(part: &str, parts: &mut Vec<Value>, evaluation: &mut Evaluation) -> Outcome<()> {
    if parts.len() == parts.capacity() {
        evaluation.reserve_text(parts.len() * 16)?;
    }
    parts.push(part.into());
    Ok(())
}
