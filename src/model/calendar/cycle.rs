use super::{Period, date};
use chrono::DateTime;
use croner::{Cron, parser::CronParser};

/// A series of times: an ISO 8601 repeating interval, or a cron expression.
pub enum Cycle {
    /// Occurrence `n`, from `first` to `last`, is `n` periods after `start`, so short months do not shift later ones.
    Interval {
        start: i64,
        /// That of the start, in milliseconds. Months are counted on its calendar.
        offset: i64,
        period: Period,
        first: i64,
        last: i64,
        end: i64,
    },
    Cron(Box<Cron>),
}

impl Cycle {
    /// A cycle that names no start counts from `armed`.
    pub fn parse(text: &str, armed: i64, quartz: bool) -> Option<Self> {
        let text = text.trim();
        let Some(interval) = text.strip_prefix(['R', 'r']) else {
            return CronParser::builder()
                .sloppy_ranges(true)
                .alternative_weekdays(quartz)
                .build()
                .parse(text)
                .ok()
                .map(|cron| Self::Cron(cron.into()));
        };
        let (count, interval) = interval.split_once('/')?;
        let count = if matches!(count, "" | "-1") {
            i64::MAX
        } else {
            count.parse::<u32>().ok()?.into()
        };
        let (start, period, end) = match split(interval)[..] {
            [period] => (None, Period::parse(period)?, None),
            [one, other] => match (date(one), date(other)) {
                (Some(start), Some(next)) => (Some(start), Period::of((next - start).num_milliseconds()), None),
                (Some(start), None) => (Some(start), Period::parse(other)?, None),
                (None, end) => (None, Period::parse(one)?, Some(end?)),
            },
            [start, period, end] => (Some(date(start)?), Period::parse(period)?, Some(date(end)?)),
            _ => return None,
        };
        let first = i64::from(start.is_none());
        let offset = start.map_or(0, |start| i64::from(start.offset().local_minus_utc()) * 1000);
        let start = start.map_or(armed, |start| start.timestamp_millis());
        let (last, end) = (count - 1 + first, end.map_or(i64::MAX, |end| end.timestamp_millis()));
        (period.is_positive() && count > 0).then_some(Self::Interval {
            start,
            offset,
            period,
            first,
            last,
            end,
        })
    }

    /// The first occurrence from `now` on. For an interval that is over, it gives a time just past.
    pub fn first(&self, now: i64, spent: bool) -> Option<i64> {
        match self {
            Self::Interval { .. } => self.next(if spent { now } else { now - 1 }).or(Some(now - 1)),
            Self::Cron(_) => self.next(now),
        }
    }

    /// The first occurrence later than `time`.
    pub fn next(&self, time: i64) -> Option<i64> {
        match *self {
            Self::Cron(ref cron) => {
                let second = DateTime::from_timestamp(time.div_euclid(1000), 0)?;
                cron.find_next_occurrence(&second, false)
                    .ok()
                    .map(|found| found.timestamp_millis())
            }
            Self::Interval {
                start,
                offset,
                period,
                first,
                last,
                end,
            } => {
                let mut index = first;
                while index <= last {
                    let due = period
                        .after(start + offset, index)
                        .map(|local| local - offset)
                        .filter(|&due| due <= end)?;
                    if due > time {
                        return Some(due);
                    }
                    index += (time.saturating_sub(due) / period.longest()).max(1);
                }
                None
            }
        }
    }
}

/// Splits at slashes, but for those in a zone's name.
fn split(interval: &str) -> Vec<&str> {
    let mut in_zone = false;
    let is_separator = |character| {
        in_zone = character == '[' || (in_zone && character != ']');
        character == '/' && !in_zone
    };
    interval.split(is_separator).collect()
}
