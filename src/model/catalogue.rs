//! The latest deployed decision of each id.

use super::Document;
use crate::api::Error;
use std::{collections::BTreeMap, rc::Rc};

/// A document, and an index into its decisions.
type Entry = (Rc<Document>, usize);

#[derive(Default)]
pub struct Catalogue(BTreeMap<Rc<str>, Entry>);

impl Catalogue {
    /// By id, or else by a name that only one has.
    pub fn find(&self, wanted: &str) -> Result<&Entry, Error> {
        if let Some(entry) = self.0.get(wanted) {
            return Ok(entry);
        }
        let mut named = self
            .0
            .iter()
            .filter(|(_, (document, index))| document.decisions[*index].name.as_deref() == Some(wanted));
        match (named.next(), named.next()) {
            (Some((_, entry)), None) => Ok(entry),
            (Some((first, _)), Some((second, _))) => Err(Error::argument(format!(
                "both '{first}' and '{second}' are named '{wanted}': give an id"
            ))),
            _ => Err(Error::not_found("deployed decision", wanted)),
        }
    }

    /// Deploys those of a document's decisions that are meant, and returns how many.
    pub fn deploy(&mut self, document: &Rc<Document>, is_meant: impl Fn(&Rc<str>) -> bool) -> usize {
        let meant = document
            .decisions
            .iter()
            .enumerate()
            .filter(|(_, decider)| is_meant(&decider.id));
        meant
            .map(|(index, decider)| self.0.insert(decider.id.clone(), (document.clone(), index)))
            .count()
    }

    /// Returns whether there was one.
    pub fn remove(&mut self, id: &str) -> bool {
        self.0.remove(id).is_some()
    }

    pub fn documents(&self) -> impl Iterator<Item = (&Rc<str>, &Rc<Document>)> {
        self.0.iter().map(|(id, (document, _))| (id, document))
    }
}
