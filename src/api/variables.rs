use super::json::{Json, SharedJson, needs_escapes};
use super::json_view::JsonView;
use super::packed::PackedMap;
use super::{Error, Limits};
use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// Values are parsed and compared recursively, so no option may raise their depth beyond this.
pub(crate) const MAX_VALUE_DEPTH: u32 = 1024;

/// Named JSON values. They are kept as text, and a copy shares the large ones.
#[derive(Clone, Default)]
pub struct Variables(Option<Box<PackedMap>>);

impl Variables {
    /// The value of a variable.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let map = self.0.as_ref()?;
        map.position(name).map(|position| map.tree(position))
    }

    /// Sets a variable.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.insert(name, Json::from(value.into()).view());
    }

    /// The variables, in the order in which they were first set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0
            .iter()
            .flat_map(|map| (0..map.len()).map(|position| (map.name(position), map.tree(position))))
    }

    /// Whether nothing is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The variables of several sets together. A later set wins where two have a name.
    pub(crate) fn combined(sets: &[&Variables]) -> Self {
        let (count, bytes) = sets.iter().fold((0, 0), |(count, bytes), set| {
            (count + set.len(), bytes + set.copied_bytes())
        });
        match sets {
            [] => Self::default(),
            [only] => (*only).clone(),
            _ => {
                let mut all = Self(Some(PackedMap::with_capacity(count, bytes).into()));
                for (name, value) in sets.iter().flat_map(|set| set.views()) {
                    all.insert(name, value);
                }
                all
            }
        }
    }

    /// Whole numbers by name. There must be at least one.
    pub(crate) fn of_counts(counts: &[(&str, u32)]) -> Self {
        let mut digits = itoa::Buffer::new();
        let bytes = counts.iter().map(|(name, _)| name.len() + 6).sum();
        let mut map = PackedMap::with_capacity(counts.len(), bytes);
        for (name, count) in counts {
            map.insert(name, JsonView::small(digits.format(*count)));
        }
        Self(Some(map.into()))
    }

    /// The members of an object. Any other value gives none.
    pub(crate) fn from_object(object: JsonView<'_>) -> Self {
        let mut variables = Self::default();
        for (name, value) in object.members() {
            variables.insert(&name, value);
        }
        variables
    }

    /// As `get`, without building a tree.
    pub(crate) fn view(&self, name: &str) -> Option<JsonView<'_>> {
        let map = self.0.as_ref()?;
        map.position(name).map(|position| map.value(position))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |map| map.len())
    }

    /// How many bytes a copy takes: those of the names and of the values that are not shared.
    pub(crate) fn copied_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |map| map.copied_bytes())
    }

    /// The values that a copy shares.
    pub(crate) fn large_values(&self) -> impl Iterator<Item = &Rc<SharedJson>> {
        self.0.iter().flat_map(|map| map.large_values())
    }

    /// Its place in the order in which the variables were first set.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.0.as_ref()?.position(name)
    }

    /// A copy with only the variables at these positions.
    pub(crate) fn part(&self, positions: Range<usize>) -> Self {
        let mut part = Self::default();
        if let Some(map) = &self.0 {
            for position in positions.start..positions.end.min(map.len()) {
                part.insert(map.name(position), map.value(position));
            }
        }
        part
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.view(name).is_some()
    }

    /// As `iter`, without building trees.
    pub(crate) fn views(&self) -> impl Iterator<Item = (&str, JsonView<'_>)> {
        (0..self.len()).map_while(|position| self.0.as_ref().map(|map| (map.name(position), map.value(position))))
    }

    pub(crate) fn insert(&mut self, name: &str, value: JsonView<'_>) {
        self.0.get_or_insert_default().insert(name, value);
    }

    /// A copy with only the variables that `keeps` accepts.
    pub(crate) fn filtered(&self, keeps: impl Fn(&str, JsonView<'_>) -> bool) -> Self {
        let mut kept = Self::default();
        for (name, value) in self.views() {
            if keeps(name, value) {
                kept.insert(name, value);
            }
        }
        kept
    }

    /// Adds `newer`, which wins where both have a name.
    pub(crate) fn merge(&mut self, newer: Variables) {
        if self.is_empty() {
            *self = newer;
        } else {
            self.merge_from(&newer);
        }
    }

    pub(crate) fn merge_from(&mut self, newer: &Variables) {
        if self.is_empty() {
            return self.clone_from(newer);
        }
        for (name, value) in newer.views() {
            self.insert(name, value);
        }
    }

    /// Frees the room that was kept for more variables.
    pub(crate) fn shrink(&mut self) {
        if let Some(map) = &mut self.0 {
            map.shrink();
        }
    }

    /// Refuses what is too deep or too large to enter the engine.
    pub(crate) fn check(&self, limits: &Limits) -> Result<(), Error> {
        let depth = limits.nesting.min(MAX_VALUE_DEPTH);
        let mut bytes = 1_u64;
        for (name, value) in self.views() {
            if value.depth() > depth {
                return Err(Error::limit("nesting", depth));
            }
            // A colon follows the name, and a comma or brace follows the value.
            bytes += (quoted_length(name) + value.text().len() + 2) as u64;
        }
        if !self.is_empty() && bytes > limits.variable_bytes.into() {
            return Err(Error::limit("variableBytes", limits.variable_bytes));
        }
        Ok(())
    }
}

fn quoted_length(name: &str) -> usize {
    if needs_escapes(name) {
        Json::of(name).text().len()
    } else {
        name.len() + 2
    }
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.views().all(|(name, value)| other.view(name) == Some(value))
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.views().map(|(name, value)| (name, value.to_json())))
            .finish()
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.len()))?;
        for (name, value) in self.views() {
            map.serialize_entry(name, &value)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members)
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Variables;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Variables, A::Error> {
        let mut variables = Variables::default();
        while let Some((name, value)) = members.next_entry::<String, Json>()? {
            variables.insert(&name, value.view());
        }
        variables.shrink();
        Ok(variables)
    }
}

impl From<Map<String, Value>> for Variables {
    fn from(map: Map<String, Value>) -> Self {
        let mut variables = Self::default();
        for (name, value) in map {
            variables.set(&name, value);
        }
        variables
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
