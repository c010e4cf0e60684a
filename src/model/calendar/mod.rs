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
///
/// An occurrence of a cycle at `now` itself counts unless it is `spent`.
pub fn first_due(timer: TimerTrigger, text: &str, now: i64, spent: bool) -> Result<i64, &'static str> {
    match timer.form {
        TimerForm::Date => date(text)
            .map(|date| date.timestamp_millis())
            .ok_or("an ISO 8601 date such as 2030-01-31T09:00:00Z"),
        TimerForm::Duration => Period::parse(text)
            .and_then(|period| period.after(now, 1))
            .ok_or("an ISO 8601 duration such as PT10M"),
        TimerForm::Cycle => Cycle::parse(text, now, timer.quartz)
            .and_then(|cycle| cycle.first(now, spent))
            .ok_or("a cycle that occurs at least once, such as R3/PT10M, or a cron expression"),
    }
}

/// Without an offset it is UTC. The name of another zone is allowed only after an offset, which says the same.
fn date(text: &str) -> Option<DateTime<FixedOffset>> {
    let (text, zone) = text.trim().split_once(['[', '@']).unwrap_or((text.trim(), "UTC"));
    let zoned = text
        .parse::<DateTime<FixedOffset>>()
        .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
    if zoned.is_ok() || !matches!(zone.trim_start_matches("Etc/").trim_end_matches(']'), "UTC" | "GMT") {
        return zoned.ok();
    }
    let local = text
        .parse::<NaiveDateTime>()
        .or_else(|_| NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M"));
    let local = local.or_else(|_| text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN)));
    local.ok().map(|time| time.and_utc().fixed_offset())
}
