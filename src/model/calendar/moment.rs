use crate::zones::TimeZone;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};

/// An instant, and the calendar on which days and months are counted from it.
#[derive(Clone)]
pub struct Moment {
    pub time: i64,
    pub zone: TimeZone,
    /// What the zone's clocks show, counted like a time. It may be a reading that they skip.
    pub reading: i64,
}

impl Moment {
    pub fn at(time: i64, zone: TimeZone) -> Self {
        let reading = time + zone.offset_at(time.div_euclid(1000)) * 1000;
        Self { time, zone, reading }
    }

    pub fn showing(reading: i64, zone: TimeZone) -> Self {
        let time = zone.time_of(reading.div_euclid(1000)) * 1000 + reading.rem_euclid(1000);
        Self { time, zone, reading }
    }

    /// Reads an ISO 8601 date, which the name of a zone may follow. With neither that nor an offset, it is in `own_zone`.
    ///
    /// An offset fixes the instant, so the date can be read even if the zone after it is not known.
    pub fn parse(text: &str, own_zone: &TimeZone) -> Option<Self> {
        let (text, name) = split_zone(text.trim());
        let with_offset = text
            .parse::<DateTime<FixedOffset>>()
            .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
        if let Ok(date) = with_offset {
            let fixed = TimeZone::fixed(date.offset().local_minus_utc());
            return Some(Self::at(
                date.timestamp_millis(),
                name.and_then(TimeZone::named).unwrap_or(fixed),
            ));
        }
        let reading = text
            .parse::<NaiveDateTime>()
            .or_else(|_| NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M"))
            .or_else(|_| text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN)))
            .ok()?;
        let zone = match name {
            Some(name) => TimeZone::named(name)?,
            None => own_zone.clone(),
        };
        Some(Self::showing(reading.and_utc().timestamp_millis(), zone))
    }
}

/// Takes `[Europe/Berlin]` or `@Europe/Berlin` off the end. An `@` at the start is that of cron's `@daily`.
pub fn split_zone(text: &str) -> (&str, Option<&str>) {
    match text.rsplit_once(['[', '@']) {
        Some((before, name)) if !before.is_empty() => (before.trim_end(), Some(name.trim_end_matches(']'))),
        _ => (text, None),
    }
}
