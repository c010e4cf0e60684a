//! Sends a large value once, however many jobs, waits or outcomes hold it. Otherwise a multi-instance activity over a
//! long list would copy the whole list for each item. Of a list that has grown at its end, it sends only the new items.

use super::convert::to_json;
use super::events::{Batch, Facts, Rows};
use crate::api::{Detail, JsonView, Lineage, Report, SharedJson, UserTask, Variables, Wait, WaitKind};
use serde::{Serialize, Serializer};
use std::rc::{Rc, Weak};

/// So many texts are kept on the other side.
const SLOTS: usize = 8;
/// About this many bytes are cheaper to send again than to share.
const SMALL: usize = 2048;

/// Which of the sets of variables, which name in it, which slot, and how the slot's text has changed.
type Reference = (usize, String, usize, Option<Change>);

#[derive(Serialize)]
#[serde(untagged)]
enum Change {
    Whole(String),
    /// What the list has gained before its closing bracket.
    Grown {
        added: String,
    },
}

/// Lists sets of variables in the order in which JavaScript finds them again.
trait Holder {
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

impl Holder for (&mut Batch, &mut Report) {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        let (batch, report) = self;
        let of_events = batch.facts.iter_mut().filter_map(of_event);
        let of_jobs = report.jobs.iter_mut().map(|job| &mut job.variables);
        of_events
            .chain(of_jobs)
            .chain(report.outcomes.iter_mut().map(|outcome| &mut outcome.variables))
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
        let shared = self.extract(&mut waits);
        to_json(&(waits, shared))
    }

    pub fn pack_tasks(&mut self, mut page: crate::api::Page<UserTask>) -> String {
        let shared = self.extract(&mut page.items);
        to_json(&(page.items, shared, page.next))
    }

    /// Jobs and outcomes go as lists of their fields, which are much cheaper to write and to parse than objects.
    pub fn pack_report(&mut self, mut report: Report, rows: &Rows, mut batch: Batch) -> String {
        let shared = self.extract(&mut (&mut batch, &mut report));
        let jobs = Listed(&report.jobs, |job| {
            let headers = Some(&job.headers).filter(|headers| !headers.is_empty());
            (
                &job.id,
                &job.job_type,
                &job.instance_id,
                &job.element_id,
                job.attempt,
                &job.variables,
                headers,
                job.iteration,
            )
        });
        let outcomes = Listed(&report.outcomes, |end| {
            let summary = end.summary.as_ref().map(|summary| (summary, summary.cursor));
            (&end.instance_id, end.status, &end.variables, &end.error, summary)
        });
        let cancelled = Listed(&report.cancelled_jobs, |id| id);
        to_json(&(
            rows.describe(&batch),
            jobs,
            cancelled,
            outcomes,
            Listed(&shared, |reference| reference),
        ))
    }

    /// It leaves null in the place of each large value.
    fn extract(&mut self, body: &mut impl Holder) -> Vec<Reference> {
        let mut references: Vec<Reference> = Vec::new();
        for (index, variables) in body.sets().enumerate() {
            let first = references.len();
            for (name, value) in variables.views() {
                let Some(large) = value.as_shared().filter(|large| large.text.len() > SMALL) else {
                    continue;
                };
                let (slot, change) = self.place(large);
                references.push((index, name.into(), slot, change));
            }
            for (_, name, ..) in &references[first..] {
                variables.insert(name, JsonView::NULL);
            }
        }
        references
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

/// Null stands for an empty list.
struct Listed<'a, T, U>(&'a [T], fn(&'a T) -> U);

impl<T, U: Serialize> Serialize for Listed<'_, T, U> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_empty() {
            serializer.serialize_none()
        } else {
            serializer.collect_seq(self.0.iter().map(self.1))
        }
    }
}
