//! The records of documents.

use super::{Sink, to_text};
use crate::model::{Document, Registry};
use crate::snapshot::format::{self, Id};
use crate::snapshot::keys::document_key;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn save(registry: &Registry, document: &Rc<Document>) -> format::Document {
    format::Document {
        text: document.text.clone(),
        options: document.options,
        versions: registry.versions_from(document),
        decisions: registry.decisions.ids_from(document),
    }
}

/// What a store holds of each document, by the document's address.
#[derive(Default)]
pub struct WrittenDocuments(FxHashMap<usize, (String, Deployed)>);

/// A document, and what is deployed from it.
struct Deployed {
    document: Rc<Document>,
    versions: Vec<(Id, u32)>,
    decisions: Vec<Id>,
}

impl Deployed {
    fn from(registry: &Registry, document: &Rc<Document>) -> Self {
        Self {
            document: document.clone(),
            versions: registry.versions_from(document),
            decisions: registry.decisions.ids_from(document),
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        (&self.versions, &self.decisions) == (&other.versions, &other.decisions)
            && self.document.is_same_as(&other.document)
    }
}

impl WrittenDocuments {
    pub fn note_loaded(&mut self, key: String, registry: &Registry, document: &Rc<Document>) {
        self.0
            .insert(Rc::as_ptr(document).addr(), (key, Deployed::from(registry, document)));
    }

    pub fn documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.0.values().map(|(_, deployed)| &deployed.document)
    }

    /// Brings the records of these documents up to date.
    pub fn write(&mut self, registry: &Registry, changed: &[Rc<Document>], sink: &mut Sink<'_>) {
        let mut before = BTreeMap::new();
        for document in changed {
            before.extend(self.0.remove(&Rc::as_ptr(document).addr()));
        }
        for document in changed {
            let address = Rc::as_ptr(document).addr();
            if self.0.contains_key(&address) {
                continue;
            }
            let deployed = Deployed::from(registry, document);
            let Some(key) = document_key(&deployed.versions, &deployed.decisions) else {
                continue;
            };
            if !before.remove(&key).is_some_and(|written| written.is_same_as(&deployed)) {
                sink(&key, Some(&to_text(&save(registry, document))));
            }
            self.0.insert(address, (key, deployed));
        }
        for key in before.keys() {
            sink(key, None);
        }
    }
}
