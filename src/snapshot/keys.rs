//! The keys of a store's records. Documents have keys of their own kind, made from what is deployed from them.

use super::format::Id;
use std::fmt;

pub const ENGINE: &str = "engine";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Instance(u64),
    /// A large instance, and a group of its process variables.
    Variables(u64, u64),
    /// A large instance, and one of its tracks.
    Track(u64, u64),
    Message(u64),
    MessageId(u64),
    TimerStart(u64),
    /// A large value. Values and lists are numbered together.
    Value(u64),
    /// A chunk of a list.
    List(u64),
}

impl Key {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(':');
        let kind = parts.next()?;
        let mut number = || {
            parts
                .next()
                .filter(|digits| *digits == "0" || !digits.starts_with(['0', '+']))?
                .parse()
                .ok()
        };
        let key = match kind {
            "instance" => Self::Instance(number()?),
            "variables" => Self::Variables(number()?, number()?),
            "track" => Self::Track(number()?, number()?),
            "message" => Self::Message(number()?),
            "seen" => Self::MessageId(number()?),
            "timer" => Self::TimerStart(number()?),
            "value" => Self::Value(number()?),
            "list" => Self::List(number()?),
            _ => return None,
        };
        parts.next().is_none().then_some(key)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instance(number) => write!(f, "instance:{number}"),
            Self::Variables(instance, group) => write!(f, "variables:{instance}:{group}"),
            Self::Track(instance, number) => write!(f, "track:{instance}:{number}"),
            Self::Message(number) => write!(f, "message:{number}"),
            Self::MessageId(number) => write!(f, "seen:{number}"),
            Self::TimerStart(number) => write!(f, "timer:{number}"),
            Self::Value(id) => write!(f, "value:{id}"),
            Self::List(id) => write!(f, "list:{id}"),
        }
    }
}

/// A document is named after the first thing that is deployed from it, and has no record if nothing is.
pub fn document_key(versions: &[(Id, u32)], decisions: &[Id]) -> Option<String> {
    match versions.first() {
        Some((id, number)) => Some(format!("document:{number}:{id}")),
        None => Some(format!("decisions:{}", decisions.first()?)),
    }
}

pub fn is_document_key(text: &str) -> bool {
    text.starts_with("document:") || text.starts_with("decisions:")
}
