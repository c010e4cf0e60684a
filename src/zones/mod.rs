//! Time zones. Times here are seconds since 1970, and a reading is what a zone's clocks show, counted in the same way.

#[cfg_attr(target_arch = "wasm32", path = "intl.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "database.rs")]
mod rules;
mod spans;

pub use spans::offsets;

use crate::api::Error;
use bpmn_wasm_sandbox::offsets::{is_zone_name, offset_of_reading, within_rules};
use rules::Rules;
use serde::Deserialize;

/// A time zone, such as `"Europe/Berlin".parse()` gives. The default is UTC.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct TimeZone(Kind);

#[derive(Clone, Debug)]
enum Kind {
    /// Seconds east of UTC.
    Fixed(i32),
    Named(String, Rules),
}

impl TimeZone {
    pub(crate) fn fixed(offset: i32) -> Self {
        Self(Kind::Fixed(offset))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        if !is_zone_name(name) {
            return None;
        }
        Some(Self(Kind::Named(name.into(), Rules::of(name)?)))
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match &self.0 {
            Kind::Fixed(_) => None,
            Kind::Named(name, _) => Some(name),
        }
    }

    /// In seconds east of UTC.
    pub(crate) fn offset_at(&self, time: i64) -> i64 {
        self.short_offset_at(time).into()
    }

    /// A reading that occurs twice is the first of the two. One that is skipped lies as far after the gap as in it.
    pub(crate) fn time_of(&self, reading: i64) -> i64 {
        reading - i64::from(offset_of_reading(reading, |time| self.short_offset_at(time)))
    }

    /// As `time_of`, but a reading that is skipped gives the end of the gap.
    pub(crate) fn first_reaching(&self, reading: i64) -> i64 {
        let time = self.time_of(reading);
        let skipped = time + self.offset_at(time) - reading;
        if skipped > 0 {
            self.change_between(time - skipped, time)
        } else {
            time
        }
    }

    fn short_offset_at(&self, time: i64) -> i32 {
        match &self.0 {
            Kind::Fixed(offset) => *offset,
            Kind::Named(_, rules) => rules.offset_at(within_rules(time)),
        }
    }

    /// The first time with the offset of `after`, which differs from that of `before`.
    fn change_between(&self, mut before: i64, mut after: i64) -> i64 {
        let old = self.offset_at(before);
        while after - before > 1 {
            let middle = before.midpoint(after);
            if self.offset_at(middle) == old {
                before = middle;
            } else {
                after = middle;
            }
        }
        after
    }
}

impl Default for TimeZone {
    fn default() -> Self {
        Self::fixed(0)
    }
}

impl std::str::FromStr for TimeZone {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| Error::argument(format!("'{name}' is not the IANA name of a time zone")))
    }
}

impl TryFrom<String> for TimeZone {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
