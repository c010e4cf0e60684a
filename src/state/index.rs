//! Sorted lists of instances and user tasks, from which a query reads one page.
//!
//! A facet's list is built when a query first needs it, and kept true from then on. So an engine pays only for the
//! filters that it is asked for. Whatever changes a live record's version, key or node must take the record out of the
//! lists before and put it in again after.

use super::due_dates::DueDates;
use super::{Awaited, Ids, Instance, InstanceKey, State, Wait};
use crate::api::Cursor;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a list is sorted by, before its cursors. Those that need no term have the empty one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Instances,
    Process,
    Version,
    Key,
    WaitingAt,
    WithIncident,
    /// It needs `WithIncident`.
    WithoutIncident,
    Tasks,
    TaskProcess,
    Assignee,
    Unassigned,
    CandidateUser,
    CandidateGroup,
    /// Its list stays empty, because it has a tree of its own.
    Due,
}

const FACETS: usize = Facet::Due as usize + 1;

/// Each entry has its instance, and counts how often it was added.
type List = BTreeMap<(Rc<str>, Cursor), (InstanceKey, u32)>;

#[derive(Clone, Default)]
pub struct Index {
    lists: [Option<List>; FACETS],
    due_dates: DueDates,
    no_term: Rc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    Add,
    Remove,
}

impl Instance {
    /// Its place in the order of starts. One whose time was not stored comes before all others.
    pub fn cursor(&self) -> Cursor {
        Cursor(self.started_at.unwrap_or(-(Ids::MAX_EXACT as i64)), self.number)
    }
}

impl Index {
    fn has(&self, facet: Facet) -> bool {
        self.lists[facet as usize].is_some()
    }

    /// Returns whether the entry has appeared or vanished.
    fn edit(&mut self, edit: Edit, facet: Facet, term: Option<&Rc<str>>, at: (Cursor, InstanceKey)) -> bool {
        let Some(list) = &mut self.lists[facet as usize] else {
            return false;
        };
        let place = (term.unwrap_or(&self.no_term).clone(), at.0);
        let (_, count) = list.entry(place.clone()).or_insert((at.1, 0));
        if edit == Edit::Add {
            *count += 1;
            return *count == 1;
        }
        *count = count.saturating_sub(1);
        *count == 0 && list.remove(&place).is_some()
    }

    fn edit_text(&mut self, edit: Edit, facet: Facet, term: &str, at: (Cursor, InstanceKey)) {
        if self.has(facet) {
            self.edit(edit, facet, Some(&term.into()), at);
        }
    }

    fn edit_instance(&mut self, edit: Edit, key: InstanceKey, instance: &Instance) {
        let at = (instance.cursor(), key);
        self.edit(edit, Facet::Instances, None, at);
        self.edit(edit, Facet::WithoutIncident, None, at);
        self.edit(edit, Facet::Process, Some(instance.version.id()), at);
        if self.has(Facet::Version) {
            self.edit_text(edit, Facet::Version, &instance.version.number.to_string(), at);
        }
        if let Some(term) = &instance.key {
            self.edit(edit, Facet::Key, Some(term), at);
        }
    }

    fn edit_wait(&mut self, edit: Edit, wait: &Wait, key: InstanceKey, instance: &Instance) {
        let at = (instance.cursor(), key);
        let element_id = &instance.version.nodes[wait.node].place.id;
        self.edit(edit, Facet::WaitingAt, Some(element_id), at);
        if wait.awaited.is_incident() && self.edit(edit, Facet::WithIncident, None, at) {
            let opposite = if edit == Edit::Add { Edit::Remove } else { Edit::Add };
            self.edit(opposite, Facet::WithoutIncident, None, at);
        }
        let Awaited::User(assigned) = &wait.awaited else { return };
        let at = (Cursor(0, wait.number), key);
        self.edit(edit, Facet::Tasks, None, at);
        self.edit(edit, Facet::TaskProcess, Some(instance.version.id()), at);
        match &assigned.assignee {
            Some(assignee) => self.edit_text(edit, Facet::Assignee, assignee, at),
            None => _ = self.edit(edit, Facet::Unassigned, None, at),
        }
        for user in &assigned.candidate_users {
            self.edit_text(edit, Facet::CandidateUser, user, at);
        }
        for group in &assigned.candidate_groups {
            self.edit_text(edit, Facet::CandidateGroup, group, at);
        }
        if self.has(Facet::Due) {
            let due = assigned.due.filter(|_| edit == Edit::Add);
            self.due_dates.set(wait.number, due);
        }
    }
}

impl State {
    /// Builds the list of a facet, unless it is there.
    pub fn require_index(&mut self, facet: Facet) {
        if self.index.as_ref().is_some_and(|index| index.has(facet)) {
            return;
        }
        let mut fresh = Index::default();
        fresh.lists[facet as usize] = Some(List::new());
        if facet == Facet::WithoutIncident {
            fresh.lists[Facet::WithIncident as usize] = Some(List::new());
        }
        for (key, instance) in &self.instances {
            fresh.edit_instance(Edit::Add, key, instance);
        }
        for wait in self.waits.values() {
            let key = self.instance_of(wait.owner);
            fresh.edit_wait(Edit::Add, wait, key, &self.instances[key]);
        }
        let index = self.index.get_or_insert_default();
        if facet == Facet::Due {
            index.due_dates = fresh.due_dates;
        }
        for (list, built) in index.lists.iter_mut().zip(fresh.lists) {
            if built.is_some() {
                *list = built;
            }
        }
    }

    /// The next query builds again what it needs.
    pub fn drop_index(&mut self) {
        self.index = None;
    }

    /// The last entry of a term at or before `cursor`: its own cursor, its instance, and how often it was added.
    pub fn last_up_to(&self, facet: Facet, term: &Rc<str>, cursor: Cursor) -> Option<(Cursor, InstanceKey, u32)> {
        let list = self.index.as_ref()?.lists[facet as usize].as_ref()?;
        let ((found, cursor), &(instance, count)) = list.range(..=(term.clone(), cursor)).next_back()?;
        (found == term).then_some((*cursor, instance, count))
    }

    /// The lowest number, from `least`, of a user task with this term.
    pub fn first_task_from(&self, facet: Facet, term: &Rc<str>, least: u64) -> Option<u64> {
        let list = self.index.as_ref()?.lists[facet as usize].as_ref()?;
        let ((found, Cursor(_, number)), _) = list.range((term.clone(), Cursor(0, least))..).next()?;
        (found == term).then_some(*number)
    }

    /// The lowest number, from `least`, of a user task that is due before `time`.
    pub fn first_task_due(&self, least: u64, time: i64) -> Option<u64> {
        self.index.as_ref()?.due_dates.first_from(least, time)
    }

    #[inline]
    pub(super) fn index_instance(&mut self, edit: Edit, key: InstanceKey) {
        if let (Some(index), Some(instance)) = (&mut self.index, self.instances.get(key)) {
            index.edit_instance(edit, key, instance);
        }
    }

    #[inline]
    pub(super) fn index_wait(&mut self, edit: Edit, key: super::WaitKey) {
        if self.index.is_none() {
            return;
        }
        let Some(wait) = self.waits.get(key) else { return };
        let instance = self.instance_of(wait.owner);
        if let Some(index) = &mut self.index {
            index.edit_wait(edit, wait, instance, &self.instances[instance]);
        }
    }
}
