//! Dates, times and durations. Each function gives `None` for values that it does not apply to.

mod arithmetic;
mod date;
mod date_time;
pub mod duration;
mod properties;
pub mod rules;
mod time;
mod zone;

pub use arithmetic::{add, divide, multiply, negate, subtract};
pub use date::Date;
pub use date_time::DateTime;
pub use properties::property;
pub use time::Time;
pub use zone::{Zone, zones_named_in};

use super::Value;
use std::cmp::Ordering;
use std::fmt::{self, Display};

// In nanoseconds.
const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// The value of `@"text"`.
pub fn literal(text: &str) -> Option<Value> {
    (Date::parse(text).map(Value::Date))
        .or_else(|| DateTime::parse(text).map(Value::DateTime))
        .or_else(|| Time::parse(text).map(Value::Time))
        .or_else(|| duration::parse(text))
}

/// Writes a temporal value as ISO 8601 text.
pub fn write(value: &Value, out: &mut fmt::Formatter) -> fmt::Result {
    match value {
        Value::Date(date) => date.fmt(out),
        Value::Time(time) => time.fmt(out),
        Value::DateTime(moment) => moment.fmt(out),
        Value::DaysTime(span) => duration::write_days_time(duration::nanos(*span), out),
        Value::YearsMonths(months) => duration::write_years_months(*months, out),
        _ => Ok(()),
    }
}

/// `a = b`, for two values of the same type.
pub fn equals(a: &Value, b: &Value) -> Option<bool> {
    compare(a, b).map(Ordering::is_eq)
}

/// Times are compared to the millisecond, and only if their zones can be related.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    let order = |nanos: i128, a: &Time, b: &Time| nanos.cmp(&(a.nanos % MILLISECOND - b.nanos % MILLISECOND).into());
    match (a, b) {
        (Value::Date(a), Value::Date(b)) => Some(a.cmp(b)),
        (Value::Time(a), Value::Time(b)) => Some(order(a.since(b)?, a, b)),
        (Value::DateTime(a), Value::DateTime(b)) => Some(order(a.since(b)?, &a.time, &b.time)),
        (Value::DaysTime(a), Value::DaysTime(b)) => Some(a.cmp(b)),
        (Value::YearsMonths(a), Value::YearsMonths(b)) => Some(a.cmp(b)),
        _ => None,
    }
}

/// Unlike `str::parse`, takes no sign.
fn digits(text: &str) -> Option<i64> {
    text.parse()
        .ok()
        .filter(|_| text.starts_with(|first: char| first.is_ascii_digit()))
}

fn two_digits(text: &str) -> Option<i64> {
    digits(text).filter(|_| text.len() == 2)
}

/// The nanoseconds in the digits after a point. Finer digits are dropped.
fn fraction(decimals: &str) -> Option<i64> {
    let all_digits = decimals.bytes().all(|byte| byte.is_ascii_digit());
    digits(&format!("{decimals:0<9.9}")).filter(|_| all_digits)
}

fn write_fraction(out: &mut fmt::Formatter, nanos: i64) -> fmt::Result {
    if nanos == 0 {
        Ok(())
    } else {
        out.write_str(format!(".{nanos:09}").trim_end_matches('0'))
    }
}
