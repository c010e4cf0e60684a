//! The latest deployed decision of each id.

use super::Document;
use crate::api::Error;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A document, and an index into its decisions.
type Entry = (Rc<Document>, usize);

#[derive(Clone, Default)]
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

    /// Returns the document that it was deployed from.
    pub fn remove(&mut self, id: &str) -> Option<Rc<Document>> {
        self.0.remove(id).map(|(document, _)| document)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Rc<str>> {
        self.0.keys()
    }

    pub fn document_of(&self, id: &str) -> Option<&Rc<Document>> {
        self.0.get(id).map(|(document, _)| document)
    }

    /// The ids of the decisions that are deployed from a document, sorted.
    pub fn ids_from(&self, document: &Rc<Document>) -> Vec<Rc<str>> {
        let mut ids = BTreeSet::new();
        for decider in &document.decisions {
            if self
                .document_of(&decider.id)
                .is_some_and(|found| Rc::ptr_eq(found, document))
            {
                ids.insert(decider.id.clone());
            }
        }
        ids.into_iter().collect()
    }

    /// A document comes once for each of its decisions.
    pub fn documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.0.values().map(|(document, _)| document)
    }
}
