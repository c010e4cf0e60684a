//! Starts and ends instances.

use super::Runtime;
use super::emit::plain;
use crate::api::{Detail, Diagnostic, EventType, Outcome, Status, Variables};
use crate::model::{NodeIx, Version};
use crate::state::{Chain, Instance, InstanceKey, Scope, TrackKey, next};
use std::{cell::Cell, rc::Rc};

/// What a new instance begins with.
#[derive(Default)]
pub struct Start {
    pub id: Option<Rc<str>>,
    pub key: Option<Rc<str>>,
    pub variables: Variables,
    /// The start event; without one, tokens begin at each node that has no incoming flow.
    pub at: Option<NodeIx>,
}

impl Runtime {
    pub fn start_instance(&mut self, version: Rc<Version>, start: Start) -> InstanceKey {
        let mut number = next(&mut self.state.counters.instances);
        let id = start.id.unwrap_or_else(|| {
            loop {
                let id = self.ids().instance(number);
                if !self.state.instance_ids.contains_key(id.as_str()) {
                    break id.into();
                }
                number = next(&mut self.state.counters.instances);
            }
        });
        let mut instance = Instance::new(id.clone(), number, version.clone(), self.new_chain());
        (instance.key, instance.variables) = (start.key, start.variables);
        let key = self.state.instances.insert(instance);
        let root = self.state.scopes.insert(Scope::new(key, None));
        self.state.instances[key].root = root;
        self.state.instance_ids.insert(id, key);
        self.emit_in(EventType::InstanceStarted, key, |_| Detail::Started {
            process_id: version.id().to_string(),
            parent_instance_id: None,
        });
        for &node in start.at.as_ref().map_or(&version.body.implicit_starts[..], std::slice::from_ref) {
            self.spawn(root, node, None);
        }
        self.touch(root);
        key
    }

    fn new_chain(&mut self) -> Rc<Chain> {
        Rc::new(Chain { number: next(&mut self.state.counters.chains), steps: Cell::new(0) })
    }

    /// Something from outside has reached the instance, so its count of steps without a wait begins anew.
    pub fn note_input(&mut self, instance: InstanceKey) {
        if Rc::strong_count(&self.state.instances[instance].chain) == 1 {
            self.state.instances[instance].chain.steps.set(0);
        } else {
            self.state.instances[instance].chain = self.new_chain();
        }
    }

    pub fn complete_instance(&mut self, key: InstanceKey) {
        self.clear_scope(self.state.instances[key].root, None);
        self.emit_in(EventType::InstanceCompleted, key, |runtime| Detail::Completed {
            variables: runtime.state.instances[key].variables.clone(),
        });
        self.remove_instance(key, Status::Completed, None);
    }

    pub fn terminate_instance(&mut self, key: InstanceKey) {
        self.clear_scope(self.state.instances[key].root, None);
        self.emit_in(EventType::InstanceTerminated, key, plain);
        self.remove_instance(key, Status::Terminated, None);
    }

    pub fn fail_instance(&mut self, key: InstanceKey, error: Diagnostic, culprit: Option<TrackKey>) {
        self.clear_scope(self.state.instances[key].root, culprit);
        self.emit_in(EventType::InstanceFailed, key, |_| Detail::Failed { error: error.clone() });
        self.remove_instance(key, Status::Failed, Some(error));
    }

    fn remove_instance(&mut self, key: InstanceKey, status: Status, error: Option<Diagnostic>) {
        let Some(instance) = self.state.instances.remove(key) else { return };
        debug_assert_eq!((instance.tracks, instance.passive_tracks), (0, 0));
        self.state.scopes.remove(instance.root);
        self.state.instance_ids.remove(&instance.id);
        let (instance_id, variables) = (instance.id.to_string(), instance.variables);
        self.outbox.outcomes.push(Outcome { instance_id, status, variables, error });
    }

    /// Emits `instance.stuck` once, when tokens are left only at joins that cannot fire.
    pub fn check_stuck(&mut self, key: InstanceKey) {
        let Some(instance) = self.state.instances.get_mut(key) else { return };
        let stuck = instance.tracks > 0 && instance.tracks == instance.passive_tracks;
        if stuck == std::mem::replace(&mut instance.stuck, stuck) || !stuck {
            return;
        }
        let waits = self.state.waits_in(key);
        // A join with an incident has said what is wrong, and `retry` may yet free it.
        if waits.iter().all(|&wait| self.state.waits[wait].awaited.kind() != "incident") {
            self.emit_in(EventType::InstanceStuck, key, |runtime| Detail::Stuck {
                waits: waits.iter().map(|&wait| runtime.view_wait(wait)).collect(),
            });
        }
    }
}
