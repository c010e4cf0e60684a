//! Tells a program where it runs, and reads what it has done there beside setting variables.

use super::Context;
use crate::api::{Json, JsonView, Variables};
use crate::model::{Changes, Effects};
use crate::state::{Holder, Owner, Phase, State};
use bpmn_wasm_sandbox::wire::{EXECUTION, ExecutionUse};

/// The context's nearest variables, with the record [`EXECUTION`] among them. A caller that knows more, such as the name
/// of an event, has put the beginning of the record there.
pub fn with_record(state: &State, context: Context<'_>, needed: ExecutionUse) -> Variables {
    let mut nearest = context.nearest.cloned().unwrap_or_default();
    let mut record = nearest.view(EXECUTION).map(Variables::from_object).unwrap_or_default();
    if let Some(from) = context.from {
        add_facts(state, from, &mut record);
    }
    if needed == ExecutionUse::Locals {
        let (local, own) = local_names(state, context);
        record.set("localNames", local);
        record.set("ownNames", own);
    }
    nearest.insert(EXECUTION, Json::of(&record).view());
    nearest
}

fn add_facts(state: &State, from: Owner, record: &mut Variables) {
    let instance = state.instance(state.instance_of(from));
    record.set("instanceId", &*instance.id);
    record.set("outermostId", &*state.instance(instance.outermost).id);
    record.set("key", instance.key.as_deref());
    record.set("processId", &**instance.version.id());
    record.set("version", instance.version.number);
    match state.local_holder(from) {
        Holder::Activity(track) | Holder::Token(track) => record.set("id", state.track_id(track)),
        Holder::Process(_) => record.set("id", &*instance.id),
    }
    let Some(key) = state.ancestry(from).next() else { return };
    let (track, mut node) = (state.track(key), state.node_of(key));
    if let Some(flow) = track.via.map(|flow| &instance.version.flows[flow]) {
        record.set("flowId", &*flow.place.id);
        // On a flow, the token still counts as being at its source.
        if track.phase == Phase::Arriving {
            node = &instance.version.nodes[flow.source];
        }
    }
    record.set("trackId", state.track_id(key));
    record.set("nodeId", &*node.place.id);
    record.set("nodeName", node.name.as_deref());
}

/// The names of the variables that are local to the execution, and of those that are the node's own.
fn local_names<'a>(state: &'a State, context: Context<'a>) -> (Vec<&'a str>, Vec<&'a str>) {
    let names = |variables: &'a Variables| variables.views().map(|(name, _)| name);
    let nearest = context.nearest.into_iter().flat_map(names);
    let Some(from) = context.from else {
        return (nearest.collect(), Vec::new());
    };
    let mut local = Vec::from_iter(names(state.variables_of(state.local_holder(from))));
    let Some(track) = from.track().map(|key| state.track(key)) else {
        return (local, Vec::new());
    };
    // The inputs that have been mapped so far are about to become local.
    if track.phase == Phase::Preparing {
        local.extend(nearest);
    }
    (local, names(&track.locals).collect())
}

/// Takes the record back out of what a script has written.
pub fn take_changes(effects: &mut Effects) {
    let Some(record) = effects.writes.view(EXECUTION) else {
        return;
    };
    let part = |name| record.member("changes").and_then(|changes| changes.member(name));
    let variables = |name| part(name).map(Variables::from_object).unwrap_or_default();
    let mut changes = Changes {
        locals: variables("locals"),
        own: variables("own"),
        removed: Vec::new(),
        task: record.member("task").map(Variables::from_object).unwrap_or_default(),
    };
    for name in part("removed").into_iter().flat_map(JsonView::items) {
        changes.removed.extend(name.as_str().map(String::from));
    }
    // Such a variable's new value was set for the script to read, and is not meant for the outer one.
    let is_local = |name: &str| changes.locals.contains(name) || changes.own.contains(name);
    let mut writes = effects.writes.filtered(|name, _| name != EXECUTION && !is_local(name));
    writes.merge(variables("writes"));
    effects.writes = writes;
    effects.changes = Some(Box::new(changes));
}
