//! One reader for records, requests and replies.
//!
//! serde_json compiles much of its parser again for each type that it reads, which takes kilobytes of engine.wasm for
//! each. Here it is compiled once, and hands each value to the type as a token.

mod parts;
#[cfg(test)]
mod tests;
mod token;

use super::Error;
use super::json::parse_json_with;
use parts::{Receiver, Taker};
use serde::de::DeserializeOwned;
use std::marker::PhantomData;
use token::Slot;

/// Gives the same as [`parse_json`](super::parse_json). That is quicker, and is for variables and single values.
pub(crate) fn parse_record<T: DeserializeOwned>(text: &[u8]) -> Result<T, Error> {
    let mut slot = Slot::new(PhantomData::<T>);
    parse(text, &mut slot)?;
    slot.value.ok_or_else(|| Error::argument("the text is empty"))
}

#[inline(never)]
fn parse(text: &[u8], taker: &mut dyn Taker) -> Result<(), Error> {
    parse_json_with(text, Receiver(taker))
}
