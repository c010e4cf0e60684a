//! When timers are due. Times are milliseconds since 1970, and the calendar is UTC's.

mod cycle;
mod period;
mod retries;

pub use cycle::Cycle;
pub use period::Period;
pub use retries::Retries;

use crate::read::{TimerForm, TimerTrigger};
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};

/// When a timer that is armed at `now` is first due. The error says what was expected.
pub fn first_due(timer: TimerTrigger, text: &str, now: i64) -> Result<i64, &'static str> {
    match timer.form {
        TimerForm::Date => date(text).ok_or("an ISO 8601 date such as 2030-01-31T09:00:00Z"),
        TimerForm::Duration => {
            Period::parse(text).and_then(|period| period.after(now, 1)).ok_or("an ISO 8601 duration such as PT10M")
        }
        TimerForm::Cycle => Cycle::parse(text, now, timer.quartz)
            .and_then(|cycle| cycle.first(now))
            .ok_or("a cycle that occurs at least once, such as R3/PT10M, or a cron expression"),
    }
}

/// Without an offset it is UTC. A zone's name in brackets is allowed only after an offset, which says the same.
fn date(text: &str) -> Option<i64> {
    let (text, zone) = text.trim().split_once('[').map_or((text.trim(), None), |(text, zone)| (text, Some(zone)));
    let zoned = text.parse::<DateTime<FixedOffset>>().or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
    if zoned.is_ok() || zone.is_some() {
        return zoned.ok().map(|time| time.timestamp_millis());
    }
    let local = text.parse::<NaiveDateTime>().or_else(|_| NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M"));
    let local = local.or_else(|_| text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN)));
    local.ok().map(|time| time.and_utc().timestamp_millis())
}
