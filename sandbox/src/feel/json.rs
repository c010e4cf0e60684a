//! Values from and to JSON, through serde: `serde_json::from_slice::<Value>` and `serde_json::to_writer`.

use super::{Context, Number, Value};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error, Serialize, Serializer};
use std::fmt;

/// Reads what the engine sent. Its depth may be beyond serde_json's own bound, and the engine has checked it.
pub fn read_inputs<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    let mut parser = serde_json::Deserializer::from_slice(json);
    parser.disable_recursion_limit();
    let inputs = T::deserialize(&mut parser)?;
    parser.end().map(|()| inputs)
}

/// Temporal values and ranges become text. A function, or a number beyond the range of a double, is an error.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Boolean(value) => out.serialize_bool(*value),
            Self::Number(number) => match number.to_i64() {
                Some(whole) => out.serialize_i64(whole),
                None => match number.to_f64() {
                    near if near.is_finite() => out.serialize_f64(near),
                    _ => Err(Error::custom("the result has a number that is too large for JSON")),
                },
            },
            Self::String(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items.iter()),
            Self::Context(entries) => out.collect_map(entries.iter().map(|(name, value)| (&**name, value))),
            Self::Function(_) => Err(Error::custom("the result has a function, which JSON cannot hold")),
            _ => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Number::new(value.into(), 0).into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Number::from_f64(value).into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut items: Vec<Value> = Vec::new();
        while let Some(item) = input.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut context = Context::default();
        while let Some((Value::String(name), value)) = input.next_entry()? {
            context.insert(name, value);
        }
        Ok(context.into())
    }
}
