//! Offsets and names of time zones. There is no zone database, so most names have no known offset.

use super::{digits, two_digits};
use std::fmt;
use std::rc::Rc;

const MAX_OFFSET: i64 = 18 * 3600;
const AREAS: &str =
    "Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Europe Indian Mexico Pacific US";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zone {
    Local,
    /// Seconds east of UTC.
    Offset(i32),
    Named(Rc<str>),
}

impl Zone {
    pub const UTC: Self = Self::Offset(0);

    pub fn from_seconds(seconds: i64) -> Option<Self> {
        (-MAX_OFFSET..=MAX_OFFSET)
            .contains(&seconds)
            .then_some(Self::Offset(seconds as i32))
    }

    /// Reads what follows the seconds of a time.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_at_checked(1) {
            None if text.is_empty() => Some(Self::Local),
            Some(("Z" | "z", "")) => Some(Self::UTC),
            Some(("@", name)) => Self::named(name),
            Some((sign @ ("+" | "-"), offset)) => {
                let (hours, rest) = offset.split_once(':')?;
                let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
                let sixtieths = |text| two_digits(text).filter(|count| *count < 60);
                let seconds = two_digits(hours)? * 3600 + sixtieths(minutes)? * 60 + sixtieths(seconds)?;
                Self::from_seconds(if sign == "-" { -seconds } else { seconds })
            }
            _ => None,
        }
    }

    /// Checks the area and the shape of the place, which is all that can be done without the database.
    pub fn named(name: &str) -> Option<Self> {
        let is_place = name.split_once('/').is_some_and(|(area, place)| {
            AREAS.split(' ').any(|known| known == area)
                && place.starts_with(|first: char| first.is_ascii_uppercase())
                && place
                    .bytes()
                    .all(|byte| byte.is_ascii_alphabetic() || b"/_-".contains(&byte))
        });
        (is_place || fixed_offset(name).is_some()).then(|| Self::Named(name.into()))
    }

    pub fn offset(&self) -> Option<i64> {
        match self {
            Self::Local => None,
            Self::Offset(seconds) => Some((*seconds).into()),
            Self::Named(name) => fixed_offset(name),
        }
    }

    /// By how many seconds this zone's clocks are ahead of the other's, if that is known.
    pub fn ahead_of(&self, other: &Self) -> Option<i64> {
        if self == other {
            Some(0)
        } else {
            Some(self.offset()? - other.offset()?)
        }
    }
}

fn fixed_offset(name: &str) -> Option<i64> {
    if matches!(
        name.strip_prefix("Etc/").unwrap_or(name),
        "UTC" | "UCT" | "GMT" | "Universal" | "Zulu"
    ) {
        return Some(0);
    }
    // These names carry the POSIX sign, which is the opposite of an offset's.
    match name.strip_prefix("Etc/GMT")?.split_at_checked(1)? {
        ("+", hours) => digits(hours).filter(|hours| *hours <= 12).map(|hours| -hours * 3600),
        ("-", hours) => digits(hours).filter(|hours| *hours <= 14).map(|hours| hours * 3600),
        _ => None,
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Local => Ok(()),
            Self::Offset(0) => out.write_str("Z"),
            Self::Named(name) => write!(out, "@{name}"),
            Self::Offset(offset) => {
                let (sign, seconds) = (if *offset < 0 { '-' } else { '+' }, offset.abs());
                write!(out, "{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
                if seconds % 60 == 0 {
                    Ok(())
                } else {
                    write!(out, ":{:02}", seconds % 60)
                }
            }
        }
    }
}
