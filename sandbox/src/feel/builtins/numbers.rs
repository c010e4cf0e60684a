//! Functions on numbers.

use super::Arguments;
use crate::feel::{Builtin, Number, Rounding, Value, temporal};
use std::ops::RangeInclusive;

/// The scales of decimal128.
const SCALES: RangeInclusive<i64> = -6111..=6176;

pub const TABLE: &[Builtin] = &[
    pure!("decimal", ["n", "scale"], |it| round(it, Rounding::HalfEven)),
    pure!("floor", ["n"] | ["n", "scale"], |it| round(it, Rounding::Floor)),
    pure!("ceiling", ["n"] | ["n", "scale"], |it| round(it, Rounding::Ceiling)),
    pure!("round up", ["n"] | ["n", "scale"], |it| round(it, Rounding::Up)),
    pure!("round down", ["n"] | ["n", "scale"], |it| round(it, Rounding::Down)),
    pure!("round half up", ["n"] | ["n", "scale"], |it| round(
        it,
        Rounding::HalfUp
    )),
    pure!("round half down", ["n"] | ["n", "scale"], |it| round(
        it,
        Rounding::HalfDown
    )),
    pure!("abs", ["n"], |it| abs(it.single(0))),
    pure!("modulo", ["dividend", "divisor"], |it| modulo(
        it.number(0)?,
        it.number(1)?
    )),
    pure!("sqrt", ["number"], |it| it
        .number(0)
        .filter(|number| !number.is_negative())?
        .sqrt()),
    pure!("log", ["number"], |it| it.number(0)?.ln()),
    pure!("exp", ["number"], |it| it.number(0)?.exp()),
    pure!("odd", ["number"], |it| is_odd(it.number(0)?)),
    pure!("even", ["number"], |it| Some(!is_odd(it.number(0)?)?)),
    metered!("random number", [], |_, evaluation| {
        Ok(Number::new((evaluation.random() % 10_u64.pow(15)).into(), -15).into())
    }),
];

fn round(arguments: Arguments, rounding: Rounding) -> Option<Number> {
    let scale = if arguments.count() == 1 {
        0
    } else {
        arguments.truncated(1).filter(|it| SCALES.contains(it))?
    };
    arguments.number(0)?.round(scale as i32, rounding)
}

fn abs(value: &Value) -> Option<Value> {
    match value {
        Value::Number(number) => Some(number.abs().into()),
        Value::YearsMonths(..0) => temporal::negate(value),
        Value::YearsMonths(_) => Some(value.clone()),
        Value::DaysTime(span) => Some(Value::DaysTime(span.abs())),
        _ => None,
    }
}

/// Has the sign of the divisor. A quotient of more than 34 digits hides the remainder, and gives null.
fn modulo(dividend: Number, divisor: Number) -> Option<Number> {
    let quotient = dividend.checked_div(divisor)?.round(0, Rounding::Floor)?;
    if quotient.abs() >= Number::new(1, 34)? {
        return None;
    }
    let rest = dividend.checked_sub(divisor.checked_mul(quotient)?)?;
    // The division may have rounded up to a whole number.
    if rest != Number::ZERO && rest.is_negative() != divisor.is_negative() {
        rest.checked_add(divisor)
    } else {
        Some(rest)
    }
}

fn is_odd(number: Number) -> Option<bool> {
    // A whole number that is too long for 128 bits ends in zeros.
    number
        .is_integer()
        .then(|| number.to_i128().is_some_and(|whole| whole % 2 != 0))
}
