use crate::api::MAX_VALUE_DEPTH;
use bpmn_wasm_sandbox::wire::{Compiled, SIZE};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::collections::BTreeMap;

/// The part of a value that a program reads. Sending only that keeps a small condition on large data cheap.
#[derive(Clone, Debug, PartialEq)]
pub enum Reads {
    Everything,
    /// Only how many items or members it has.
    Size,
    Members(BTreeMap<String, Reads>),
}

impl Reads {
    pub fn of(compiled: &Compiled) -> Self {
        let Some(paths) = &compiled.reads else {
            return Self::Everything;
        };
        let mut root = Self::Members(BTreeMap::new());
        'paths: for path in paths {
            let mut at = &mut root;
            for segment in path.iter().take(MAX_VALUE_DEPTH as usize).cloned() {
                let Self::Members(members) = at else {
                    *at = Self::Everything;
                    continue 'paths;
                };
                at = members.entry(segment).or_insert_with(|| Self::Members(BTreeMap::new()));
            }
            let is_new = matches!(at, Self::Members(members) if members.is_empty());
            *at = if is_new && compiled.sizes.contains(path) {
                Self::Size
            } else {
                Self::Everything
            };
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

    pub fn ends_early_in(&self, value: Option<&Value>) -> bool {
        match (self, value) {
            (_, None | Some(Value::Null)) => true,
            (Self::Members(read), Some(Value::Object(members))) => {
                read.iter().any(|(name, reads)| reads.ends_early_in(members.get(name)))
            }
            _ => false,
        }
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
            (Reads::Members(read), Value::Object(members)) => serializer.collect_map(
                read.iter()
                    .filter_map(|(name, reads)| Some((name, Part(reads, members.get(name)?)))),
            ),
            (Reads::Members(read), Value::Array(items)) if read.keys().all(|name| name == "length") => {
                serializer.collect_map([("length", items.len())])
            }
            (Reads::Size, Value::Array(items)) => serializer.collect_map([(SIZE, items.len())]),
            (Reads::Size, Value::Object(members)) => serializer.collect_map([(SIZE, members.len())]),
            (_, whole) => whole.serialize(serializer),
        }
    }
}
