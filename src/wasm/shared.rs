//! Sends a large value once, however many jobs, waits or outcomes hold it. Otherwise a multi-instance activity over a
//! long list would copy the whole list for each item. Of a list that has grown at its end, it sends only the new items.

use super::convert::to_json;
use super::events::{Batch, Facts};
use crate::api::{Detail, JsonView, Lineage, SharedJson, UserTask, Variables, Wait, WaitKind};
use serde::Serialize;
use std::rc::{Rc, Weak};

/// So many texts are kept on the other side.
const SLOTS: usize = 8;
/// About this many bytes are cheaper to send again than to share.
const SMALL: usize = 2048;

/// Which of the sets of variables, which name in it, which slot, and how the slot's text has changed.
pub type Reference = (usize, String, usize, Option<Change>);

#[derive(Serialize)]
#[serde(untagged)]
pub enum Change {
    Whole(String),
    /// What the list has gained before its closing bracket.
    Grown {
        added: String,
    },
}

/// Lists sets of variables in the order in which JavaScript finds them again.
pub trait Holder {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables>;
}

impl Holder for Vec<Wait> {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        self.iter_mut().filter_map(of_wait)
    }
}

impl Holder for Vec<UserTask> {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        self.iter_mut().filter_map(|task| of_wait(&mut task.wait))
    }
}

impl Holder for Batch {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        self.facts.iter_mut().filter_map(of_event)
    }
}

fn of_event(facts: &mut Facts) -> Option<&mut Variables> {
    match &mut facts.detail {
        Detail::Started { variables, .. }
        | Detail::Completed { variables }
        | Detail::Sent { variables, .. }
        | Detail::Decided { variables, .. } => Some(variables),
        Detail::WaitOpened { wait } => of_wait(wait),
        _ => facts.written.as_mut().map(|written| &mut written.variables),
    }
}

fn of_wait(wait: &mut Wait) -> Option<&mut Variables> {
    match &mut wait.kind {
        WaitKind::Job { variables, .. } | WaitKind::User { variables, .. } => Some(variables),
        _ => None,
    }
}

/// A weak reference keeps the address from being used again, and not the value from being freed.
#[derive(Default)]
pub struct Slots {
    sent: [Weak<SharedJson>; SLOTS],
    /// For a list that may grow: its lineage, and its length in bytes.
    lists: [Option<(Lineage, usize)>; SLOTS],
    next: usize,
}

impl Slots {
    pub fn pack_waits(&mut self, mut waits: Vec<Wait>) -> String {
        let mut references = Vec::new();
        self.extract(&mut waits, &mut references);
        to_json(&(waits, references))
    }

    pub fn pack_tasks(&mut self, mut page: crate::api::Page<UserTask>) -> String {
        let mut references = Vec::new();
        self.extract(&mut page.items, &mut references);
        to_json(&(page.items, references, page.next))
    }

    /// It leaves null in the place of each large value, and returns how many sets of variables there are.
    pub fn extract(&mut self, body: &mut impl Holder, references: &mut Vec<Reference>) -> usize {
        let mut count = 0;
        for variables in body.sets() {
            let first = references.len();
            for (name, value) in variables.views() {
                references.extend(self.refer_to(count, name, value));
            }
            for (_, name, ..) in &references[first..] {
                variables.insert(name, JsonView::NULL);
            }
            count += 1;
        }
        count
    }

    /// Gives `None` for a value that is to be sent as it is.
    pub fn refer_to(&mut self, set: usize, name: &str, value: JsonView<'_>) -> Option<Reference> {
        let large = value.as_shared().filter(|large| large.text.len() > SMALL)?;
        let (slot, change) = self.place(large);
        Some((set, name.into(), slot, change))
    }

    fn place(&mut self, value: &Rc<SharedJson>) -> (usize, Option<Change>) {
        if let Some(slot) = self.sent.iter().position(|sent| sent.as_ptr() == Rc::as_ptr(value)) {
            return (slot, None);
        }
        let length = value.text.len();
        let (slot, change) = if let Some((slot, known)) = self.shorter_form_of(value) {
            let added = value.text[known - 1..length - 1].into();
            (slot, Change::Grown { added })
        } else {
            let slot = self.next;
            self.next = (slot + 1) % SLOTS;
            (slot, Change::Whole(value.text.to_string()))
        };
        self.sent[slot] = Rc::downgrade(value);
        self.lists[slot] = value.lineage.get().map(|lineage| (lineage.clone(), length));
        (slot, Some(change))
    }

    /// The slot and the length of a list from which this one has grown.
    fn shorter_form_of(&self, value: &SharedJson) -> Option<(usize, usize)> {
        let own = value.lineage.get()?;
        for (slot, list) in self.lists.iter().enumerate() {
            if let Some((lineage, length)) = list
                && Rc::ptr_eq(lineage, own)
                && *length < value.text.len()
            {
                return Some((slot, *length));
            }
        }
        None
    }
}
