//! The parts of the format that may refer to shared records. Each is written in format 1's form when it does not.

use super::format::Id;
use crate::api::Variables;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// A set of variables: an object, or else a pair of that and of the references that replace some of its nulls.
#[derive(Default)]
pub struct Frame {
    pub variables: Variables,
    /// Names, each with the id of its value.
    pub references: Vec<(Id, u64)>,
}

/// A list: an array, or else an object that holds its end.
pub struct List<T> {
    /// The id of the chunk that holds what comes before the items.
    pub after: Option<u64>,
    pub items: Vec<T>,
}

#[derive(Serialize, Deserialize)]
struct EndOfList<I> {
    after: u64,
    items: I,
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }
}

impl<T> List<T> {
    pub fn is_empty(&self) -> bool {
        self.after.is_none() && self.items.is_empty()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            after: None,
            items: Vec::new(),
        }
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.references.is_empty() {
            self.variables.serialize(serializer)
        } else {
            (&self.variables, &self.references).serialize(serializer)
        }
    }
}

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.after {
            Some(after) => EndOfList {
                after,
                items: &self.items,
            }
            .serialize(serializer),
            None => self.items.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match deserializer.deserialize_any(EitherForm(PhantomData))? {
            Form::Array((variables, references)) => Self { variables, references },
            Form::Object(variables) => Self {
                variables,
                references: Vec::new(),
            },
        })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match deserializer.deserialize_any(EitherForm(PhantomData))? {
            Form::Array(items) => Self { after: None, items },
            Form::Object(EndOfList { after, items }) => Self {
                after: Some(after),
                items,
            },
        })
    }
}

enum Form<A, O> {
    Array(A),
    Object(O),
}

/// serde's `untagged` would do the same, but it builds a tree of the whole value first.
struct EitherForm<A, O>(PhantomData<(A, O)>);

impl<'de, A: Deserialize<'de>, O: Deserialize<'de>> Visitor<'de> for EitherForm<A, O> {
    type Value = Form<A, O>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Self::Value, S::Error> {
        A::deserialize(SeqAccessDeserializer::new(items)).map(Form::Array)
    }

    fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<Self::Value, M::Error> {
        O::deserialize(MapAccessDeserializer::new(members)).map(Form::Object)
    }
}
