//! Collects what the next report will hold. It reads the state, and knows nothing of how tokens move.

mod events;
mod views;
mod volume;

pub use events::{Facts, Note, Site};
pub use views::{view_instance, view_job, view_wait};
pub use volume::Volume;

use crate::api::{Actor, EventType, Job, Outcome, Report};
use crate::state::{State, WaitKey};
use std::collections::VecDeque;
use std::rc::Rc;

/// The room for so many events is kept from one report to the next.
const USUAL_EVENTS: usize = 128;

#[derive(Clone, Default)]
pub struct Outbox {
    /// A bit for each type of event that somebody subscribed to.
    wanted: u64,
    /// Outcomes are to have a summary.
    pub summarizes: bool,
    /// Who gives the present command.
    pub actor: Option<Rc<Actor>>,
    events: Vec<Note>,
    jobs: VecDeque<WaitKey>,
    cancelled_jobs: Vec<String>,
    outcomes: Vec<Outcome>,
}

impl Outbox {
    /// `None` subscribes to every type.
    pub fn subscribe(&mut self, types: Option<&[EventType]>) {
        self.wanted = types.map_or(u64::MAX, |types| {
            types.iter().fold(0, |bits, &kind| bits | 1 << kind as u32)
        });
    }

    #[inline(always)]
    pub fn wants(&self, kind: EventType) -> bool {
        self.wanted & (1 << kind as u32) != 0
    }

    pub fn offer_job(&mut self, wait: WaitKey) {
        self.jobs.push_back(wait);
    }

    pub fn has_jobs_left(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// It stops at a size, because a store that has just been opened offers all its jobs at once.
    fn take_jobs(&mut self, state: &State) -> Vec<Job> {
        /// The bytes of variables after which the remaining jobs wait for the next report.
        const REPORTED_BYTES: usize = 16 << 20;
        let (mut jobs, mut volume) = (Vec::new(), Volume::default());
        while volume.bytes < REPORTED_BYTES
            && let Some(wait) = self.jobs.pop_front()
        {
            if let Some(job) = view_job(state, wait) {
                volume.add(&job.variables);
                jobs.push(job);
            }
        }
        jobs
    }

    pub fn withdraw_job(&mut self, id: String) {
        self.cancelled_jobs.push(id);
    }

    pub fn add_outcome(&mut self, outcome: Outcome) {
        self.outcomes.push(outcome);
    }

    /// Drops all that has not been reported, because the state that it tells of is being replaced.
    pub fn discard(&mut self) {
        *self = Self {
            wanted: self.wanted,
            summarizes: self.summarizes,
            ..Self::default()
        };
    }

    /// Hands over the events so far, in order.
    pub fn take_events(&mut self, take: &mut dyn FnMut(Note)) {
        for note in self.events.drain(..) {
            take(note);
        }
        self.events.shrink_to(USUAL_EVENTS);
    }

    /// All but the events. A job that has closed since it was offered is left out.
    pub fn take_report(&mut self, state: &State) -> Report {
        Report {
            jobs: self.take_jobs(state),
            cancelled_jobs: std::mem::take(&mut self.cancelled_jobs),
            outcomes: std::mem::take(&mut self.outcomes),
            ..Report::default()
        }
    }
}
