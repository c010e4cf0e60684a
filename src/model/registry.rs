//! The deployed versions of each process.

use super::{Process, catalogue::Catalogue, decisions::Decider};
use crate::api::{DeployOptions, Error};
use rustc_hash::FxHashSet;
use std::{collections::BTreeMap, ops::Deref, rc::Rc};

/// A compiled file. Its text is kept, because that is what a snapshot holds.
pub struct Document {
    pub text: String,
    pub options: DeployOptions,
    pub processes: Vec<Rc<Process>>,
    pub decisions: Vec<Decider>,
}

impl Document {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.options == other.options && self.text == other.text
    }
}

pub struct Version {
    pub number: u32,
    pub process: Rc<Process>,
    pub document: Rc<Document>,
}

impl Deref for Version {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

#[derive(Clone, Default)]
pub struct Registry {
    processes: BTreeMap<Rc<str>, BTreeMap<u32, Rc<Version>>>,
    pub decisions: Catalogue,
}

impl Registry {
    /// The named version, or else the latest.
    pub fn get(&self, id: &str, number: Option<u32>) -> Option<&Rc<Version>> {
        let versions = self.processes.get(id)?;
        number.map_or_else(|| versions.values().next_back(), |number| versions.get(&number))
    }

    pub fn find(&self, id: &str, number: Option<u32>) -> Result<&Rc<Version>, Error> {
        self.get(id, number).ok_or_else(|| match number {
            Some(number) => Error::not_found(&format!("version {number} of a process"), id),
            None => Error::not_found("deployed process", id),
        })
    }

    pub fn versions(&self) -> impl Iterator<Item = &Rc<Version>> {
        self.processes.values().flat_map(BTreeMap::values)
    }

    pub fn latest(&self) -> impl Iterator<Item = &Rc<Version>> {
        self.processes
            .values()
            .filter_map(|versions| versions.values().next_back())
    }

    /// The versions that are deployed from a document, in the order of their ids.
    pub fn versions_from(&self, document: &Rc<Document>) -> Vec<(Rc<str>, u32)> {
        let mut found = BTreeMap::new();
        for process in &document.processes {
            let mut versions = self.versions_of(process.id()).rev();
            if let Some(version) = versions.find(|version| Rc::ptr_eq(&version.document, document)) {
                found.insert(process.id().clone(), version.number);
            }
        }
        found.into_iter().collect()
    }

    pub fn versions_of(&self, id: &str) -> impl DoubleEndedIterator<Item = &Rc<Version>> {
        self.processes.get(id).into_iter().flat_map(BTreeMap::values)
    }

    /// Every document that something is deployed from.
    pub fn documents(&self) -> Vec<&Rc<Document>> {
        let mut seen = FxHashSet::default();
        let all = self
            .processes
            .values()
            .flat_map(BTreeMap::values)
            .map(|version| &version.document);
        all.chain(self.decisions.documents())
            .filter(|document| seen.insert(Rc::as_ptr(document)))
            .collect()
    }

    /// Whether the latest of each of its processes and decisions came from the same text and options.
    pub fn is_latest(&self, document: &Document) -> bool {
        let is_same = |other: Option<&Rc<Document>>| other.is_some_and(|other| other.is_same_as(document));
        document
            .processes
            .iter()
            .all(|process| is_same(self.get(process.id(), None).map(|latest| &latest.document)))
            && document
                .decisions
                .iter()
                .all(|decider| is_same(self.decisions.document_of(&decider.id)))
    }

    /// Makes `process` the latest version, unless that already came from the same text and options.
    pub fn deploy(&mut self, document: &Rc<Document>, process: &Rc<Process>) -> Rc<Version> {
        let number = match self.get(process.id(), None) {
            Some(latest) if latest.document.is_same_as(document) => return latest.clone(),
            Some(latest) => latest.number.saturating_add(1),
            None => 1,
        };
        let version = Rc::new(Version {
            number,
            process: process.clone(),
            document: document.clone(),
        });
        self.insert(version.clone());
        version
    }

    /// Returns whether the version is new.
    pub fn insert(&mut self, version: Rc<Version>) -> bool {
        self.processes
            .entry(version.id().clone())
            .or_default()
            .insert(version.number, version)
            .is_none()
    }

    /// Removes the named version, or else all.
    pub fn remove(&mut self, id: &str, number: Option<u32>) {
        if let Some(versions) = self.processes.get_mut(id) {
            versions.retain(|&kept, _| number.is_some_and(|number| number != kept));
            if versions.is_empty() {
                self.processes.remove(id);
            }
        }
    }
}
