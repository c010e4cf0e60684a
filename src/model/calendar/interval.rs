use super::{Moment, Period, Setting};

/// An ISO 8601 repeating interval.
///
/// Occurrence `n`, from `first` to `last`, is `n` periods after `start`, so short months do not shift later ones.
pub struct Interval {
    start: Moment,
    period: Period,
    first: i64,
    last: i64,
    pub end: Option<i64>,
    /// Its start had passed when it was armed, and it makes up for that by occurring then too.
    pub is_late: bool,
}

impl Interval {
    /// Reads what follows the `R`. An interval that names no start counts from when it was armed.
    pub fn parse(text: &str, setting: &Setting) -> Option<Self> {
        let (count, text) = text.split_once('/')?;
        let count = if matches!(count, "" | "-1") {
            i64::MAX
        } else {
            count.parse::<u32>().ok()?.into()
        };
        let date = |text| Moment::parse(text, setting.zone);
        let (start, period, end) = match parts(text)[..] {
            [period] => (None, Period::parse(period)?, None),
            [one, other] => match (date(one), date(other)) {
                (Some(start), Some(next)) => {
                    let period = Period::of(next.time - start.time);
                    (Some(start), period, None)
                }
                (Some(start), None) => (Some(start), Period::parse(other)?, None),
                (None, end) => (None, Period::parse(one)?, Some(end?)),
            },
            [start, period, end] => (Some(date(start)?), Period::parse(period)?, Some(date(end)?)),
            _ => return None,
        };
        if !period.is_positive() || count == 0 {
            return None;
        }
        let first = i64::from(start.is_none());
        let start = start.unwrap_or_else(|| Moment::at(setting.armed, setting.zone.clone()));
        let mut interval = Self {
            is_late: setting.timer.makes_up_start && start.time < setting.armed,
            start,
            period,
            first,
            last: count - 1 + first,
            end: end.map(|end| end.time),
        };
        if interval.is_late {
            // The count begins with the occurrence that is made up.
            interval.last = i64::MAX;
            (interval.first, _) = interval.occurrence_after(setting.armed)?;
            interval.last = interval.first.saturating_add(count - 2);
        }
        Some(interval)
    }

    /// The number and the time of the first occurrence later than `time`.
    pub fn occurrence_after(&self, time: i64) -> Option<(i64, i64)> {
        let mut index = self.first;
        while index <= self.last {
            let due = self.period.after_moment(&self.start, index)?;
            if due > time {
                return Some((index, due));
            }
            index += (time.saturating_sub(due) / self.period.longest()).max(1);
        }
        None
    }
}

/// Splits at slashes, but for those in a zone's name. That ends with its bracket, or else before a period or a date.
pub fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut in_zone) = (Vec::new(), 0, false);
    for (at, character) in text.char_indices() {
        match character {
            '[' | '@' => in_zone = true,
            ']' => in_zone = false,
            '/' if !in_zone || !continues_name(&text[at + 1..]) => {
                parts.push(&text[start..at]);
                (start, in_zone) = (at + 1, false);
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

fn continues_name(rest: &str) -> bool {
    let part = rest.split('/').next().unwrap_or_default();
    part.starts_with(char::is_alphabetic) && Period::parse(part).is_none()
}
