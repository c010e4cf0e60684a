//! Offsets and names of time zones.

use super::{digits, rules, two_digits};
use crate::offsets::is_zone_name;
use std::fmt;
use std::rc::Rc;

const MAX_OFFSET: i64 = 18 * 3600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zone {
    Local,
    /// Seconds east of UTC.
    Offset(i32),
    /// A zone whose offset follows from the date and the time. Without a date, it has none.
    Named(Rc<str>),
    /// An offset, and the named zone that sets it anew when the date and time is moved. Only the offset is written.
    Following(i32, Rc<str>),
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
            Some(("[", name)) => Self::named(name.strip_suffix(']')?),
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

    /// `None` if there is no such zone.
    pub fn named(name: &str) -> Option<Self> {
        let exists = fixed_offset(name).is_some() || (is_zone_name(name) && rules::exists(name));
        exists.then(|| Self::Named(name.into()))
    }

    /// The name of the zone whose rules say when the offset changes.
    pub fn changing(&self) -> Option<&Rc<str>> {
        match self {
            Self::Named(name) | Self::Following(_, name) if fixed_offset(name).is_none() => Some(name),
            _ => None,
        }
    }

    /// In seconds, if it is the same on any date.
    pub fn offset(&self) -> Option<i64> {
        match self {
            Self::Local => None,
            Self::Offset(seconds) | Self::Following(seconds, _) => Some((*seconds).into()),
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

/// The names of zones that follow a time of day at the end of a string, in the text of an expression.
pub fn zones_named_in(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for piece in text.split('"') {
        if let Some((time, name)) = piece.trim_end_matches(']').split_once(['@', '['])
            && time.contains(':')
            && time
                .bytes()
                .all(|byte| byte.is_ascii_digit() || b"TZ:.+-".contains(&byte))
            && is_zone_name(name)
        {
            names.push(name.into());
        }
    }
    names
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
            Self::Offset(0) | Self::Following(0, _) => out.write_str("Z"),
            Self::Named(name) => write!(out, "@{name}"),
            Self::Offset(offset) | Self::Following(offset, _) => {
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
