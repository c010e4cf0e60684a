use chrono::{DateTime, Months, TimeDelta};

const DAY: f64 = 86_400_000.0;

/// An ISO 8601 duration. Months vary in length, so they are kept apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    months: i64,
    milliseconds: i64,
}

impl Period {
    pub fn of(milliseconds: i64) -> Self {
        Self {
            months: 0,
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
        let rest =
            (months.fract() * 30.0 + weeks * 7.0 + days) * DAY + ((hours * 60.0 + minutes) * 60.0 + seconds) * 1000.0;
        Some(Self {
            months: sign * months as i64,
            milliseconds: sign * rest.round() as i64,
        })
    }

    pub fn is_positive(self) -> bool {
        self.months > 0 || self.milliseconds > 0
    }

    /// So many periods after `start`, unless that lies beyond the calendar.
    pub fn after(self, start: i64, times: i64) -> Option<i64> {
        let (start, months) = (DateTime::from_timestamp_millis(start)?, self.months.checked_mul(times)?);
        let count = Months::new(months.unsigned_abs().try_into().ok()?);
        let moved = if months < 0 {
            start.checked_sub_months(count)
        } else {
            start.checked_add_months(count)
        }?;
        let rest = TimeDelta::try_milliseconds(self.milliseconds.checked_mul(times)?)?;
        Some(moved.checked_add_signed(rest)?.timestamp_millis())
    }

    /// The most that it can last, in milliseconds.
    pub fn longest(self) -> i64 {
        self.months
            .saturating_mul(31 * DAY as i64)
            .saturating_add(self.milliseconds)
    }
}

/// The number before each of the designators, which must come in this order.
fn parts<const N: usize>(mut text: &str, designators: [char; N]) -> Option<[f64; N]> {
    let mut numbers = [0.0; N];
    for (number, designator) in numbers.iter_mut().zip(designators) {
        if let Some((digits, rest)) = text.split_once(designator) {
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            (*number, text) = (digits.parse().ok().filter(|_| is_plain)?, rest);
        }
    }
    text.is_empty().then_some(numbers)
}
