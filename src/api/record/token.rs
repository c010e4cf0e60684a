//! The types' side: each reads itself from a token. What is generic here is compiled for each type, so it is kept short.

use super::parts::{Parts, Positional, Taker};
use crate::api::json::COMPACT_TEXT;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, Expected, MapAccess, SeqAccess, Unexpected, VariantAccess,
    Visitor,
};
use serde_json::Error;
use std::marker::PhantomData;

/// A JSON value that the parser has reached.
pub enum Token<'a> {
    Null,
    Boolean(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'a str),
    List(&'a mut dyn Parts),
    Object(&'a mut dyn Parts),
}

impl Token<'_> {
    #[inline(never)]
    fn compact_text(self) -> Result<String, Error> {
        match self {
            Self::Null => Ok("null".into()),
            Self::Boolean(value) => serde_json::to_string(&value),
            Self::Unsigned(value) => serde_json::to_string(&value),
            Self::Signed(value) => serde_json::to_string(&value),
            Self::Float(value) => serde_json::to_string(&value),
            Self::Text(value) => serde_json::to_string(value),
            Self::List(parts) | Self::Object(parts) => parts.compact_text(),
        }
    }

    #[cold]
    #[inline(never)]
    fn mismatch(&self, expected: &dyn Expected) -> Error {
        let found = match *self {
            Self::Null => Unexpected::Unit,
            Self::Boolean(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::Float(value) => Unexpected::Float(value),
            Self::Text(value) => Unexpected::Str(value),
            Self::List(_) => Unexpected::Seq,
            Self::Object(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }
}

impl<'de> Deserializer<'de> for Token<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Null => visitor.visit_unit(),
            Self::Boolean(value) => visitor.visit_bool(value),
            Self::Unsigned(value) => visitor.visit_u64(value),
            Self::Signed(value) => visitor.visit_i64(value),
            Self::Float(value) => visitor.visit_f64(value),
            Self::Text(value) => visitor.visit_str(value),
            Self::List(items) => visitor.visit_seq(Access(items)),
            Self::Object(members) => visitor.visit_map(Access(members)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Null => visitor.visit_none(),
            token => visitor.visit_some(token),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        if name == COMPACT_TEXT {
            visitor.visit_string(self.compact_text()?)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.compact_text()?;
        visitor.visit_unit()
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Text(name) => visitor.visit_str(name),
            other => Err(other.mismatch(&visitor)),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::List(items) => visitor.visit_seq(Access(items)),
            other => Err(other.mismatch(&visitor)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Object(members) => visitor.visit_map(Access(members)),
            other => Err(other.mismatch(&visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, names: Names, visitor: V) -> Result<V::Value, Error> {
        let mut positional;
        let members: &mut dyn Parts = match self {
            Self::Object(members) => members,
            Self::List(items) => {
                positional = Positional {
                    items,
                    names,
                    is_at_value: false,
                };
                &mut positional
            }
            other => return Err(other.mismatch(&visitor)),
        };
        visitor.visit_map(Access(members))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
    }
}

type Names = &'static [&'static str];

/// Reads a token as the type that its seed stands for, and keeps the value.
pub struct Slot<S, V> {
    seed: Option<S>,
    pub value: Option<V>,
}

impl<S, V> Slot<S, V> {
    pub fn new(seed: S) -> Self {
        Self {
            seed: Some(seed),
            value: None,
        }
    }
}

impl<'de, V, S: DeserializeSeed<'de, Value = V>> Taker for Slot<S, V> {
    fn take(&mut self, token: Token<'_>) -> Result<(), Error> {
        if let Some(seed) = self.seed.take() {
            // Assigning would compile the dropping of a value that is never there.
            std::mem::forget(self.value.replace(seed.deserialize(token)?));
        }
        Ok(())
    }
}

#[inline(never)]
fn next<'de, S: DeserializeSeed<'de>>(parts: &mut dyn Parts, seed: S) -> Result<Option<S::Value>, Error> {
    let mut slot = Slot::new(seed);
    parts.next(&mut slot)?;
    Ok(slot.value)
}

#[inline(never)]
fn required<'de, S: DeserializeSeed<'de>>(parts: &mut dyn Parts, seed: S) -> Result<S::Value, Error> {
    next(parts, seed)?.ok_or_else(missing)
}

#[cold]
#[inline(never)]
fn missing() -> Error {
    Error::custom("a value is missing")
}

struct Access<'a>(&'a mut dyn Parts);

impl<'de> SeqAccess<'de> for Access<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        next(self.0, seed)
    }
}

impl<'de> MapAccess<'de> for Access<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        next(self.0, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        required(self.0, seed)
    }
}

/// A variant is its name, or an object whose one member has that name and the variant's contents.
impl<'de, 'a> EnumAccess<'de> for Token<'a> {
    type Error = Error;
    type Variant = Contents<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Contents<'a>), Error> {
        match self {
            Self::Object(members) => Ok((required(members, seed)?, Contents(Some(members)))),
            name => Ok((seed.deserialize(name)?, Contents(None))),
        }
    }
}

pub struct Contents<'a>(Option<&'a mut dyn Parts>);

impl<'de> VariantAccess<'de> for Contents<'_> {
    type Error = Error;

    #[inline(never)]
    fn unit_variant(self) -> Result<(), Error> {
        self.0.map_or(Ok(()), |members| required(members, PhantomData))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        required(self.0.ok_or_else(missing)?, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.newtype_variant_seed(Tuple(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value, Error> {
        self.newtype_variant_seed(Structure(names, visitor))
    }
}

struct Tuple<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Tuple<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, token: D) -> Result<V::Value, D::Error> {
        token.deserialize_seq(self.0)
    }
}

struct Structure<V>(Names, V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Structure<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, token: D) -> Result<V::Value, D::Error> {
        token.deserialize_struct("", self.0, self.1)
    }
}
