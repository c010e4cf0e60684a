//! Collects what the next report will hold. It reads the state, and knows nothing of how tokens move.

mod events;
mod views;

pub use events::Site;
pub use views::{view_job, view_wait};

use crate::api::{Event, EventType, Outcome, Report};
use crate::state::{State, WaitKey};

#[derive(Clone, Default)]
pub struct Outbox {
    /// A bit for each type of event that somebody subscribed to.
    wanted: u32,
    events: Vec<Event>,
    jobs: Vec<WaitKey>,
    cancelled_jobs: Vec<String>,
    outcomes: Vec<Outcome>,
}

impl Outbox {
    /// `None` subscribes to every type.
    pub fn subscribe(&mut self, types: Option<&[EventType]>) {
        self.wanted = types.map_or(u32::MAX, |types| {
            types.iter().fold(0, |bits, &kind| bits | 1 << kind as u32)
        });
    }

    #[inline(always)]
    pub fn wants(&self, kind: EventType) -> bool {
        self.wanted & (1 << kind as u32) != 0
    }

    pub fn offer_job(&mut self, wait: WaitKey) {
        self.jobs.push(wait);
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
            ..Self::default()
        };
    }

    /// A job that has closed since it was offered is left out.
    pub fn take_report(&mut self, state: &State) -> Report {
        Report {
            jobs: std::mem::take(&mut self.jobs)
                .into_iter()
                .filter_map(|wait| view_job(state, wait))
                .collect(),
            events: std::mem::take(&mut self.events),
            cancelled_jobs: std::mem::take(&mut self.cancelled_jobs),
            outcomes: std::mem::take(&mut self.outcomes),
            ..Report::default()
        }
    }
}
