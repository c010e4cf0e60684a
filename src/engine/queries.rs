use super::{Engine, find_instance};
use crate::api::{Error, ErrorCode, InstanceInfo, Job, Json, Stats, Variables, Wait, WaitFilter, WaitKind};
use crate::evaluation::{Context, error_of};
use crate::model::{self, Shape};
use crate::nodes;
use crate::ops::Runtime;
use crate::order::sorted_by;
use crate::outbox::{OpenJob, view_wait};
use crate::state::{self, Instance, State};
use serde_json::Value;

impl Engine {
    /// The time, in milliseconds since 1970.
    pub fn now(&self) -> i64 {
        self.runtime().state.now()
    }

    /// A live instance.
    pub fn instance(&self, id: &str) -> Option<InstanceInfo> {
        let state = &self.runtime().state;
        Some(describe(state, state.instance(state.find_instance(id)?)))
    }

    /// The live instances, of one process or else of all, oldest first.
    pub fn instances(&self, process_id: Option<&str>) -> Vec<InstanceInfo> {
        let state = &self.runtime().state;
        let all = state.instances().map(|(_, instance)| instance);
        let meant = all.filter(|instance| process_id.is_none_or(|id| &**instance.version.id() == id));
        sorted_by(meant, |instance| instance.number)
            .into_iter()
            .map(|instance| describe(state, instance))
            .collect()
    }

    /// The process variables of a live instance.
    pub fn variables(&self, instance_id: &str) -> Result<Variables, Error> {
        let state = &self.runtime().state;
        Ok(state.instance(find_instance(state, instance_id)?).variables.clone())
    }

    /// What live instances wait for, oldest first.
    pub fn waiting(&self, filter: &WaitFilter) -> Vec<Wait> {
        let mut waits = Vec::new();
        self.for_each_wait(filter, &mut |wait| {
            waits.push(wait);
            true
        });
        waits
    }

    /// As `waiting`, one at a time for as long as `take` returns true.
    pub(crate) fn for_each_wait(&self, filter: &WaitFilter, take: &mut dyn FnMut(Wait) -> bool) {
        let state = &self.runtime().state;
        let is_meant = |wait: &state::Wait| {
            let is_at = |id: &str| *state.version_of(wait.owner).nodes[wait.node].place.id == *id;
            filter.kind.as_deref().is_none_or(|kind| kind == wait.awaited.kind())
                && filter.element_id.as_deref().is_none_or(is_at)
        };
        let candidates = match &filter.instance_id {
            Some(id) => state
                .find_instance(id)
                .map(|instance| state.waits_in(instance))
                .unwrap_or_default(),
            None => state.waits_where(is_meant),
        };
        for key in candidates {
            if !is_meant(state.wait(key)) {
                continue;
            }
            let mut wait = view_wait(state, key);
            if let WaitKind::Join { lacks, .. } = &mut wait.kind {
                *lacks = nodes::lack_of(state, state.wait(key));
            }
            if !take(wait) {
                return;
            }
        }
    }

    /// The open jobs, oldest first. A [`Report`](crate::Report) offers each only once.
    pub fn jobs(&self) -> Vec<Job> {
        let state = &self.runtime().state;
        state
            .all_waits()
            .into_iter()
            .filter_map(|wait| Some(OpenJob::of(state, wait)?.into_job(state.ids())))
            .collect()
    }

    /// Sizes of what the engine holds.
    pub fn stats(&self) -> Stats {
        let Runtime { state, hub, .. } = &*self.runtime();
        let (instances, tracks, waits) = state.sizes();
        Stats {
            instances,
            tracks,
            waits,
            timers: hub.timers.len(),
            inbox: state.inbox().len(),
            dropped_messages: state.counters().dropped_messages,
        }
    }

    /// Evaluates the latest deployed decision with this id, or else this name. It changes nothing.
    pub fn decide(&mut self, decision_id: &str, variables: &Variables) -> Result<Value, Error> {
        Ok(self.decide_as_json(decision_id, variables)?.view().to_value())
    }

    pub(crate) fn decide_as_json(&mut self, decision_id: &str, variables: &Variables) -> Result<Json, Error> {
        let runtime = &mut *self.runtime_mut();
        variables.check(&runtime.settings.limits)?;
        let evaluations = runtime.state.evaluations_so_far();
        let (mut evaluation, registry) = runtime.evaluate_with_registry();
        let outcome = evaluation.decide(registry, decision_id, Shape::Natural, Context::only(variables));
        runtime.state.undo_evaluations(evaluations);
        outcome.map(|effects| effects.value)
    }

    /// Evaluates an expression as a model would. It leaves the engine's state, and so its runs, as they were.
    pub fn evaluate(&mut self, expression: &str, variables: &Variables) -> Result<Value, Error> {
        Ok(self.evaluate_as_json(expression, variables)?.view().to_value())
    }

    pub(crate) fn evaluate_as_json(&mut self, expression: &str, variables: &Variables) -> Result<Json, Error> {
        let runtime = &mut *self.executor.runtime().borrow_mut();
        variables.check(&runtime.settings.limits)?;
        model::check_size(expression.len(), &runtime.settings.limits)?;
        if !runtime.sandbox.is_loaded() {
            return Err(Error::new(ErrorCode::LoadFailed, "the sandbox is not loaded"));
        }
        let code = runtime
            .sandbox
            .compile_free(expression)
            .map_err(|failure| error_of(expression, &failure))?;
        let seed = match self.free_seed {
            Some(last) => last.wrapping_add(1),
            None => runtime.state.ids().draw_another(),
        };
        self.free_seed = Some(seed);
        let outcome = runtime.evaluate().run(&code, Context::only(variables), seed);
        outcome
            .map(|effects| effects.value)
            .map_err(|failure| error_of(expression, &failure))
    }
}

fn describe(state: &State, instance: &Instance) -> InstanceInfo {
    InstanceInfo {
        id: instance.id.to_string(),
        process_id: instance.version.id().to_string(),
        version: instance.version.number,
        parent_instance_id: instance
            .caller
            .map(|caller| state.instance(state.track(caller).instance).id.to_string()),
    }
}
