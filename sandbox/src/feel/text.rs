//! Values as text, the way `string()` gives them.

use super::{Range, RangeForm, Value, temporal};
use std::fmt::{Display, Formatter, Result};

/// A value within another, where a string needs its quotes.
struct Nested<'a>(&'a Value);

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Boolean(value) => value.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::String(text) => out.write_str(text),
            Self::List(items) => {
                out.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(out, "{}{}", separator(index), Nested(item))?;
                }
                out.write_str("]")
            }
            Self::Context(entries) => {
                out.write_str("{")?;
                for (index, (name, value)) in entries.iter().enumerate() {
                    out.write_str(separator(index))?;
                    let plain = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_ ".contains(it));
                    if plain { out.write_str(name) } else { quote(name, out) }?;
                    write!(out, ": {}", Nested(value))?;
                }
                out.write_str("}")
            }
            Self::Range(range) => range.fmt(out),
            Self::Function(function) => write!(out, "function({})", function.parameter_names().join(", ")),
            _ => temporal::write(self, out),
        }
    }
}

impl Display for Range {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let or_equal = |included| if included { "=" } else { "" };
        match (&self.start, &self.end) {
            (Some(start), _) if self.form == RangeForm::Equal => write!(out, "= {}", Nested(start)),
            (Some(start), _) if self.form == RangeForm::Unequal => write!(out, "!= {}", Nested(start)),
            (Some(start), Some(end)) => {
                let open = if self.start_included { '[' } else { '(' };
                let close = if self.end_included { ']' } else { ')' };
                write!(out, "{open}{}..{}{close}", Nested(start), Nested(end))
            }
            (Some(start), None) => write!(out, ">{} {}", or_equal(self.start_included), Nested(start)),
            (None, Some(end)) => write!(out, "<{} {}", or_equal(self.end_included), Nested(end)),
            (None, None) => out.write_str("(..)"),
        }
    }
}

impl Display for Nested<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.0 {
            Value::String(text) => quote(text, out),
            value => value.fmt(out),
        }
    }
}

fn quote(text: &str, out: &mut Formatter) -> Result {
    write!(out, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}
