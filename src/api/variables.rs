use super::{Error, Limits};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use std::{io, rc::Rc};

/// Values are parsed, compared and dropped recursively, so no option may raise their depth beyond this.
pub(crate) const MAX_VALUE_DEPTH: u32 = 1024;

/// Named JSON values. A copy shares the values, which never change in place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(pub(crate) IndexMap<Rc<str>, Rc<Value>, FxBuildHasher>);

impl Variables {
    /// The value of a variable.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).map(Rc::as_ref)
    }

    /// Sets a variable.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.into(), Rc::new(value.into()));
    }

    /// The variables, in the order in which they were first set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// Whether nothing is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `newer`, which wins where both have a name.
    pub(crate) fn merge(&mut self, newer: Variables) {
        if self.is_empty() {
            *self = newer;
        } else {
            self.0.extend(newer.0);
        }
    }

    /// Refuses what is too deep or too large to enter the engine.
    pub(crate) fn check(&self, limits: &Limits) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        let depth = limits.nesting.min(MAX_VALUE_DEPTH);
        if !self.0.values().all(|value| nests_within(value, depth)) {
            return Err(Error::limit("nesting", depth));
        }
        serde_json::to_writer(Allowance(limits.variable_bytes as usize), self)
            .map_err(|_| Error::limit("variableBytes", limits.variable_bytes))
    }
}

impl From<Map<String, Value>> for Variables {
    fn from(map: Map<String, Value>) -> Self {
        Self(
            map.into_iter()
                .map(|(name, value)| (name.into(), Rc::new(value)))
                .collect(),
        )
    }
}

impl TryFrom<Value> for Variables {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self, Error> {
        match value {
            Value::Object(map) => Ok(map.into()),
            _ => Err(Error::argument("variables must be an object")),
        }
    }
}

fn nests_within(value: &Value, depth: u32) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|item| nests_within(item, depth - 1)),
        Value::Object(members) => depth > 0 && members.values().all(|member| nests_within(member, depth - 1)),
        _ => true,
    }
}

/// A sink that fails once it has been given more than its size.
struct Allowance(usize);

impl io::Write for Allowance {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::WriteZero)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Parses JSON that holds values of any allowed depth, which serde_json's own bound of 128 would refuse.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &[u8]) -> Result<T, Error> {
    const ENVELOPE: u32 = 32;
    let (mut depth, mut in_string, mut escaped) = (0_u32, false, false);
    for byte in if text.len() > MAX_VALUE_DEPTH as usize {
        text
    } else {
        &[]
    } {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_VALUE_DEPTH + ENVELOPE {
            return Err(Error::limit("nesting", MAX_VALUE_DEPTH));
        }
    }
    let mut parser = serde_json::Deserializer::from_slice(text);
    parser.disable_recursion_limit();
    let parsed = T::deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    parsed.map_err(|error| Error::argument(error.to_string()))
}
