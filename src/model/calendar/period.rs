use super::Moment;
use crate::api::parse_number;
use chrono::{DateTime, Months};

const DAY: i64 = 86_400_000;

/// An ISO 8601 duration. Months and days vary in length, so they are kept apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    months: i64,
    days: i64,
    milliseconds: i64,
}

impl Period {
    pub fn of(milliseconds: i64) -> Self {
        Self {
            months: 0,
            days: 0,
            milliseconds,
        }
    }

    /// Any part may have a fraction; what is left of a month counts as so much of 30 days.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase().replace(',', ".");
        let (sign, text) = text.strip_prefix('-').map_or((1, &*text), |rest| (-1, rest));
        let text = text
            .strip_prefix('P')
            .filter(|rest| !rest.is_empty() && !rest.ends_with('T'))?;
        let (date, time) = text.split_once('T').unwrap_or((text, ""));
        let [years, months, weeks, days] = parts(date, ['Y', 'M', 'W', 'D'])?;
        let [hours, minutes, seconds] = parts(time, ['H', 'M', 'S'])?;
        let months = years * 12.0 + months;
        let days = months.fract() * 30.0 + weeks * 7.0 + days;
        let rest = days.fract() * DAY as f64 + ((hours * 60.0 + minutes) * 60.0 + seconds) * 1000.0;
        Some(Self {
            months: sign * months as i64,
            days: sign * days as i64,
            milliseconds: sign * rest.round() as i64,
        })
    }

    pub fn is_positive(self) -> bool {
        self.months > 0 || self.days > 0 || self.milliseconds > 0
    }

    /// So many periods after `start` on UTC's calendar, unless that lies beyond it.
    pub fn after(self, start: i64, times: i64) -> Option<i64> {
        plus(
            self.months_and_days_after(start, times)?,
            self.milliseconds.checked_mul(times)?,
        )
    }

    /// As `after`, on the calendar of the moment's zone. Months and days keep the time of day, and the rest elapses.
    pub fn after_moment(self, start: &Moment, times: i64) -> Option<i64> {
        let reading = self.months_and_days_after(start.reading, times)?;
        let time = if reading == start.reading {
            start.time
        } else {
            Moment::showing(reading, start.zone.clone()).time
        };
        plus(time, self.milliseconds.checked_mul(times)?)
    }

    /// The most that it can last, in milliseconds. A day can have 25 hours.
    pub fn longest(self) -> i64 {
        let days = self.months.saturating_mul(31).saturating_add(self.days);
        days.saturating_mul(DAY + DAY / 24).saturating_add(self.milliseconds)
    }

    fn months_and_days_after(self, start: i64, times: i64) -> Option<i64> {
        let (start, months) = (DateTime::from_timestamp_millis(start)?, self.months.checked_mul(times)?);
        let count = Months::new(months.unsigned_abs().try_into().ok()?);
        let moved = if months < 0 {
            start.checked_sub_months(count)
        } else {
            start.checked_add_months(count)
        }?;
        plus(
            moved.timestamp_millis(),
            self.days.checked_mul(times)?.checked_mul(DAY)?,
        )
    }
}

/// Their sum, if that is within the calendar.
fn plus(time: i64, milliseconds: i64) -> Option<i64> {
    let sum = time.checked_add(milliseconds)?;
    DateTime::from_timestamp_millis(sum).map(|_| sum)
}

/// The number before each of the designators, which must come in this order.
fn parts<const N: usize>(mut text: &str, designators: [char; N]) -> Option<[f64; N]> {
    let mut numbers = [0.0; N];
    for (number, designator) in numbers.iter_mut().zip(designators) {
        if let Some((digits, rest)) = text.split_once(designator) {
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            (*number, text) = (parse_number(digits).filter(|_| is_plain)?, rest);
        }
    }
    text.is_empty().then_some(numbers)
}
