//! The storage of `Variables`: all names and small values in one text, so that a variable needs no allocation of its own.

use super::json::{Json, SHARED_BYTES, SharedJson};
use super::json_view::JsonView;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde_json::Value;
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

/// Up to this many variables, a name is looked for by comparing it with each.
const UNINDEXED: usize = 48;

#[derive(Default)]
pub(crate) struct PackedMap {
    /// Each entry's name, followed by its value if that is small.
    text: String,
    entries: Vec<Entry>,
    /// A place is empty once a small value has replaced its large one.
    shared: Vec<Option<Rc<SharedJson>>>,
    /// How many bytes of the text, and places of `shared`, no entry uses any more.
    unused: usize,
    /// Positions in `entries`, by the hash of their names.
    index: Option<Box<HashTable<u32>>>,
    /// The trees that a user of the crate has asked for. The engine asks for none, and a copy has none.
    trees: OnceCell<Box<[OnceCell<Value>]>>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    name_length: u32,
    /// The length of a small value, or `SHARED_BYTES` plus the place of a large one.
    value: u32,
}

impl Entry {
    fn name(self, text: &str) -> &str {
        &text[self.start as usize..self.value_start()]
    }

    fn value_start(self) -> usize {
        (self.start + self.name_length) as usize
    }

    fn shared_place(self) -> Option<usize> {
        (self.value as usize).checked_sub(SHARED_BYTES)
    }
}

impl Clone for PackedMap {
    fn clone(&self) -> Self {
        Self {
            text: self.text.clone(),
            entries: self.entries.clone(),
            shared: self.shared.clone(),
            unused: self.unused,
            index: self.index.clone(),
            trees: OnceCell::new(),
        }
    }
}

impl PackedMap {
    pub fn with_capacity(entries: usize, bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            entries: Vec::with_capacity(entries),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn copied_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn large_values(&self) -> impl Iterator<Item = &Rc<SharedJson>> {
        self.shared.iter().flatten()
    }

    pub fn shrink(&mut self) {
        self.text.shrink_to_fit();
        self.entries.shrink_to_fit();
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let has_name = |entry: &Entry| entry.name_length as usize == name.len() && entry.name(&self.text) == name;
        match &self.index {
            Some(index) => {
                let found = index.find(FxBuildHasher.hash_one(name), |&at| has_name(&self.entries[at as usize]));
                found.map(|&at| at as usize)
            }
            None => self.entries.iter().position(has_name),
        }
    }

    pub fn name(&self, position: usize) -> &str {
        self.entries[position].name(&self.text)
    }

    pub fn value(&self, position: usize) -> JsonView<'_> {
        let entry = self.entries[position];
        match entry.shared_place() {
            Some(place) => self.shared[place].as_ref().map_or(JsonView::NULL, JsonView::shared),
            None => JsonView::small(&self.text[entry.value_start()..][..entry.value as usize]),
        }
    }

    pub fn tree(&self, position: usize) -> &Value {
        let trees = self.trees.get_or_init(|| vec![OnceCell::new(); self.len()].into());
        trees[position].get_or_init(|| self.value(position).to_value())
    }

    pub fn insert(&mut self, name: &str, value: JsonView<'_>) {
        self.trees.take();
        let Some(position) = self.position(name) else {
            let entry = self.append(name, value);
            if self.entries.len() == self.entries.capacity() {
                self.entries.reserve_exact(2 + self.entries.len() / 8);
            }
            self.entries.push(entry);
            return self.index_new_entries();
        };
        if !self.overwrite(self.entries[position], value) {
            self.release(self.entries[position]);
            self.entries[position] = self.append(name, value);
            if self.unused > 32 + self.text.len() / 8 {
                self.compact();
            }
        }
    }

    /// Puts the value in the place of the entry's own, and returns false if it does not fit there.
    fn overwrite(&mut self, entry: Entry, value: JsonView<'_>) -> bool {
        let length = value.text().len();
        match entry.shared_place() {
            Some(place) if length >= SHARED_BYTES => self.shared[place] = share(value),
            None if length == entry.value as usize => {
                let start = entry.value_start();
                self.text.replace_range(start..start + length, value.text());
            }
            _ => return false,
        }
        true
    }

    fn release(&mut self, entry: Entry) {
        self.unused += entry.name_length as usize;
        match entry.shared_place() {
            Some(place) => {
                self.shared[place] = None;
                self.unused += size_of::<usize>();
            }
            None => self.unused += entry.value as usize,
        }
    }

    fn append(&mut self, name: &str, value: JsonView<'_>) -> Entry {
        let (small, stored) = if value.text().len() < SHARED_BYTES {
            (value.text(), value.text().len())
        } else {
            self.shared.push(share(value));
            ("", SHARED_BYTES + self.shared.len() - 1)
        };
        // Doubling, as a `String` does by itself, would leave up to half of the text empty.
        let (start, needed) = (self.text.len(), name.len() + small.len());
        if self.text.capacity() - start < needed {
            self.text.reserve_exact(needed + 16 + start / 8);
        }
        self.text.push_str(name);
        self.text.push_str(small);
        Entry {
            start: start as u32,
            name_length: name.len() as u32,
            value: stored as u32,
        }
    }

    fn index_new_entries(&mut self) {
        let Self {
            entries, text, index, ..
        } = self;
        if entries.len() <= UNINDEXED {
            return;
        }
        let hash_at = |at: &u32| FxBuildHasher.hash_one(entries[*at as usize].name(text));
        let index = index.get_or_insert_default();
        for at in index.len() as u32..entries.len() as u32 {
            index.insert_unique(hash_at(&at), at, hash_at);
        }
    }

    /// Copies what is in use. Positions stay the same, and so does the index.
    fn compact(&mut self) {
        let mut fresh = Self {
            index: self.index.take(),
            ..Self::default()
        };
        fresh.text.reserve_exact(self.text.len().saturating_sub(self.unused));
        fresh.entries.reserve_exact(self.len());
        for position in 0..self.len() {
            let entry = fresh.append(self.name(position), self.value(position));
            fresh.entries.push(entry);
        }
        *self = fresh;
    }
}

fn share(value: JsonView<'_>) -> Option<Rc<SharedJson>> {
    match value.to_json() {
        Json::Shared(shared) => Some(shared),
        Json::Small(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_changing_sizes_read_back_in_order_and_leave_little_unused() {
        let (mut map, mut expected) = (PackedMap::default(), indexmap::IndexMap::new());
        for step in 0..5000_usize {
            let name = format!("v{}", step * step % 211);
            let value = Json::of(&"x".repeat([0, 1, 1, 30, 509, 510, 900][step * 31 % 7]));
            map.insert(&name, value.view());
            expected.insert(name, value);
        }
        assert_eq!(map.len(), expected.len());
        for (position, (name, value)) in expected.iter().enumerate() {
            assert_eq!(
                (map.position(name), map.value(position).text()),
                (Some(position), value.text())
            );
        }
        assert!(map.unused <= 32 + map.text.len() / 8 && map.index.is_some());
    }
}
