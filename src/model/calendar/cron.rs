use super::Setting;
use super::moment::split_zone;
use crate::zones::TimeZone;
use chrono::DateTime;
use croner::parser::CronParser;

const HOUR: i64 = 3600;

/// A cron expression, on the clocks of a zone. Times within this file are seconds.
pub struct Cron {
    pattern: croner::Cron,
    zone: TimeZone,
}

impl Cron {
    pub fn parse(text: &str, setting: &Setting) -> Option<Self> {
        let (fields, name) = split_cron_zone(text);
        let parser = CronParser::builder()
            .sloppy_ranges(true)
            .alternative_weekdays(setting.timer.quartz)
            .dom_and_dow(setting.timer.needs_both_days)
            .build();
        Some(Self {
            pattern: parser.parse(fields).ok()?,
            zone: match name {
                Some(name) => TimeZone::named(name)?,
                None => setting.zone.clone(),
            },
        })
    }

    /// The first occurrence later than a time, both in milliseconds.
    pub fn next(&self, milliseconds: i64) -> Option<i64> {
        let time = milliseconds.div_euclid(1000);
        let next = self.next_by_the_hour(time).or_else(|| self.next_by_the_clock(time))?;
        Some(next * 1000)
    }

    /// What happens in every hour also happens in the one that the clocks repeat, or it would pause for that hour.
    fn next_by_the_hour(&self, time: i64) -> Option<i64> {
        if !(0..24).all(|hour| self.pattern.pattern.hour_match(hour).unwrap_or(false)) {
            return None;
        }
        for offset in [self.zone.offset_at(time), self.zone.offset_at(time + HOUR)] {
            let next = self.next_reading(time + offset)? - offset;
            if next <= time + HOUR && self.zone.offset_at(next) == offset {
                return Some(next);
            }
        }
        None
    }

    /// Readings that the clocks skip occur once, at the end of the gap. One that they repeat occurs the first time.
    fn next_by_the_clock(&self, time: i64) -> Option<i64> {
        let mut reading = time + self.zone.offset_at(time);
        loop {
            reading = self.next_reading(reading)?;
            let next = self.zone.first_reaching(reading);
            if next > time {
                return Some(next);
            }
        }
    }

    fn next_reading(&self, reading: i64) -> Option<i64> {
        let found = self
            .pattern
            .find_next_occurrence(&DateTime::from_timestamp(reading, 0)?, false);
        Some(found.ok()?.timestamp())
    }
}

/// The zone follows the fields as it follows a date, or stands before them as in a crontab.
pub fn split_cron_zone(text: &str) -> (&str, Option<&str>) {
    let setting = text.strip_prefix("CRON_TZ=").or(text.strip_prefix("TZ="));
    match setting.and_then(|rest| rest.split_once(char::is_whitespace)) {
        Some((name, fields)) => (fields, Some(name)),
        None => split_zone(text),
    }
}
