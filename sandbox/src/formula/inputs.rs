//! Picks a formula's inputs out of the variables' JSON, and allocates nothing.

use super::Scalar;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// A bit for each input.
type Selection = u8;

pub const MAX_INPUTS: usize = Selection::BITS as usize;

/// An input that is missing, a list or an object has no value.
pub type Values<'a> = [Option<Scalar<'a>>; MAX_INPUTS];

/// Gives `None` also for a name or text with an escape, which cannot be borrowed.
pub fn read<'a>(paths: &[Vec<String>], json: &'a [u8]) -> Option<Values<'a>> {
    let mut values = Values::default();
    let mut parser = serde_json::Deserializer::from_slice(json);
    parser.deserialize_map(Picker { paths, values: &mut values, selected: Selection::MAX, depth: 0 }).ok()?;
    parser.end().ok().map(|()| values)
}

struct Picker<'a, 'de> {
    paths: &'a [Vec<String>],
    values: &'a mut Values<'de>,
    /// The inputs whose paths lead through this value, or end in it.
    selected: Selection,
    depth: usize,
}

impl<'de> Picker<'_, 'de> {
    fn keep<E>(self, value: Scalar<'de>) -> Result<(), E> {
        for (index, path) in self.paths.iter().enumerate() {
            if self.selected & (1 << index) != 0 && path.len() == self.depth {
                self.values[index] = Some(value);
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Picker<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Picker<'_, 'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("plain JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.keep(Scalar::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.keep(Scalar::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.keep(Scalar::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.keep(Scalar::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.keep(Scalar::Number(value))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<(), E> {
        self.keep(Scalar::Text(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let Self { paths, values, selected, depth } = self;
        while let Some(name) = members.next_key::<&str>()? {
            let mut named = 0;
            for (index, path) in paths.iter().enumerate() {
                named |= Selection::from(path.get(depth).is_some_and(|step| step == name)) << index;
            }
            members.next_value_seed(Picker { paths, values, selected: selected & named, depth: depth + 1 })?;
        }
        Ok(())
    }
}
