//! The built-in functions: those of DMN 1.5, and those that Camunda 8 adds.

/// A row for a function of its [`Arguments`] alone, which gives `None` for null. Forms are separated by `|`.
macro_rules! pure {
    ($name:literal, $([$($parameter:literal),*])|+, $body:expr) => {
        metered!($name, $([$($parameter),*])|+, |arguments, _| Ok(arguments.apply($body)))
    };
}

/// A row for a function that also needs the evaluation: to pay, to call, or for the time or the seed.
macro_rules! metered {
    ($name:literal, $([$($parameter:literal),*])|+, $body:expr) => {
        Builtin {
            name: $name,
            overloads: &[$(&[$($parameter),*]),+],
            variadic: false,
            call: |values, evaluation| {
                let body: fn(Arguments, &mut crate::feel::Evaluation) -> crate::feel::Outcome = $body;
                body(Arguments(values), evaluation)
            },
        }
    };
}

mod aggregates;
mod arguments;
mod booleans;
mod calendar;
mod contexts;
mod conversions;
mod lists;
mod numbers;
mod pattern;
mod range_text;
mod ranges;
mod regex;
mod sets;
mod sort;
mod strings;

use super::Builtin;
use arguments::Arguments;

static GROUPS: &[&[Builtin]] = &[
    aggregates::TABLE,
    booleans::TABLE,
    calendar::TABLE,
    contexts::TABLE,
    conversions::TABLE,
    lists::TABLE,
    numbers::TABLE,
    ranges::TABLE,
    regex::TABLE,
    sets::TABLE,
    sort::TABLE,
    strings::TABLE,
];

/// Every built-in function. The parser asks for them when it compiles, and never while it evaluates.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    GROUPS.iter().copied().flatten()
}

const fn variadic(builtin: Builtin) -> Builtin {
    Builtin {
        variadic: true,
        ..builtin
    }
}
