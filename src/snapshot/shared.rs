//! The records of a store that others refer to: large values, and the chunks of lists.
//!
//! None of them ever changes. Each is written once, and deleted when the last record that refers to it lets it go.

use super::keys::Key;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::rc::Rc;

#[derive(Default)]
pub struct SharedRecords {
    by_id: FxHashMap<u64, SharedRecord>,
    /// By the address of what each holds.
    ids: FxHashMap<usize, u64>,
    /// The ids that each record refers to, as it was last written.
    references: FxHashMap<Key, Vec<u64>>,
    /// The references that records have given up since `delete_unused`.
    released: Vec<u64>,
    pub last_id: u64,
}

struct SharedRecord {
    key: Key,
    holders: u32,
    /// Holding it keeps its address from being used for anything else.
    content: Rc<dyn Any>,
}

impl SharedRecords {
    pub fn id_of<T>(&self, content: &Rc<T>) -> Option<u64> {
        self.ids.get(&Rc::as_ptr(content).addr()).copied()
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn add(&mut self, id: u64, key: Key, content: Rc<dyn Any>) {
        self.ids.insert(Rc::as_ptr(&content).addr(), id);
        self.by_id.insert(
            id,
            SharedRecord {
                key,
                holders: 0,
                content,
            },
        );
    }

    /// Notes what a record refers to from now on. One that is deleted refers to nothing.
    pub fn set_references(&mut self, key: Key, ids: Vec<u64>) {
        for id in &ids {
            if let Some(record) = self.by_id.get_mut(id) {
                record.holders += 1;
            }
        }
        let before = if ids.is_empty() {
            self.references.remove(&key)
        } else {
            self.references.insert(key, ids)
        };
        self.released.extend(before.into_iter().flatten());
    }

    /// Keeps every record that there is now, whether or not anything refers to it.
    pub fn pin_all(&mut self) {
        for record in self.by_id.values_mut() {
            record.holders += 1;
        }
    }

    /// Forgets the records that nothing refers to any more, and gives their keys.
    pub fn delete_unused(&mut self) -> Vec<Key> {
        let mut unused = Vec::new();
        while let Some(id) = self.released.pop() {
            let Some(record) = self.by_id.get_mut(&id) else {
                continue;
            };
            record.holders -= 1;
            if record.holders == 0 {
                let key = record.key;
                self.ids.remove(&Rc::as_ptr(&record.content).addr());
                self.by_id.remove(&id);
                self.set_references(key, Vec::new());
                unused.push(key);
            }
        }
        unused
    }

    /// Forgets all records, and gives their keys.
    pub fn delete_all(&mut self) -> Vec<Key> {
        let before = std::mem::replace(
            self,
            Self {
                last_id: self.last_id,
                ..Self::default()
            },
        );
        before.by_id.into_values().map(|record| record.key).collect()
    }
}
