//! The offsets of named time zones, which the sandbox has to ask the engine for.
//!
//! Times here are seconds since 1970, and offsets are seconds east of UTC.

use serde::{Deserialize, Serialize};

/// Offsets are asked for by spans of this length, which is about three months. Span 0 begins in 1970.
pub const SPAN: i64 = 1 << 23;
const MAX_NAME: usize = 64;
const DAY: i64 = 86_400;

/// The offsets of a zone during one span.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offsets {
    /// The zone's name, as it was asked for.
    pub zone: String,
    /// The number of the span.
    pub span: i64,
    /// Each time from which an offset holds, beginning with the start of the span. An unknown zone has none.
    pub changes: Vec<(i64, i32)>,
}

/// Whether the text has the shape of an IANA name.
pub fn is_zone_name(text: &str) -> bool {
    text.len() <= MAX_NAME
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/_+-".contains(&byte))
}

/// The nearest time in the years 1 to 9998, which every source of rules covers.
pub fn within_rules(time: i64) -> i64 {
    time.clamp(-62_135_596_800, 253_370_764_799)
}

/// The offset that goes with a reading of a zone's clocks, given the zone's offset at any time.
///
/// Where the clocks change, it is the offset before the change. So a reading that occurs twice is the first of the two,
/// and one that is skipped lies as far after the gap as it lies in it.
pub fn offset_of_reading(reading: i64, offset_at: impl Fn(i64) -> i32) -> i32 {
    let (before, after) = (offset_at(reading - DAY), offset_at(reading + DAY));
    let fits = |offset: i32| offset_at(reading - i64::from(offset)) == offset;
    if before != after && !fits(before) && fits(after) {
        after
    } else {
        before
    }
}
