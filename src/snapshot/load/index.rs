//! Finds the records of a store by their keys.

use crate::api::Error;
use crate::snapshot::keys::{ENGINE, Key, is_document_key};
use crate::snapshot::{damaged, load::in_record};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The records of a store, in any order. Their texts are read one at a time, so the engine never holds them all.
pub trait Records {
    fn count(&self) -> usize;
    fn key(&self, position: usize) -> Cow<'_, str>;
    fn text(&self, position: usize) -> Cow<'_, str>;
}

impl Records for &[(String, String)] {
    fn count(&self) -> usize {
        self.len()
    }

    fn key(&self, position: usize) -> Cow<'_, str> {
        self[position].0.as_str().into()
    }

    fn text(&self, position: usize) -> Cow<'_, str> {
        self[position].1.as_str().into()
    }
}

/// The position of each record.
#[derive(Default)]
pub struct Index {
    pub engine: Option<usize>,
    pub documents: Vec<usize>,
    /// With their numbers, oldest first. There may be millions, so they are not in the map.
    pub instances: Vec<(u64, usize)>,
    pub others: BTreeMap<Key, usize>,
}

impl Index {
    pub fn of(records: &dyn Records) -> Result<Self, Error> {
        let mut index = Self {
            instances: Vec::with_capacity(records.count()),
            ..Self::default()
        };
        for position in 0..records.count() {
            let key = records.key(position);
            match Key::parse(&key) {
                Some(Key::Instance(number)) => index.instances.push((number, position)),
                Some(key) => drop(index.others.insert(key, position)),
                None if key == ENGINE => index.engine = Some(position),
                None if is_document_key(&key) => index.documents.push(position),
                None => return Err(in_record(damaged("the store has an unknown record"), key)),
            }
        }
        index.instances.sort_unstable();
        Ok(index)
    }

    pub fn variables_of(&self, instance: u64) -> Vec<(Key, usize)> {
        self.between(Key::Variables(instance, 0), Key::Variables(instance, u64::MAX))
    }

    /// The oldest first, so each comes before the tracks within it.
    pub fn tracks_of(&self, instance: u64) -> Vec<(Key, usize)> {
        self.between(Key::Track(instance, 0), Key::Track(instance, u64::MAX))
    }

    fn between(&self, first: Key, last: Key) -> Vec<(Key, usize)> {
        self.others
            .range(first..=last)
            .map(|(&key, &position)| (key, position))
            .collect()
    }
}
