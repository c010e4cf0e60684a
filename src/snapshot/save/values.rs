//! Saves variables and lists, with references in the place of what is large.

use super::{Sink, to_text};
use crate::api::{Json, JsonView, SharedJson, Variables};
use crate::snapshot::forms::{Frame, List};
use crate::snapshot::keys::Key;
use crate::snapshot::shared::SharedRecords;
use crate::state::{Chunk, Log};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Serialize, Serializer};
use std::rc::Rc;

/// Where the large values go.
pub enum Destination<'a, 'b> {
    Snapshot(&'a mut ValueTable),
    Store(&'a mut SharedRecords, &'a mut Sink<'b>),
}

/// The large values of a snapshot. Equal ones are there once, so a snapshot does not show what happens to be shared.
#[derive(Default)]
pub struct ValueTable {
    values: IndexSet<Rc<SharedJson>, FxBuildHasher>,
    /// By address, which spares hashing a value for each of its holders.
    ids: FxHashMap<usize, u64>,
}

impl Serialize for ValueTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.values.iter().map(JsonView::shared))
    }
}

pub struct Values<'a, 'b> {
    destination: Destination<'a, 'b>,
    /// The shared records that the record in hand refers to.
    references: Vec<u64>,
}

impl<'a, 'b> Values<'a, 'b> {
    pub fn to(destination: Destination<'a, 'b>) -> Self {
        Self {
            destination,
            references: Vec::new(),
        }
    }

    /// Writes the record in hand to the store.
    pub fn write(&mut self, key: Key, record: &impl Serialize) {
        if let Destination::Store(shared, sink) = &mut self.destination {
            sink(&key.to_string(), Some(&to_text(record)));
            shared.set_references(key, std::mem::take(&mut self.references));
        }
    }

    pub fn frame(&mut self, variables: &Variables) -> Frame {
        let mut frame = Frame {
            variables: variables.clone(),
            references: Vec::new(),
        };
        for (name, value) in variables.views() {
            if let Some(shared) = value.as_shared() {
                frame.variables.insert(name, JsonView::NULL);
                frame.references.push((name.into(), self.id_of(shared)));
            }
        }
        frame
    }

    /// A small value as it is, or else null and the id of the value.
    pub fn value(&mut self, value: &Json) -> (Json, Option<u64>) {
        match value {
            Json::Small(_) => (value.clone(), None),
            Json::Shared(shared) => (Json::NULL, Some(self.id_of(shared))),
        }
    }

    fn id_of(&mut self, value: &Rc<SharedJson>) -> u64 {
        match &mut self.destination {
            Destination::Snapshot(ValueTable { values, ids }) => *ids
                .entry(Rc::as_ptr(value).addr())
                .or_insert_with(|| values.insert_full(value.clone()).0 as u64),
            Destination::Store(shared, sink) => {
                let id = shared.id_of(value).unwrap_or_else(|| {
                    let id = shared.next_id();
                    shared.add(id, Key::Value(id), value.clone());
                    sink(&Key::Value(id).to_string(), Some(&value.text));
                    id
                });
                self.references.push(id);
                id
            }
        }
    }

    /// A snapshot holds a list whole. A store gets the chunks that it does not have yet as records of their own.
    pub fn list<T: 'static, S: Serialize>(&mut self, log: &Log<T>, save: &dyn Fn(&mut Self, &T) -> S) -> List<S> {
        let Destination::Store(shared, _) = &self.destination else {
            return List {
                after: None,
                items: log.iter().map(|item| save(self, item)).collect(),
            };
        };
        let new_chunks: Vec<_> = log.chunks().take_while(|chunk| shared.id_of(chunk).is_none()).collect();
        let of_holder = std::mem::take(&mut self.references);
        for chunk in new_chunks.into_iter().rev() {
            let record = self.end_of_list(chunk.log(), save);
            self.write_chunk(chunk, &record);
        }
        self.references = of_holder;
        self.end_of_list(log, save)
    }

    fn end_of_list<T, S>(&mut self, log: &Log<T>, save: &dyn Fn(&mut Self, &T) -> S) -> List<S> {
        let after = match (&self.destination, log.chunks().next()) {
            (Destination::Store(shared, _), Some(chunk)) => shared.id_of(chunk),
            _ => None,
        };
        self.references.extend(after);
        List {
            after,
            items: log.tail().iter().map(|item| save(self, item)).collect(),
        }
    }

    fn write_chunk<T: 'static>(&mut self, chunk: &Rc<Chunk<T>>, record: &impl Serialize) {
        if let Destination::Store(shared, _) = &mut self.destination {
            let id = shared.next_id();
            shared.add(id, Key::List(id), chunk.clone());
            self.write(Key::List(id), record);
        }
    }
}
