use super::{Engine, find_instance};
use crate::api::{Error, ErrorCode, InstanceInfo, Job, Stats, Variables, Wait, WaitFilter};
use crate::model;
use crate::ops::{Runtime, Vantage};
use crate::order::sorted_by;
use crate::state::{Instance, State, WaitKey};
use serde_json::Value;

impl Engine {
    /// The time, in milliseconds since 1970.
    pub fn now(&self) -> i64 {
        self.runtime().now
    }

    /// A live instance.
    pub fn instance(&self, id: &str) -> Option<InstanceInfo> {
        let runtime = self.runtime();
        find_instance(&runtime, id)
            .ok()
            .map(|instance| describe(&runtime.state, &runtime.state.instances[instance]))
    }

    /// The live instances, of one process or else of all, oldest first.
    pub fn instances(&self, process_id: Option<&str>) -> Vec<InstanceInfo> {
        let runtime = self.runtime();
        let is_meant = |instance: &&Instance| process_id.is_none_or(|id| &**instance.version.id() == id);
        let instances = sorted_by(
            runtime.state.instances.values().map(Box::as_ref).filter(is_meant),
            |instance| instance.number,
        );
        instances
            .into_iter()
            .map(|instance| describe(&runtime.state, instance))
            .collect()
    }

    /// The process variables of a live instance.
    pub fn variables(&self, instance_id: &str) -> Result<Variables, Error> {
        let runtime = self.runtime();
        find_instance(&runtime, instance_id).map(|instance| runtime.state.instances[instance].variables.clone())
    }

    /// What live instances wait for, oldest first.
    pub fn waiting(&self, filter: &WaitFilter) -> Vec<Wait> {
        let runtime = self.runtime();
        let state = &runtime.state;
        let waits = match &filter.instance_id {
            Some(id) => find_instance(&runtime, id)
                .map(|instance| state.waits_in(instance))
                .unwrap_or_default(),
            None => runtime.state.all_waits(),
        };
        let is_meant = |&key: &WaitKey| {
            let wait = &state.waits[key];
            let element = || {
                &*state.instances[state.instance_of(wait.owner)].version.nodes[wait.node]
                    .place
                    .id
            };
            filter.kind.as_deref().is_none_or(|kind| kind == wait.awaited.kind())
                && filter.element_id.as_deref().is_none_or(|id| id == element())
        };
        waits
            .into_iter()
            .filter(is_meant)
            .map(|wait| runtime.view_wait(wait))
            .collect()
    }

    /// The open jobs, oldest first. A [`Report`](crate::Report) offers each only once.
    pub fn jobs(&self) -> Vec<Job> {
        let runtime = self.runtime();
        runtime
            .state
            .all_waits()
            .into_iter()
            .filter_map(|wait| runtime.view_job(wait))
            .collect()
    }

    /// Sizes of what the engine holds.
    pub fn stats(&self) -> Stats {
        let Runtime { state, hub, .. } = &*self.runtime();
        Stats {
            instances: state.instances.len(),
            tracks: state.tracks.len(),
            waits: state.waits.len(),
            timers: hub.timers.len(),
            inbox: state.mail.inbox.len(),
            dropped_messages: state.counters.dropped_messages,
        }
    }

    /// Evaluates the latest deployed decision with this id, or else this name. It changes nothing.
    pub fn decide(&mut self, decision_id: &str, variables: &Variables) -> Result<Value, Error> {
        let runtime = &mut *self.runtime_mut();
        variables.check(&runtime.options.limits)?;
        let (counters, was_seeded) = (runtime.state.counters, runtime.ids.get().is_some());
        let outcome = runtime.decide(decision_id, model::Shape::Natural, Vantage::only(variables));
        runtime.state.counters = counters;
        if !was_seeded {
            runtime.ids.take();
        }
        outcome
    }

    /// Evaluates an expression as a model would. It leaves the engine's state, and so its runs, as they were.
    pub fn evaluate(&mut self, expression: &str, variables: &Variables) -> Result<Value, Error> {
        let runtime = &mut *self.runtime_mut();
        variables.check(&runtime.options.limits)?;
        model::check_size(expression.len(), &runtime.options.limits)?;
        if !runtime.sandbox.is_loaded() {
            return Err(Error::new(ErrorCode::LoadFailed, "the sandbox is not loaded"));
        }
        let outcome = runtime
            .sandbox
            .compile_free(expression)
            .and_then(|code| runtime.run_aside(&code, variables));
        outcome
            .map(|effects| effects.value)
            .map_err(|failure| runtime.error_of(expression, &failure))
    }
}

fn describe(state: &State, instance: &Instance) -> InstanceInfo {
    InstanceInfo {
        id: instance.id.to_string(),
        process_id: instance.version.id().to_string(),
        version: instance.version.number,
        parent_instance_id: instance
            .caller
            .map(|caller| state.instances[state.tracks[caller].instance].id.to_string()),
    }
}
