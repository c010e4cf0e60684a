//! The operators, where an operand is temporal.

use super::DateTime;
use super::duration::{days_time, nanos, years_months};
use crate::feel::{Number, Rounding, Value};

pub fn add(a: &Value, b: &Value) -> Option<Value> {
    shift(a, b).or_else(|| shift(b, a))
}

fn shift(value: &Value, by: &Value) -> Option<Value> {
    match (value, by) {
        (Value::Date(date), Value::YearsMonths(months)) => Some(date.plus_months(*months)?.into()),
        (Value::Date(date), Value::DaysTime(span)) => Some(DateTime::midnight(*date).plus(nanos(*span))?.date.into()),
        (Value::DateTime(moment), Value::YearsMonths(months)) => {
            Some(DateTime::new(moment.date.plus_months(*months)?, moment.time.clone()).into())
        }
        (Value::DateTime(moment), Value::DaysTime(span)) => Some(moment.plus(nanos(*span))?.into()),
        (Value::Time(time), Value::DaysTime(span)) => Some(time.plus(nanos(*span)).into()),
        (Value::DaysTime(a), Value::DaysTime(b)) => a.checked_add(b).map(Value::DaysTime),
        (Value::YearsMonths(a), Value::YearsMonths(b)) => a.checked_add(*b).map(Value::YearsMonths),
        _ => None,
    }
}

pub fn subtract(a: &Value, b: &Value) -> Option<Value> {
    let moment = |value: &Value| match value {
        Value::Date(date) => Some(DateTime::midnight(*date)),
        Value::DateTime(moment) => Some(moment.clone()),
        _ => None,
    };
    match (a, b) {
        (_, Value::DaysTime(_) | Value::YearsMonths(_)) => shift(a, &negate(b)?),
        (Value::Time(a), Value::Time(b)) => days_time(a.since(b)?),
        _ => days_time(moment(a)?.since(&moment(b)?)?),
    }
}

pub fn multiply(a: &Value, b: &Value) -> Option<Value> {
    let ((duration, Value::Number(factor)) | (Value::Number(factor), duration)) = (a, b) else {
        return None;
    };
    with_length(duration, length(duration)?.checked_mul(*factor)?)
}

pub fn divide(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (_, Value::Number(divisor)) => with_length(a, length(a)?.checked_div(*divisor)?),
        (Value::DaysTime(_), Value::DaysTime(_)) | (Value::YearsMonths(_), Value::YearsMonths(_)) => {
            Some(length(a)?.checked_div(length(b)?)?.into())
        }
        _ => None,
    }
}

pub fn negate(value: &Value) -> Option<Value> {
    with_length(value, -length(value)?)
}

/// In the smallest unit of the duration's kind.
fn length(duration: &Value) -> Option<Number> {
    match duration {
        Value::DaysTime(span) => Number::new(nanos(*span), 0),
        Value::YearsMonths(months) => Some((*months).into()),
        _ => None,
    }
}

fn with_length(kind: &Value, length: Number) -> Option<Value> {
    // Rounded first, so that three months times a third is not cut to nothing.
    let length = length
        .round(12, Rounding::HalfEven)?
        .round(0, Rounding::Down)?
        .to_i128()?;
    if matches!(kind, Value::DaysTime(_)) {
        days_time(length)
    } else {
        years_months(length)
    }
}
