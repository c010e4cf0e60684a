//! Starts instances.

use crate::api::{Detail, EventType, Variables};
use crate::model::{Kind, NodeIx, Process, Version};
use crate::ops::Runtime;
use crate::ops::catching::{arm, handlers};
use crate::ops::tokens::tracks;
use crate::outbox::Site;
use crate::state::{Chain, Instance, InstanceKey, Owner, ScopeKey, TrackKey};
use std::rc::Rc;

/// What a new instance begins with.
#[derive(Clone, Default)]
pub struct Start {
    pub id: Option<Rc<str>>,
    pub key: Option<Rc<str>>,
    pub holds_key: bool,
    pub variables: Variables,
    /// Without it, tokens begin at each node that has no incoming flow.
    pub at: Option<NodeIx>,
    /// It begins with no token, and the caller adds some.
    pub is_empty: bool,
    /// The one of its triggers that has come. Without it, all count as come.
    pub trigger: Option<usize>,
    /// The chain of the instance that causes the start.
    pub cause: Option<Chain>,
    pub caller: Option<TrackKey>,
}

pub fn start(runtime: &mut Runtime, version: &Rc<Version>, start: Start) -> InstanceKey {
    let Start {
        id,
        key,
        holds_key,
        mut variables,
        at,
        is_empty,
        trigger,
        cause,
        caller,
    } = start;
    // A trigger's payload is there from the first moment, unless output mappings decide what is kept of it.
    let is_mapped = trigger.is_some() && at.is_some_and(|node| !version.nodes[node].data.result.is_whole());
    let payload = if is_mapped {
        std::mem::take(&mut variables)
    } else {
        Variables::default()
    };

    if !version.initial.is_empty() {
        let given = std::mem::replace(&mut variables, version.initial.clone());
        variables.merge(given);
    }

    let state = &mut runtime.state;
    let (number, id) = state.next_identity(id);
    let chain = cause.unwrap_or_else(|| state.new_chain());
    let started_at = Some(state.now());
    let instance = Instance {
        started_at,
        key,
        holds_key,
        variables,
        caller,
        ..Instance::new(id, number, version.clone())
    };
    runtime.hub.starts.held_keys.extend(instance.held_key());
    let instance = state.add_instance(instance, chain);
    runtime.emit(EventType::InstanceStarted, Site::Instance(instance), |state| {
        let instance = state.instance(instance);
        Detail::Started {
            version: version.number,
            key: instance.key.as_deref().map(String::from),
            variables: instance.variables.clone(),
            process_id: version.id().to_string(),
            parent_instance_id: caller.map(|caller| state.instance(state.track(caller).instance).id.to_string()),
        }
    });

    let root = runtime.state.instance(instance).root;
    if let Some(node) = at {
        begin_at(runtime, root, version, node, trigger, payload);
    }
    if !is_empty && (at.is_none() || version.policy.starts_loose_nodes) {
        for &node in &version.body.implicit_starts {
            tracks::spawn(runtime, root, node, None);
        }
    }
    arm_event_sub_processes(runtime, root, version);
    instance
}

/// They are armed before any token of the scope has a turn.
pub fn arm_event_sub_processes(runtime: &mut Runtime, scope: ScopeKey, process: &Process) {
    for &start in &process.body_of(runtime.state.container_of(scope)).handlers {
        arm::later(runtime, Owner::Scope(scope), start, None, false);
    }
    runtime.check_scope_later(scope);
}

/// Puts the first token at a start event, an instantiating receive task, or the gateway of an instantiating arm.
fn begin_at(
    runtime: &mut Runtime,
    root: ScopeKey,
    process: &Process,
    index: NodeIx,
    trigger: Option<usize>,
    payload: Variables,
) {
    let node = &process.nodes[index];
    let awaits_more_triggers = node.parallel_multiple && trigger.is_some();
    if matches!(node.kind, Kind::StartEvent) && !awaits_more_triggers {
        let track = tracks::spawn(runtime, root, index, None);
        return runtime.state.set_payload(track, payload);
    }
    let track = tracks::add(runtime, root, node.host.unwrap_or(index), None);
    tracks::enter(runtime, track);
    runtime.state.await_trigger(track);
    if let Some(gateway) = node.host
        && matches!(process.nodes[gateway].kind, Kind::EventGateway { parallel: true })
    {
        for other_arm in process.targets(gateway).filter(|&arm| arm != index) {
            arm::later(runtime, Owner::Track(track), other_arm, None, false);
        }
    }
    if awaits_more_triggers {
        runtime.state.set_payload(track, payload);
        arm::later(runtime, Owner::Track(track), index, trigger, false);
    } else if node.host.is_some() {
        handlers::choose_arm(runtime, track, process, index, payload);
    } else {
        tracks::resume(runtime, track, payload);
    }
}
