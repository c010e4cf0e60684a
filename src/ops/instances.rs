//! Starts and ends instances.

use super::Runtime;
use super::emit::plain;
use crate::api::{Detail, Diagnostic, EventType, Outcome, Status, Variables};
use crate::model::{Kind, NodeIx, Process, Version};
use crate::state::{Chain, Instance, InstanceKey, Owner, Phase, Role, Scope, ScopeKey, TrackKey, next};
use std::rc::Rc;

/// What a new instance begins with.
#[derive(Default)]
pub struct Start {
    pub id: Option<Rc<str>>,
    pub key: Option<Rc<str>>,
    pub holds_key: bool,
    pub variables: Variables,
    /// Without it, tokens begin at each node that has no incoming flow.
    pub at: Option<NodeIx>,
    /// The one of its triggers that has come. Without it, all count as come.
    pub trigger: Option<usize>,
    /// That of the instance which causes the start.
    pub chain: Option<Rc<Chain>>,
    pub caller: Option<TrackKey>,
}

impl Runtime {
    pub fn start_instance(&mut self, version: Rc<Version>, mut start: Start) -> InstanceKey {
        // A trigger's payload is there from the first moment, unless output mappings decide what is kept of it.
        let is_mapped = start.trigger.is_some() && start.at.is_some_and(|node| version.nodes[node].data.keeps_result);
        let payload = if is_mapped {
            std::mem::take(&mut start.variables)
        } else {
            Variables::default()
        };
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
        let chain = start.chain.unwrap_or_else(|| self.new_chain());
        let mut instance = Instance::new(id.clone(), number, version.clone(), chain);
        (instance.key, instance.holds_key, instance.variables) = (start.key, start.holds_key, start.variables);
        self.hub.starts.held_keys.extend(instance.held_key());
        let parent = start.caller.map(|caller| self.state.tracks[caller].instance);
        instance.caller = start.caller;
        (instance.depth, instance.family) = parent.map_or((0, None), |parent| self.state.instances[parent].descent());
        let key = self.state.instances.insert(instance.into());
        self.state.changes.begin(key);
        if let Some(caller) = start.caller {
            self.state.tracks[caller].child = Some(key);
        }
        let root = self.state.scopes.insert(Scope::new(key, None, Role::Body).into());
        self.state.instances[key].root = root;
        self.state.instance_ids.insert(id, key);
        self.emit_in(EventType::InstanceStarted, key, |runtime| Detail::Started {
            process_id: version.id().to_string(),
            parent_instance_id: parent.map(|parent| runtime.state.instances[parent].id.to_string()),
        });
        start
            .at
            .into_iter()
            .for_each(|node| self.begin_at(root, &version, node, start.trigger, payload.clone()));
        if start.at.is_none() || version.options.simulate {
            version
                .body
                .implicit_starts
                .iter()
                .for_each(|&node| _ = self.spawn(root, node, None));
        }
        self.arm_scope(root, &version);
        key
    }

    /// Puts the first token where the start leaves it.
    fn begin_at(
        &mut self,
        root: ScopeKey,
        process: &Process,
        index: NodeIx,
        trigger: Option<usize>,
        payload: Variables,
    ) {
        let node = &process.nodes[index];
        let gathers = node.parallel_multiple && trigger.is_some();
        if matches!(node.kind, Kind::StartEvent) && !gathers {
            let track = self.spawn(root, index, None);
            self.state.tracks[track].payload = payload;
            return;
        }
        let track = self.add_token(root, node.host.unwrap_or(index), None);
        self.enter(track);
        self.state.tracks[track].phase = Phase::Waiting;
        if let Some(gateway) = node
            .host
            .filter(|&host| matches!(process.nodes[host].kind, Kind::EventGateway { parallel: true }))
        {
            for arm in process.targets(gateway).filter(|&arm| arm != index) {
                self.arm_later(Owner::Track(track), process, arm, None, false);
            }
        }
        match node.host {
            _ if gathers => {
                self.state.tracks[track].payload = payload;
                self.arm_later(Owner::Track(track), process, index, trigger, false);
            }
            Some(_) => self.choose_arm(track, process, index, payload),
            None => self.resume(track, payload),
        }
    }

    /// Ends an instance that has come to its own end. Its caller goes on with its variables.
    pub fn finish_instance(&mut self, key: InstanceKey, status: Status) {
        self.cancel(Owner::Scope(self.state.instances[key].root), None);
        if let Some(caller) = self.remove_instance(key, status, None) {
            let result = self.outbox.outcomes.last().map(|outcome| outcome.variables.clone());
            let mut result = result.unwrap_or_default();
            self.drop_recalled(caller, &mut result);
            self.resume(caller, result);
        }
    }

    /// Fails the instance, and each of its callers with the same fault.
    pub fn fail_instance(&mut self, key: InstanceKey, error: Diagnostic, culprit: Option<TrackKey>) {
        let mut failing = Some((key, culprit));
        while let Some((key, culprit)) = failing {
            self.cancel(Owner::Scope(self.state.instances[key].root), culprit);
            let caller = self.remove_instance(key, Status::Failed, Some(error.clone()));
            failing = caller.map(|caller| (self.state.tracks[caller].instance, Some(caller)));
        }
    }

    /// Removes an instance that holds no token, and returns its caller.
    pub fn remove_instance(&mut self, key: InstanceKey, status: Status, error: Option<Diagnostic>) -> Option<TrackKey> {
        match (status, &error) {
            (_, Some(error)) => self.emit_in(EventType::InstanceFailed, key, |_| Detail::Failed {
                error: error.clone(),
            }),
            (Status::Terminated, _) => self.emit_in(EventType::InstanceTerminated, key, plain),
            _ => self.emit_in(EventType::InstanceCompleted, key, |runtime| Detail::Completed {
                variables: runtime.state.instances[key].variables.clone(),
            }),
        }
        let instance = *self.state.instances.remove(key)?;
        debug_assert_eq!((instance.tracks, instance.passive_tracks), (0, 0));
        self.state.changes.end(key, instance.number);
        self.state.scopes.remove(instance.root);
        self.state.instance_ids.remove(&instance.id);
        self.drop_mail_for(&instance.id);
        if let Some(held) = instance.held_key() {
            self.hub.starts.held_keys.remove(&held);
            self.agenda
                .freed_keys
                .push_back((held.0, held.1, instance.chain.clone()));
        }
        let (instance_id, variables) = (instance.id.to_string(), instance.variables);
        self.outbox.outcomes.push(Outcome {
            instance_id,
            status,
            variables,
            error,
        });
        let caller = instance.caller?;
        self.state.tracks[caller].child = None;
        self.state.changes.touch(self.state.tracks[caller].instance);
        self.note_cause(self.state.tracks[caller].instance, Some(&instance.chain));
        Some(caller)
    }

    /// Emits `instance.stuck` once, when tokens are left only at joins that cannot fire.
    pub fn check_stuck(&mut self, key: InstanceKey) {
        let Some(instance) = self.state.instances.get_mut(key) else {
            return;
        };
        let stuck = instance.tracks > 0 && instance.tracks == instance.passive_tracks;
        if stuck == std::mem::replace(&mut instance.stuck, stuck) || !stuck {
            return;
        }
        let waits = self.state.waits_in(key);
        // A join with an incident has said what is wrong, and `retry` may yet free it.
        if waits.iter().all(|&wait| !self.state.waits[wait].awaited.is_incident()) {
            self.emit_in(EventType::InstanceStuck, key, |runtime| Detail::Stuck {
                waits: waits.iter().map(|&wait| runtime.view_wait(wait)).collect(),
            });
        }
    }
}
