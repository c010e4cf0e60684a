//! Functions that make temporal values, and those that place a date in the calendar.

use super::Arguments;
use crate::feel::temporal::{Date, DateTime, Time, Zone, duration};
use crate::feel::{Builtin, Evaluation, Rounding, Value};

const DAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
const MONTHS: &str = "January February March April May June July August September October November December";

pub const TABLE: &[Builtin] = &[
    pure!("date", ["from"] | ["year", "month", "day"], date),
    pure!(
        "time",
        ["from"] | ["hour", "minute", "second"] | ["hour", "minute", "second", "offset"],
        time
    ),
    pure!(
        "date and time",
        ["from"] | ["date", "time"] | ["date", "timezone"],
        date_and_time
    ),
    pure!("duration", ["from"], |it| duration::parse(it.text(0)?)),
    pure!("years and months duration", ["from", "to"], |it| {
        Some(Value::YearsMonths(it.date(0)?.months_until(it.date(1)?)))
    }),
    metered!("now", [], |_, evaluation| Ok(now(evaluation).into())),
    metered!("today", [], |_, evaluation| Ok(now(evaluation)
        .map(|now| now.date)
        .into())),
    pure!("day of year", ["date"], |it| it.date(0).map(Date::day_of_year)),
    pure!("week of year", ["date"], |it| it.date(0).map(Date::week_of_year)),
    pure!("day of week", ["date"], |it| DAYS
        .split(' ')
        .nth(it.date(0)?.weekday() as usize - 1)),
    pure!("month of year", ["date"], |it| MONTHS
        .split(' ')
        .nth(it.date(0)?.month() as usize - 1)),
    pure!("last day of month", ["date"], |it| it.date(0)?.last_of_month()),
    pure!("cycle", ["interval"] | ["repetitions", "interval"], cycle),
];

fn now(evaluation: &Evaluation) -> Option<DateTime> {
    DateTime::from_epoch_millis(evaluation.now as i64)
}

/// A repeating interval, as a timer takes it.
fn cycle(arguments: Arguments) -> Option<String> {
    let interval = arguments.single(arguments.count().checked_sub(1)?);
    let repetitions = match arguments.single(0) {
        Value::Null => String::new(),
        _ if arguments.count() == 1 => String::new(),
        _ => u32::try_from(arguments.truncated(0)?).ok()?.to_string(),
    };
    matches!(interval, Value::DaysTime(_) | Value::YearsMonths(_)).then(|| format!("R{repetitions}/{interval}"))
}

fn date(arguments: Arguments) -> Option<Date> {
    let whole = |index| arguments.number(index)?.to_i64();
    match arguments.count() {
        1 => arguments.text(0).map_or(arguments.date(0), Date::parse),
        _ => Date::new(whole(0)?, whole(1)?, whole(2)?),
    }
}

fn time(arguments: Arguments) -> Option<Time> {
    match arguments.single(0) {
        _ if arguments.count() > 1 => time_from_parts(arguments),
        Value::String(text) => Time::parse(text),
        Value::Time(time) => Some(time.clone()),
        Value::DateTime(moment) => Some(moment.time.clone()),
        Value::Date(date) => Some(DateTime::midnight(*date).time),
        _ => None,
    }
}

fn time_from_parts(arguments: Arguments) -> Option<Time> {
    let zone = match arguments.single(3) {
        Value::Null => Zone::Local,
        Value::DaysTime(offset) => Zone::from_seconds(offset.num_seconds())?,
        _ => return None,
    };
    let nanos = arguments
        .number(2)?
        .checked_mul(1_000_000_000_i64.into())?
        .round(0, Rounding::Floor)?;
    Time::new(
        arguments.number(0)?.to_i64()?,
        arguments.number(1)?.to_i64()?,
        nanos.to_i64()?,
        zone,
    )
}

fn date_and_time(arguments: Arguments) -> Option<DateTime> {
    match (arguments.single(0), arguments.0.get(1).map(Value::single)) {
        (Value::String(text), None) => {
            DateTime::parse(text).or_else(|| Some(DateTime::start_of(Date::parse(text)?, Zone::Local)))
        }
        (Value::DateTime(moment), None) => Some(moment.clone()),
        (_, Some(Value::Time(time))) => Some(DateTime::new(arguments.date(0)?, time.clone())),
        (Value::DateTime(moment), Some(Value::String(zone))) if !zone.is_empty() => {
            moment.in_zone(Zone::parse(zone).or_else(|| Zone::named(zone))?)
        }
        _ => None,
    }
}
