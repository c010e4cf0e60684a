//! Commands in, reports out: the engine's public surface, and the executor behind it.

mod deployments;
mod executor;
mod instances;
mod persistence;
mod publishing;
mod queries;
mod settle;
mod simulation;
mod track;
mod waits;

use crate::api::{Error, EventType, Options, Report};
use crate::model::{Evaluator, Sandbox};
use crate::ops::Runtime;
use crate::snapshot::Written;
use crate::state::InstanceKey;
use executor::Executor;
use std::cell::{Ref, RefMut};

/// A BPMN engine. It has no clock, thread or I/O of its own: a command changes its state, and [`Engine::run`] moves
/// the tokens and reports what the host has to do. The same commands give the same events.
pub struct Engine {
    executor: Executor,
    written: Written,
}

impl Engine {
    /// An empty engine at the time 0. Without a seed in the options, the seed is 0.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(options: Options) -> Self {
        Self::hosted(options, Box::new(crate::native::Linked), Box::new(|| 0))
    }

    pub(crate) fn hosted(options: Options, evaluator: Box<dyn Evaluator>, entropy: Box<dyn Fn() -> u64>) -> Self {
        let sandbox = Sandbox::new(evaluator, options.limits.script_fuel);
        Self {
            executor: Executor::new(Runtime::new(options, sandbox, entropy)),
            written: Written::default(),
        }
    }

    /// Sets the time, in milliseconds since 1970. Timers that are then due fire in the next [`Engine::run`].
    pub fn set_time(&mut self, now: i64) {
        self.runtime_mut().set_time(now);
    }

    /// When the earliest timer is due. The host sets that time, or a later one, and runs.
    pub fn next_due(&self) -> Option<i64> {
        self.runtime().hub.next_due()
    }

    /// Chooses the types of event that reports hold. Others are not even built.
    pub fn subscribe(&mut self, types: &[EventType]) {
        self.runtime_mut().outbox.wanted = types.iter().fold(0, |bits, &kind| bits | 1 << kind as u32);
    }

    /// Makes reports hold every event.
    pub fn subscribe_to_all(&mut self) {
        self.runtime_mut().outbox.wanted = u32::MAX;
    }

    /// Moves tokens until all wait or the budget is spent. A step costs about 1, and scripts cost more.
    /// Where a budget ends never changes what happens.
    pub fn run(&mut self, budget: u32) -> Report {
        let spent = self.executor.drive(budget);
        let mut runtime = self.runtime_mut();
        let offered = std::mem::take(&mut runtime.outbox.jobs);
        Report {
            jobs: offered.into_iter().filter_map(|wait| runtime.view_job(wait)).collect(),
            events: std::mem::take(&mut runtime.outbox.events),
            cancelled_jobs: std::mem::take(&mut runtime.outbox.cancelled_jobs),
            outcomes: std::mem::take(&mut runtime.outbox.outcomes),
            spent,
            unfinished: !runtime.state.rotation.is_empty() || runtime.has_due_timer(),
        }
    }

    fn runtime(&self) -> Ref<'_, Runtime> {
        self.executor.runtime().borrow()
    }

    fn runtime_mut(&mut self) -> RefMut<'_, Runtime> {
        self.executor.runtime().borrow_mut()
    }

    /// The one way in: whatever a command sets off is settled before anything else can see the state.
    fn command<T>(&mut self, command: impl FnOnce(&mut Runtime) -> Result<T, Error>) -> Result<T, Error> {
        let mut runtime = self.runtime_mut();
        let answer = command(&mut runtime);
        settle::settle(&mut runtime);
        answer
    }
}

fn find_instance(runtime: &Runtime, id: &str) -> Result<InstanceKey, Error> {
    runtime
        .state
        .instance_ids
        .get(id)
        .copied()
        .ok_or_else(|| Error::not_found("live instance", id))
}
