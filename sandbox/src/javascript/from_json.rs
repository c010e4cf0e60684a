//! Builds JavaScript values straight from JSON text.

use super::realm::{Given, ordinary};
use super::to_json::MAX_DEPTH;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsString, JsValue};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// Appends the members of a JSON object to `given`.
pub fn read_variables(json: &[u8], given: &mut Vec<Given>, context: &mut Context) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_slice(json);
    parser.disable_recursion_limit();
    parser.deserialize_map(Variables { given, context })?;
    parser.end()
}

struct Variables<'a> {
    given: &'a mut Vec<Given>,
    context: &'a mut Context,
}

impl<'de> Visitor<'de> for Variables<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of variables")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = members.next_key()? {
            let value = members.next_value_seed(Builder {
                context: self.context,
                depth: 0,
            })?;
            self.given.push(Given {
                name,
                value,
                contents: None,
                is_partial: false,
            });
        }
        Ok(())
    }
}

struct Name(PropertyKey);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_str(NameVisitor)
    }
}

struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Name, E> {
        Ok(Name(JsString::from(name).into()))
    }
}

struct Builder<'a> {
    context: &'a mut Context,
    depth: usize,
}

impl Builder<'_> {
    fn inner(&mut self) -> Builder<'_> {
        Builder {
            context: self.context,
            depth: self.depth + 1,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = JsValue;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<JsValue, D::Error> {
        if self.depth > MAX_DEPTH {
            Err(Error::custom("nested too deeply"))
        } else {
            parser.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = JsValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<JsValue, E> {
        Ok(JsValue::null())
    }

    fn visit_bool<E>(self, value: bool) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<JsValue, E> {
        Ok(JsString::from(value).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<JsValue, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = items.next_element_seed(self.inner())? {
            values.push(value);
        }
        Ok(JsArray::from_iter(values, self.context).into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<JsValue, A::Error> {
        // Objects with a shared shape take less memory, and are found by boa's inline caches.
        let prototype = self.context.intrinsics().constructors().object().prototype();
        let object = JsObject::new(self.context.root_shape(), prototype, OrdinaryObject).upcast();
        while let Some(Name(name)) = members.next_key()? {
            object.insert_property(name, ordinary(members.next_value_seed(self.inner())?));
        }
        Ok(object.into())
    }
}
