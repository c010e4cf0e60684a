//! A date with a time of day.

use super::time::split_clock;
use super::{DAY, Date, MILLISECOND, SECOND, Time, Zone, rules};
use crate::offsets::{is_zone_name, offset_of_reading};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DateTime {
    pub date: Date,
    pub time: Time,
}

impl DateTime {
    /// The start of a day in UTC, which is what a date stands for beside a date and time.
    pub fn midnight(date: Date) -> Self {
        Self::start_of(date, Zone::UTC)
    }

    pub fn start_of(date: Date, zone: Zone) -> Self {
        Self {
            date,
            time: Time::midnight(zone),
        }
    }

    /// An instant, in the engine's time zone.
    pub fn from_epoch_millis(millis: i64) -> Option<Self> {
        let utc = Self::midnight(Date::from_days(0)?).plus(i128::from(millis) * i128::from(MILLISECOND))?;
        let Some(name) = rules::own_zone() else {
            return Some(utc);
        };
        let mut moment = utc.in_zone(Zone::Named(name.clone()))?;
        moment.time.zone = Zone::Following(moment.offset()? as i32, name);
        Some(moment)
    }

    /// A time of day on a date. An offset that follows a zone becomes the one for that date.
    pub fn new(date: Date, mut time: Time) -> Self {
        if let Zone::Following(offset, name) = &mut time.zone {
            let reading = seconds(date, time.nanos);
            if rules::offset_at(name, reading - i64::from(*offset)).is_some_and(|actual| actual != *offset) {
                *offset = offset_in(name, reading);
            }
        }
        Self { date, time }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.split_once('T')?;
        let (nanos, zone) = split_clock(time)?;
        // Camunda writes an offset and then the zone's name. The offset alone fixes the instant.
        let both = zone
            .strip_suffix(']')
            .map_or_else(|| zone.split_once('@'), |zone| zone.split_once('['));
        let zone = match both {
            Some((offset, name)) if !offset.is_empty() => match Zone::parse(offset)? {
                Zone::Offset(offset) if is_zone_name(name) => Zone::Following(offset, name.into()),
                _ => return None,
            },
            _ => Zone::parse(zone)?,
        };
        Self::start_of(Date::parse(date)?, zone).with_clock_moved(nanos.into())
    }

    /// In seconds. A local time has none.
    pub fn offset(&self) -> Option<i64> {
        if let Some(offset) = self.time.zone.offset() {
            return Some(offset);
        }
        let name = self.time.zone.changing()?;
        Some(offset_in(name, seconds(self.date, self.time.nanos)).into())
    }

    /// Since 1970 in UTC. A local time counts as UTC's.
    pub fn utc_millis(&self) -> i128 {
        (self.reading() - i128::from(self.offset().unwrap_or(0) * SECOND)).div_euclid(MILLISECOND.into())
    }

    /// The instant so much later, whatever the zone's clocks do in between.
    pub fn plus(&self, nanos: i128) -> Option<Self> {
        let mut moved = self.with_clock_moved(nanos)?;
        if self.time.zone.changing().is_none() {
            return Some(moved);
        }
        moved.time.zone = Zone::from_seconds(self.offset()?)?;
        moved.in_zone(self.time.zone.clone())
    }

    /// In nanoseconds. Unknown if only one of the two is a local time.
    pub fn since(&self, other: &Self) -> Option<i128> {
        let ahead = match (self.offset(), other.offset()) {
            (Some(own), Some(others)) => own - others,
            (None, None) => 0,
            _ => return None,
        };
        Some(self.reading() - other.reading() - i128::from(ahead * SECOND))
    }

    /// The same instant in another zone. A local time keeps its clock and gains the zone.
    pub fn in_zone(&self, zone: Zone) -> Option<Self> {
        let Some(own) = self.offset() else {
            return Some(Self::new(self.date, Time { zone, ..self.time }));
        };
        let instant = seconds(self.date, self.time.nanos) - own;
        let by_rules = zone.changing().and_then(|name| rules::offset_at(name, instant));
        let offset = by_rules.map(i64::from).or(zone.offset())?;
        let mut moved = self.with_clock_moved(((offset - own) * SECOND).into())?;
        moved.time.zone = zone;
        // The name alone does not do for the second of two readings that are the same.
        if let Some(name) = moved.time.zone.changing()
            && moved.offset() != Some(offset)
        {
            moved.time.zone = Zone::Following(offset as i32, name.clone());
        }
        Some(moved)
    }

    /// What the clock shows, in nanoseconds since it showed the start of 1970.
    fn reading(&self) -> i128 {
        i128::from(self.date.days()) * i128::from(DAY) + i128::from(self.time.nanos)
    }

    fn with_clock_moved(&self, nanos: i128) -> Option<Self> {
        let days = nanos.checked_add(self.time.nanos.into())?.div_euclid(DAY.into());
        let date = Date::from_days(self.date.days().checked_add(days.try_into().ok()?)?)?;
        Some(Self {
            date,
            time: self.time.plus(nanos),
        })
    }
}

fn seconds(date: Date, nanos: i64) -> i64 {
    date.days() * (DAY / SECOND) + nanos / SECOND
}

/// The offset of a zone that exists, when its clocks show so many seconds since the start of 1970.
fn offset_in(zone: &str, reading: i64) -> i32 {
    offset_of_reading(reading, |time| rules::offset_at(zone, time).unwrap_or(0))
}

impl fmt::Display for DateTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}T{}", self.date, self.time)
    }
}
