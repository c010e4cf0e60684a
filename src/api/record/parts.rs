//! The parser's side: it turns each value into a token, and hides the types of its lists and objects.

use super::token::Token;
use crate::api::json::compact_text;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::Error;
use std::fmt;

/// Takes one value. A `dyn FnMut` would do, but each of those is compiled twice.
pub trait Taker {
    fn take(&mut self, token: Token<'_>) -> Result<(), Error>;
}

/// The items of a list, or the names and values of an object in turn.
pub trait Parts {
    /// Hands the next part to `taker`, and tells whether there was one.
    fn next(&mut self, taker: &mut dyn Taker) -> Result<bool, Error>;

    /// Reads all the parts at once. A value may nest deeply, and the parser alone takes less stack for that.
    fn compact_text(&mut self) -> Result<String, Error>;
}

/// Takes one value from the parser.
pub struct Receiver<'a>(pub &'a mut dyn Taker);

impl Receiver<'_> {
    fn pass<E: serde::de::Error>(self, token: Token<'_>) -> Result<(), E> {
        // serde_json finds the position again in the text of its own error.
        self.0.take(token).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Receiver<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Receiver<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: serde::de::Error>(self) -> Result<(), E> {
        self.pass(Token::Null)
    }

    fn visit_bool<E: serde::de::Error>(self, value: bool) -> Result<(), E> {
        self.pass(Token::Boolean(value))
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<(), E> {
        self.pass(Token::Unsigned(value))
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<(), E> {
        self.pass(Token::Signed(value))
    }

    fn visit_f64<E: serde::de::Error>(self, value: f64) -> Result<(), E> {
        self.pass(Token::Float(value))
    }

    fn visit_str<E: serde::de::Error>(self, value: &str) -> Result<(), E> {
        self.pass(Token::Text(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        self.pass(Token::List(&mut Items(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        self.pass(Token::Object(&mut Members {
            members,
            is_at_value: false,
        }))
    }
}

struct Items<A>(A);

impl<'de, A: SeqAccess<'de>> Parts for Items<A> {
    fn next(&mut self, taker: &mut dyn Taker) -> Result<bool, Error> {
        let item = self.0.next_element_seed(Receiver(taker)).map_err(Error::custom)?;
        Ok(item.is_some())
    }

    fn compact_text(&mut self) -> Result<String, Error> {
        compact_text(SeqAccessDeserializer::new(&mut self.0)).map_err(Error::custom)
    }
}

struct Members<A> {
    members: A,
    is_at_value: bool,
}

impl<'de, A: MapAccess<'de>> Parts for Members<A> {
    fn next(&mut self, taker: &mut dyn Taker) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_at_value) {
            self.members.next_value_seed(Receiver(taker)).map_err(Error::custom)?;
            return Ok(true);
        }
        let name = self.members.next_key_seed(Receiver(taker)).map_err(Error::custom)?;
        self.is_at_value = name.is_some();
        Ok(name.is_some())
    }

    fn compact_text(&mut self) -> Result<String, Error> {
        compact_text(MapAccessDeserializer::new(&mut self.members)).map_err(Error::custom)
    }
}

/// Shows a list of a structure's values as an object, so that no structure needs code for both forms.
pub struct Positional<'a> {
    pub items: &'a mut dyn Parts,
    pub names: &'static [&'static str],
    pub is_at_value: bool,
}

impl Parts for Positional<'_> {
    fn next(&mut self, taker: &mut dyn Taker) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_at_value) {
            let has_item = self.items.next(taker)?;
            if !has_item {
                taker.take(Token::Null)?;
            }
            return Ok(true);
        }
        match self.names.split_off_first() {
            Some(name) => {
                self.is_at_value = true;
                taker.take(Token::Text(name))?;
                Ok(true)
            }
            None => Ok(false),
        }
    }

    fn compact_text(&mut self) -> Result<String, Error> {
        self.items.compact_text()
    }
}
