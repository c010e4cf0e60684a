use crate::api::MAX_VALUE_DEPTH;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;
use std::collections::BTreeMap;

/// The part of a value that a program reads. Sending only that keeps a small condition on large data cheap.
#[derive(Clone, Debug, PartialEq)]
pub enum Reads {
    Everything,
    Members(BTreeMap<String, Reads>),
}

impl Reads {
    pub fn of(paths: Option<Vec<Vec<String>>>) -> Self {
        let Some(paths) = paths else { return Self::Everything };
        let mut root = Self::Members(BTreeMap::new());
        'paths: for path in paths {
            let mut at = &mut root;
            for segment in path.into_iter().take(MAX_VALUE_DEPTH as usize) {
                let Self::Members(members) = at else { continue 'paths };
                at = members.entry(segment).or_insert_with(|| Self::Members(BTreeMap::new()));
            }
            *at = Self::Everything;
        }
        root
    }

    /// Whether a change at `path` can change what is read: one of the two paths begins with the other.
    pub fn overlaps(&self, path: &[String]) -> bool {
        let mut at = self;
        for segment in path {
            let Self::Members(members) = at else { return true };
            let Some(next) = members.get(segment) else { return false };
            at = next;
        }
        true
    }

    /// `value`, to be serialized without what is not read.
    pub fn part_of<'a>(&'a self, value: &'a Value) -> impl Serialize + 'a {
        Part(self, value)
    }
}

struct Part<'a>(&'a Reads, &'a Value);

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1) {
            (Reads::Members(read), Value::Object(members)) => serializer
                .collect_map(read.iter().filter_map(|(name, reads)| Some((name, Part(reads, members.get(name)?))))),
            (Reads::Members(read), Value::Array(items)) if read.keys().all(|name| name == "length") => {
                let mut stand_in = serializer.serialize_map(Some(1))?;
                stand_in.serialize_entry("length", &items.len())?;
                stand_in.end()
            }
            (_, whole) => whole.serialize(serializer),
        }
    }
}
