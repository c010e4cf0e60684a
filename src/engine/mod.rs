//! Commands in, reports out: the engine's public surface, and the executor behind it.

mod ad_hoc;
mod deployments;
mod executor;
mod finding;
mod instances;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
pub(crate) mod listing;
mod moves;
mod persistence;
mod publishing;
mod queries;
mod references;
mod settle;
mod simulation;
mod skipping;
mod tasks;
mod track;
mod waits;

use crate::api::{Actor, Error, EventType, OnDamaged, Options, Report};
use crate::model::{Evaluator, Sandbox};
use crate::ops::Runtime;
use crate::ops::throwing::clock;
use crate::snapshot::Writer;
use crate::state::{Counters, Ids, InstanceKey, State};
use executor::Executor;
use std::cell::{Ref, RefMut};
use std::rc::Rc;

pub(crate) use instances::admit_start;
pub use moves::{token_move, wait_moves};
pub(crate) use settle::settle;

/// A BPMN engine. It has no clock, thread or I/O of its own: a command changes its state, and [`Engine::run`] moves
/// the tokens and reports what the host has to do. The same commands give the same events.
pub struct Engine {
    executor: Executor,
    writer: Writer,
    on_damaged: OnDamaged,
    set_aside: Vec<Error>,
    /// The seed of the last evaluation outside any instance. It is not saved.
    free_seed: Option<u64>,
}

impl Engine {
    /// An empty engine at the time 0. Without a seed in the options, the seed is 0.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(options: Options) -> Self {
        Self::hosted(options, Rc::new(crate::native::Linked), Rc::new(|| 0))
    }

    pub(crate) fn hosted(options: Options, evaluator: Rc<dyn Evaluator>, entropy: Rc<dyn Fn() -> u64>) -> Self {
        let Options {
            seed,
            limits,
            on_fault,
            on_damaged,
            time_zone,
        } = options;
        let ids = Ids::new(Rc::new(move || seed.unwrap_or_else(&*entropy)));
        let state = State::new(0, ids, Counters::default());
        let sandbox = Sandbox::new(evaluator, limits.script_fuel, time_zone.clone());
        Self::around(Runtime::new(limits, on_fault, time_zone, state, sandbox), on_damaged)
    }

    pub(crate) fn around(runtime: Runtime, on_damaged: OnDamaged) -> Self {
        Self {
            executor: Executor::new(runtime),
            writer: Writer::default(),
            on_damaged,
            set_aside: Vec::new(),
            free_seed: None,
        }
    }

    /// A copy that runs on alone, with no store. It shares what never changes: the models, and large values.
    pub fn fork(&self) -> Self {
        let mut runtime = self.runtime().clone();
        runtime.state.stop_keeping_changes();
        runtime.state.drop_index();
        Self::around(runtime, self.on_damaged)
    }

    /// Sets the time, in milliseconds since 1970. Timers that are then due fire in the next [`Engine::run`].
    pub fn set_time(&mut self, now: i64) {
        clock::set_time(&mut self.runtime_mut(), now);
    }

    /// When the earliest timer is due. The host sets that time, or a later one, and runs.
    pub fn next_due(&self) -> Option<i64> {
        self.runtime().hub.next_due()
    }

    /// Chooses the types of event that reports hold. Others are not even built.
    pub fn subscribe(&mut self, types: &[EventType]) {
        self.runtime_mut().outbox.subscribe(Some(types));
    }

    /// Makes reports hold every event.
    pub fn subscribe_to_all(&mut self) {
        self.runtime_mut().outbox.subscribe(None);
    }

    /// Gives each [`Outcome`](crate::Outcome) a summary of its instance, for a host that keeps a history.
    pub fn summarize_outcomes(&mut self) {
        self.runtime_mut().outbox.summarizes = true;
    }

    /// Names who gives the following commands, until the next [`Engine::run`]. The events of those commands say so, and
    /// so do the commit and the completion of a node whose wait they end.
    pub fn set_actor(&mut self, actor: Option<Actor>) {
        self.runtime_mut().outbox.actor = actor.map(Rc::new);
    }

    /// Moves tokens until all wait or the budget is spent. A step costs about 1, and scripts cost more.
    /// Where a budget ends never changes what happens.
    pub fn run(&mut self, budget: u32) -> Report {
        let spent = self.move_tokens(budget);
        let runtime = &mut *self.runtime_mut();
        let mut report = runtime.outbox.take_report(&runtime.state);
        report.spent = spent;
        report.unfinished = has_work_left(runtime);
        report
    }

    /// As `run`, but what there is to report stays in the outbox. Returns how much of the budget it spent.
    pub(crate) fn move_tokens(&mut self, budget: u32) -> u32 {
        self.set_actor(None);
        self.executor.drive(budget)
    }

    pub(crate) fn runtime(&self) -> Ref<'_, Runtime> {
        self.executor.runtime().borrow()
    }

    pub(crate) fn runtime_mut(&mut self) -> RefMut<'_, Runtime> {
        self.executor.runtime().borrow_mut()
    }

    /// The one way in: whatever a command sets off is settled before anything else can see the state.
    pub(crate) fn command<T>(&mut self, command: impl FnOnce(&mut Runtime) -> Result<T, Error>) -> Result<T, Error> {
        let mut runtime = self.runtime_mut();
        let answer = command(&mut runtime);
        settle(&mut runtime);
        runtime.state.debug_check();
        answer
    }
}

/// Whether another run would do anything. Ask once the report has been taken.
pub(crate) fn has_work_left(runtime: &Runtime) -> bool {
    runtime.state.has_turns_left() || clock::has_due_timer(runtime) || runtime.outbox.has_jobs_left()
}

pub(crate) fn find_instance(state: &State, id: &str) -> Result<InstanceKey, Error> {
    state
        .find_instance(id)
        .ok_or_else(|| Error::not_found("live instance", id))
}
