//! The rules of named zones, from the copy of the IANA database that jiff brings.

use jiff::{Timestamp, tz};

#[derive(Clone, Debug)]
pub struct Rules(tz::TimeZone);

impl Rules {
    pub fn of(name: &str) -> Option<Self> {
        tz::TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    pub fn offset_at(&self, time: i64) -> i32 {
        Timestamp::from_second(time).map_or(0, |time| self.0.to_offset(time).seconds())
    }
}
