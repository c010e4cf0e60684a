use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

/// An ordered map that allocates nothing for one entry, which is what most scopes, tracks and topics have.
#[derive(Clone, Debug, Default)]
pub enum Roster<K, V> {
    #[default]
    Empty,
    One(K, V),
    Many(BTreeMap<K, V>),
}

impl<K: Ord, V: Copy> Roster<K, V> {
    pub fn insert(&mut self, key: K, value: V) {
        *self = match std::mem::replace(self, Self::Empty) {
            Self::Empty => Self::One(key, value),
            Self::One(first_key, first) => {
                let mut entries = BTreeMap::new();
                entries.insert(first_key, first);
                entries.insert(key, value);
                Self::Many(entries)
            }
            Self::Many(mut entries) => {
                entries.insert(key, value);
                Self::Many(entries)
            }
        };
    }

    pub fn remove(&mut self, key: &K) {
        let emptied = match self {
            Self::Empty => false,
            Self::One(only, _) => only == key,
            Self::Many(entries) => entries.remove(key).is_some() && entries.is_empty(),
        };
        if emptied {
            *self = Self::Empty;
        }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        match self {
            Self::Empty => None,
            Self::One(only, value) => (only == key).then_some(*value),
            Self::Many(entries) => entries.get(key).copied(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn first(&self) -> Option<V> {
        self.first_entry().map(|(_, value)| value)
    }

    pub fn first_entry(&self) -> Option<(&K, V)> {
        match self {
            Self::Empty => None,
            Self::One(key, value) => Some((key, *value)),
            Self::Many(entries) => entries.first_key_value().map(|(key, value)| (key, *value)),
        }
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = V> {
        let (one, many) = self.parts();
        one.into_iter()
            .chain(many.into_iter().flat_map(|entries| entries.values().copied()))
    }

    /// All values, from the last at or before `key` downwards and then round from the end.
    pub fn values_back_from<'a>(&'a self, key: &'a K) -> impl Iterator<Item = V> {
        let (one, many) = self.parts();
        let round = move |entries: &'a BTreeMap<K, V>| {
            entries
                .range(..=key)
                .rev()
                .chain(entries.range((Excluded(key), Unbounded)).rev())
                .map(|(_, value)| *value)
        };
        one.into_iter().chain(many.into_iter().flat_map(round))
    }

    fn parts(&self) -> (Option<V>, Option<&BTreeMap<K, V>>) {
        match self {
            Self::Empty => (None, None),
            Self::One(_, value) => (Some(*value), None),
            Self::Many(entries) => (None, Some(entries)),
        }
    }
}
