//! Collects what the next report will hold. It reads the state, and knows nothing of how tokens move.

mod events;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
pub mod trail;
mod views;
mod volume;

pub use events::{Facts, Note, Site};
pub use views::{Ended, OpenJob, view_instance, view_wait};
pub use volume::Volume;

use crate::api::{Actor, EventType, Report};
use crate::state::{State, WaitKey};
use std::collections::VecDeque;
use std::rc::Rc;
use trail::Trail;

/// The room for so many events and outcomes is kept from one report to the next.
const USUAL_EVENTS: usize = 128;

#[derive(Clone, Default)]
pub struct Outbox {
    /// A bit for each type of event that somebody subscribed to.
    wanted: u64,
    /// Outcomes are to have a summary.
    pub summarizes: bool,
    /// Who gives the present command.
    pub actor: Option<Rc<Actor>>,
    /// In a simulation, it takes the place of the events.
    pub trail: Option<Box<Trail>>,
    events: Vec<Note>,
    jobs: VecDeque<WaitKey>,
    cancelled_jobs: Vec<String>,
    outcomes: VecDeque<Ended>,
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

    /// Returns whether a trail has taken the event, in place of a note.
    #[inline(never)]
    pub fn add_to_trail(&mut self, state: &State, kind: EventType, site: Site) -> bool {
        let Some(trail) = &mut self.trail else { return false };
        trail.add_event(state, kind, site);
        true
    }

    pub fn offer_job(&mut self, wait: WaitKey) {
        self.jobs.push_back(wait);
    }

    pub fn has_jobs_left(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Hands over the jobs that were offered and are still open. It stops at a size, because a store that has just been
    /// opened offers all its jobs at once.
    pub fn take_jobs(&mut self, state: &State, take: &mut dyn FnMut(OpenJob<'_>)) {
        /// The bytes of variables after which the remaining jobs wait for the next report.
        const REPORTED_BYTES: usize = 16 << 20;
        let mut volume = Volume::default();
        while volume.bytes < REPORTED_BYTES
            && let Some(wait) = self.jobs.pop_front()
        {
            if let Some(job) = OpenJob::of(state, wait) {
                volume.add(&job.variables);
                take(job);
            }
        }
    }

    pub fn take_cancelled_jobs(&mut self) -> Vec<String> {
        std::mem::take(&mut self.cancelled_jobs)
    }

    /// The oldest outcome that has not been reported.
    pub fn take_outcome(&mut self) -> Option<Ended> {
        let outcome = self.outcomes.pop_front();
        if outcome.is_none() && self.outcomes.capacity() > USUAL_EVENTS {
            self.outcomes = VecDeque::new();
        }
        outcome
    }

    #[cfg(target_arch = "wasm32")]
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn withdraw_job(&mut self, id: String) {
        self.cancelled_jobs.push(id);
    }

    pub fn add_outcome(&mut self, outcome: Ended) {
        self.outcomes.push_back(outcome);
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

    pub fn take_report(&mut self, state: &State) -> Report {
        let mut report = Report::default();
        self.take_events(&mut |note| report.events.push(note.into_event()));
        self.take_jobs(state, &mut |job| report.jobs.push(job.into_job(state.ids())));
        report.cancelled_jobs = self.take_cancelled_jobs();
        while let Some(ended) = self.take_outcome() {
            report.outcomes.push(ended.into_outcome());
        }
        report
    }
}
