//! The parts of temporal values that a path can read.

use super::duration::days_time;
use super::{Date, HOUR, MINUTE, SECOND, Time, Zone};
use crate::feel::Value;

/// `value.name`, such as `year` or `time offset`.
pub fn property(value: &Value, name: &str) -> Option<Value> {
    let count = match (value, name) {
        (Value::Date(date), _) => return of_date(*date, name),
        (Value::Time(time), _) => return of_time(time, name),
        (Value::DateTime(moment), "time offset") => return days_time((moment.offset()? * SECOND).into()),
        (Value::DateTime(moment), _) => return of_date(moment.date, name).or_else(|| of_time(&moment.time, name)),
        (Value::YearsMonths(months), "years") => months / 12,
        (Value::YearsMonths(months), "months") => months % 12,
        (Value::DaysTime(span), "days") => span.num_days(),
        (Value::DaysTime(span), "hours") => span.num_hours() % 24,
        (Value::DaysTime(span), "minutes") => span.num_minutes() % 60,
        (Value::DaysTime(span), "seconds") => span.num_seconds() % 60,
        _ => return None,
    };
    Some(count.into())
}

fn of_date(date: Date, name: &str) -> Option<Value> {
    match name {
        "year" => Some(date.year().into()),
        "month" => Some(date.month().into()),
        "day" => Some(date.day().into()),
        "weekday" => Some(date.weekday().into()),
        _ => None,
    }
}

fn of_time(time: &Time, name: &str) -> Option<Value> {
    match (name, &time.zone) {
        ("hour", _) => Some((time.nanos / HOUR).into()),
        ("minute", _) => Some((time.nanos / MINUTE % 60).into()),
        ("second", _) => Some((time.nanos / SECOND % 60).into()),
        ("time offset", zone) => days_time((zone.offset()? * SECOND).into()),
        ("timezone", Zone::Named(name) | Zone::Following(_, name)) => Some(name.clone().into()),
        _ => None,
    }
}
