use super::Setting;
use super::cron::Cron;
use super::interval::Interval;

/// A series of times, up to an end.
pub struct Cycle {
    series: Series,
    end: i64,
}

enum Series {
    Interval(Interval),
    Cron(Box<Cron>),
}

impl Cycle {
    pub fn parse(text: &str, setting: &Setting) -> Option<Self> {
        let text = text.trim();
        let (series, own_end) = match text.strip_prefix(['R', 'r']) {
            Some(rest) => {
                let interval = Interval::parse(rest, setting)?;
                let end = interval.end;
                (Series::Interval(interval), end)
            }
            None => (Series::Cron(Cron::parse(text, setting)?.into()), None),
        };
        let end = setting.end.or(own_end).unwrap_or(i64::MAX);
        Some(Self { series, end })
    }

    /// The first occurrence from `now` on. For a cycle that is over, it gives a time just past.
    pub fn first(&self, now: i64, spent: bool) -> Option<i64> {
        let first = match &self.series {
            Series::Cron(cron) => Some(cron.next(now)?),
            Series::Interval(_) if spent => self.next(now),
            Series::Interval(interval) if interval.is_late => Some(now),
            Series::Interval(_) => self.next(now - 1),
        };
        Some(first.filter(|&due| due <= self.end).unwrap_or(now - 1))
    }

    /// The first occurrence later than `time`.
    pub fn next(&self, time: i64) -> Option<i64> {
        let due = match &self.series {
            Series::Cron(cron) => cron.next(time)?,
            Series::Interval(interval) => interval.occurrence_after(time)?.1,
        };
        (due <= self.end).then_some(due)
    }
}
