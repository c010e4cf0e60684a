//! Loads variables and lists, and what they refer to. A large value is loaded once, and shared by all that hold it.

use super::index::{Index, Records};
use super::{in_record, parse};
use crate::api::{Error, Json, Variables};
use crate::snapshot::forms::{Frame, List};
use crate::snapshot::keys::Key;
use crate::snapshot::shared::SharedRecords;
use crate::snapshot::{damaged, require};
use crate::state::Log;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use std::any::Any;
use std::rc::Rc;

#[derive(Default)]
pub struct Values<'a> {
    store: Option<(&'a dyn Records, &'a Index)>,
    loaded_values: FxHashMap<u64, Json>,
    loaded_chunks: FxHashSet<u64>,
    pub shared: SharedRecords,
    /// The shared records that the record in hand refers to.
    references: Vec<u64>,
}

impl<'a> Values<'a> {
    pub fn of_snapshot(values: Vec<Json>) -> Self {
        Self {
            loaded_values: (0..).zip(values).collect(),
            ..Self::default()
        }
    }

    pub fn of_store(records: &'a dyn Records, index: &'a Index) -> Self {
        Self {
            store: Some((records, index)),
            ..Self::default()
        }
    }

    pub fn has_loaded(&self, key: Key) -> bool {
        match key {
            Key::Value(id) => self.loaded_values.contains_key(&id),
            Key::List(id) => self.loaded_chunks.contains(&id),
            _ => false,
        }
    }

    /// Notes that what was referred to since the last call is referred to by this record.
    pub fn finish_record(&mut self, key: Key) {
        self.shared.set_references(key, std::mem::take(&mut self.references));
    }

    pub fn frame(&mut self, frame: &Frame) -> Result<Variables, Error> {
        let mut variables = frame.variables.clone();
        for (name, id) in &frame.references {
            variables.insert(name, self.value(*id)?.view());
        }
        Ok(variables)
    }

    pub fn value(&mut self, id: u64) -> Result<Json, Error> {
        self.references.push(id);
        if let Some(value) = self.loaded_values.get(&id) {
            return Ok(value.clone());
        }
        let value: Json = self.read(Key::Value(id))?;
        let content: Rc<dyn Any> = match &value {
            Json::Shared(shared) => shared.clone(),
            Json::Small(_) => Rc::new(()),
        };
        self.shared.add(id, Key::Value(id), content);
        self.loaded_values.insert(id, value.clone());
        Ok(value)
    }

    pub fn list<S: DeserializeOwned, T: 'static>(
        &mut self,
        end: List<S>,
        load: &dyn Fn(&mut Self, S) -> Result<T, Error>,
    ) -> Result<Log<T>, Error> {
        let mut chunks = Vec::new();
        let mut next = end.after;
        while let Some(id) = next {
            require(self.loaded_chunks.insert(id), "a part of a list is used twice")?;
            let chunk: List<S> = self.read(Key::List(id))?;
            next = chunk.after;
            chunks.push((id, chunk));
        }
        let mut log = Log::default();
        let of_holder = std::mem::take(&mut self.references);
        for (id, chunk) in chunks.into_iter().rev() {
            log.extend_tail(
                self.items(chunk, load)
                    .map_err(|error| in_record(error, Key::List(id)))?,
            );
            self.shared.add(id, Key::List(id), log.seal().clone());
            self.finish_record(Key::List(id));
        }
        self.references = of_holder;
        log.extend(self.items(end, load)?);
        Ok(log)
    }

    fn items<S, T>(&mut self, list: List<S>, load: &dyn Fn(&mut Self, S) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.references.extend(list.after);
        list.items.into_iter().map(|item| load(self, item)).collect()
    }

    fn read<T: DeserializeOwned>(&self, key: Key) -> Result<T, Error> {
        let Some((records, index)) = self.store else {
            return Err(damaged(format!("it lacks {key}")));
        };
        let found = match index.others.get(&key) {
            Some(&position) => parse(&records.text(position)),
            None => Err(damaged("a record is missing")),
        };
        found.map_err(|error| in_record(error, key))
    }
}
