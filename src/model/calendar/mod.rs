//! When timers are due. Times are milliseconds since 1970.

mod cron;
mod cycle;
mod interval;
mod moment;
mod period;
mod retries;

pub use cycle::Cycle;
pub use period::Period;
pub use retries::Retries;

use moment::Moment;

use crate::read::{TimerForm, TimerTrigger};
use crate::zones::TimeZone;

const EXPECTED_DATE: &str = "an ISO 8601 date such as 2030-01-31T09:00:00Z";

/// All that a timer's times depend on, beside its text.
#[derive(Default)]
struct Setting {
    quartz: bool,
    /// That of cron, and of a date without an offset.
    zone: TimeZone,
    armed: i64,
}

/// When a timer is first due. The error says what was expected.
///
/// An occurrence of a cycle at the very time of arming counts unless it is `spent`.
pub fn first_due(timer: TimerTrigger, text: &str, armed: i64, spent: bool) -> Result<i64, &'static str> {
    let due = match timer.form {
        TimerForm::Date => Moment::parse(text, &TimeZone::default())
            .map(|date| date.time)
            .ok_or(EXPECTED_DATE),
        TimerForm::Duration => Period::parse(text)
            .and_then(|period| period.after(armed, 1))
            .ok_or("an ISO 8601 duration such as PT10M"),
        TimerForm::Cycle => Cycle::parse(text, armed, timer.quartz)
            .and_then(|cycle| cycle.first(armed, spent))
            .ok_or("a cycle that occurs at least once, such as R3/PT10M, or a cron expression"),
    };
    due.map_err(|expected| match unknown_zone(text) {
        Some(_) => "the IANA name of a time zone, such as Europe/Berlin",
        None => expected,
    })
}

/// The first name in a timer's text that is not that of a zone.
pub fn unknown_zone(text: &str) -> Option<&str> {
    let text = text.trim();
    let names = if text.starts_with(['R', 'r']) {
        Vec::from_iter(interval::parts(text).into_iter().map(|part| moment::split_zone(part).1))
    } else {
        vec![cron::split_cron_zone(text).1]
    };
    names.into_iter().flatten().find(|name| TimeZone::named(name).is_none())
}
