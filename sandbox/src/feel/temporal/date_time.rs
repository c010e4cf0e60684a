//! A date with a time of day.

use super::time::split_clock;
use super::{DAY, Date, MILLISECOND, SECOND, Time, Zone};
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

    pub fn from_epoch_millis(millis: i64) -> Option<Self> {
        Self::midnight(Date::from_days(0)?).plus(i128::from(millis) * i128::from(MILLISECOND))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = text.split_once('T')?;
        let (nanos, zone) = split_clock(time)?;
        // Camunda writes an offset and then the zone's name. The offset alone fixes the instant.
        let both = zone
            .strip_suffix(']')
            .map_or_else(|| zone.split_once('@'), |zone| zone.split_once('['));
        let zone = match both {
            Some((offset, name)) if !offset.is_empty() => Zone::named(name).and(Zone::parse(offset)),
            _ => Zone::parse(zone),
        };
        Self::start_of(Date::parse(date)?, zone?).plus(nanos.into())
    }

    /// Since 1970 in UTC. An unknown offset counts as none.
    pub fn utc_millis(&self) -> i128 {
        i128::from(self.date.days()) * i128::from(DAY / MILLISECOND) + i128::from(self.time.utc_millis())
    }

    pub fn plus(&self, nanos: i128) -> Option<Self> {
        let days = nanos.checked_add(self.time.nanos.into())?.div_euclid(DAY.into());
        let date = Date::from_days(self.date.days().checked_add(days.try_into().ok()?)?)?;
        Some(Self {
            date,
            time: self.time.plus(nanos),
        })
    }

    /// In nanoseconds. Unknown if the zones cannot be related.
    pub fn since(&self, other: &Self) -> Option<i128> {
        Some(i128::from(self.date.days() - other.date.days()) * i128::from(DAY) + self.time.since(&other.time)?)
    }

    /// The same instant in another zone. A local time keeps its clock and gains the zone.
    pub fn in_zone(&self, zone: Zone) -> Option<Self> {
        let ahead = if self.time.zone == Zone::Local {
            0
        } else {
            zone.ahead_of(&self.time.zone)?
        };
        let mut moved = self.plus((ahead * SECOND).into())?;
        moved.time.zone = zone;
        Some(moved)
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}T{}", self.date, self.time)
    }
}
