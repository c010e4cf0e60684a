//! Times of day.

use super::{DAY, HOUR, MILLISECOND, MINUTE, SECOND, Zone, fraction, two_digits, write_fraction};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Time {
    /// Since midnight, by the zone's own clock.
    pub(super) nanos: i64,
    pub zone: Zone,
}

impl Time {
    pub fn new(hour: i64, minute: i64, nanos: i64, zone: Zone) -> Option<Self> {
        let valid = (0..24).contains(&hour) && (0..60).contains(&minute) && (0..MINUTE).contains(&nanos);
        valid.then(|| Self {
            nanos: hour * HOUR + minute * MINUTE + nanos,
            zone,
        })
    }

    pub fn midnight(zone: Zone) -> Self {
        Self { nanos: 0, zone }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (nanos, zone) = split_clock(text.strip_prefix('T').unwrap_or(text))?;
        Some(Self {
            nanos: nanos % DAY,
            zone: Zone::parse(zone)?,
        })
    }

    /// Since midnight in UTC. An unknown offset counts as none.
    pub fn utc_millis(&self) -> i64 {
        self.nanos / MILLISECOND - self.zone.offset().unwrap_or(0) * 1000
    }

    /// Wraps around midnight.
    pub fn plus(&self, nanos: i128) -> Self {
        let nanos = (self.nanos + nanos.rem_euclid(DAY.into()) as i64) % DAY;
        Self {
            nanos,
            zone: self.zone.clone(),
        }
    }

    /// In nanoseconds. Unknown if the zones cannot be related.
    pub fn since(&self, other: &Self) -> Option<i128> {
        Some((self.nanos - other.nanos - self.zone.ahead_of(&other.zone)? * SECOND).into())
    }
}

/// Gives the nanoseconds since midnight, which are a whole day for `24:00:00`, and the text that follows.
pub(super) fn split_clock(text: &str) -> Option<(i64, &str)> {
    let (clock, rest) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(text.len()));
    let (hour, clock) = clock.split_once(':')?;
    // Camunda lets the seconds be left out.
    let (minute, clock) = clock.split_once(':').unwrap_or((clock, "00"));
    let (second, decimals) = clock.split_once('.').unwrap_or((clock, "0"));
    let (hour, minute, second) = (two_digits(hour)?, two_digits(minute)?, two_digits(second)?);
    let nanos = hour * HOUR + minute * MINUTE + second * SECOND + fraction(decimals)?;
    (minute < 60 && second < 60 && !decimals.is_empty() && nanos <= DAY).then_some((nanos, rest))
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{:02}:{:02}:{:02}",
            self.nanos / HOUR,
            self.nanos / MINUTE % 60,
            self.nanos / SECOND % 60
        )?;
        write_fraction(out, self.nanos % SECOND)?;
        self.zone.fmt(out)
    }
}
