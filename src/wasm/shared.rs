//! Sends a large value once, however many jobs, waits or outcomes hold it. Otherwise a multi-instance activity over a
//! long list would copy the whole list for each item.

use super::convert::to_json;
use crate::api::{Detail, JsonView, Report, SharedJson, Variables, Wait, WaitKind};
use serde::{Serialize, Serializer};
use std::rc::{Rc, Weak};

/// So many texts are kept on the other side.
const SLOTS: usize = 8;
/// About this many bytes are cheaper to send again than to share.
const SMALL: usize = 2048;

/// Which of the sets of variables, which name in it, which slot, and the slot's new JSON if it has changed.
type Reference = (usize, String, usize, Option<String>);

/// Lists sets of variables in the order in which JavaScript finds them again.
trait Holder {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables>;
}

impl Holder for Vec<Wait> {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        self.iter_mut().filter_map(of_wait)
    }
}

impl Holder for Report {
    fn sets(&mut self) -> impl Iterator<Item = &mut Variables> {
        let of_events = self.events.iter_mut().filter_map(|event| match &mut event.detail {
            Detail::Completed { variables } | Detail::Sent { variables, .. } => Some(variables),
            Detail::WaitOpened { wait } => of_wait(wait),
            _ => None,
        });
        let of_jobs = self.jobs.iter_mut().map(|job| &mut job.variables);
        of_events
            .chain(of_jobs)
            .chain(self.outcomes.iter_mut().map(|outcome| &mut outcome.variables))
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
    next: usize,
}

impl Slots {
    pub fn pack_waits(&mut self, mut waits: Vec<Wait>) -> String {
        let shared = self.extract(&mut waits);
        to_json(&(waits, shared))
    }

    /// Jobs and outcomes go as lists of their fields, which are much cheaper to write and to parse than objects.
    pub fn pack_report(&mut self, mut report: Report) -> String {
        let shared = self.extract(&mut report);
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
            )
        });
        let outcomes = Listed(&report.outcomes, |end| {
            (&end.instance_id, end.status, &end.variables, &end.error)
        });
        let cancelled = Listed(&report.cancelled_jobs, |id| id);
        to_json(&(
            Listed(&report.events, |event| event),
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
                let known = self.sent.iter().position(|sent| sent.as_ptr() == Rc::as_ptr(large));
                let slot = known.unwrap_or(self.next);
                if known.is_none() {
                    self.sent[slot] = Rc::downgrade(large);
                    self.next = (slot + 1) % SLOTS;
                }
                references.push((index, name.into(), slot, known.is_none().then(|| value.text().into())));
            }
            for (_, name, ..) in &references[first..] {
                variables.insert(name, JsonView::NULL);
            }
        }
        references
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
