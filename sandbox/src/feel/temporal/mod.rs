//! Dates, times and durations. Each function gives `None` for values that it does not apply to.

use super::Value;
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Zone {
    /// Seconds east of UTC.
    Offset(i32),
    /// Such as `Europe/Paris`.
    Named(Rc<str>),
}

#[derive(Clone)]
pub struct Time {
    pub local: NaiveTime,
    pub zone: Option<Zone>,
}

#[derive(Clone)]
pub struct DateTime {
    pub local: NaiveDateTime,
    pub zone: Option<Zone>,
}

impl DateTime {
    /// The start of a day in UTC.
    pub fn midnight(date: NaiveDate) -> Self {
        Self { local: date.and_time(NaiveTime::MIN), zone: Some(Zone::Offset(0)) }
    }
}

/// The value of `@"text"`.
pub fn literal(text: &str) -> Option<Value> {
    None
}

/// Writes a temporal value as ISO 8601 text.
pub fn write(value: &Value, out: &mut fmt::Formatter) -> fmt::Result {
    Ok(())
}

/// `a = b`, for two values of the same type.
pub fn equals(a: &Value, b: &Value) -> Option<bool> {
    compare(a, b).map(Ordering::is_eq)
}

pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    None
}

/// `a + b`, where they are not both numbers or both strings. The other operators are called likewise.
pub fn add(a: &Value, b: &Value) -> Option<Value> {
    None
}

pub fn subtract(a: &Value, b: &Value) -> Option<Value> {
    None
}

pub fn multiply(a: &Value, b: &Value) -> Option<Value> {
    None
}

pub fn divide(a: &Value, b: &Value) -> Option<Value> {
    None
}

pub fn negate(value: &Value) -> Option<Value> {
    None
}

/// `value.name`, such as `year` or `time offset`.
pub fn property(value: &Value, name: &str) -> Option<Value> {
    None
}
