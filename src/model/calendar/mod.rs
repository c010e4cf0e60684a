//! When timers are due. Times are milliseconds since 1970.

mod cron;
mod cycle;
mod interval;
mod moment;
mod period;
mod retries;

pub use cycle::Cycle;
pub use moment::Moment;
pub use period::Period;
pub use retries::Retries;

use crate::read::{TimerForm, TimerTrigger};
use crate::zones::TimeZone;

pub const EXPECTED_DATE: &str = "an ISO 8601 date such as 2030-01-31T09:00:00Z";

/// All that a timer's times depend on, beside its text.
pub struct Setting<'a> {
    pub timer: TimerTrigger,
    /// The engine's.
    pub zone: &'a TimeZone,
    pub armed: i64,
    /// The end of a cycle, where that is given apart from its text. It then holds instead of the text's.
    pub end: Option<i64>,
}

/// When a timer is first due. The error says what was expected.
///
/// An occurrence of a cycle at the very time of arming counts unless it is `spent`.
pub fn first_due(text: &str, setting: &Setting, spent: bool) -> Result<i64, &'static str> {
    let due = match setting.timer.form {
        TimerForm::Date => Moment::parse(text, setting.zone)
            .map(|date| date.time)
            .ok_or(EXPECTED_DATE),
        TimerForm::Duration => Period::parse(text)
            .and_then(|period| period.after_moment(&Moment::at(setting.armed, setting.zone.clone()), 1))
            .ok_or("an ISO 8601 duration such as PT10M"),
        TimerForm::Cycle => Cycle::parse(text, setting)
            .and_then(|cycle| cycle.first(setting.armed, spent))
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

pub const EXPECTED_TASK_DATE: &str = "an ISO 8601 date or duration, such as 2030-01-31T09:00:00Z or P3D";

/// A user task's due or follow-up date. A duration counts from `opened`.
pub fn task_date(text: &str, opened: i64, zone: &TimeZone) -> Option<i64> {
    match Period::parse(text) {
        Some(period) => period.after(opened, 1),
        None => Moment::parse(text, zone).map(|date| date.time),
    }
}
