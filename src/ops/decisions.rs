//! Evaluates deployed decisions.

use super::{Runtime, Vantage};
use crate::api::Error;
use crate::model::Shape;
use serde_json::Value;

impl Runtime {
    pub fn decide(&mut self, id: &str, _: Shape, _: Vantage<'_>) -> Result<Value, Error> {
        Err(Error::not_found("deployed decision", id))
    }
}
