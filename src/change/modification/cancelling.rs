//! Finds the tokens that a modification names, and cancels them.

use super::Element;
use crate::api::Diagnostic;
use crate::change::Refusal;
use crate::model::{Kind, NodeIx};
use crate::nodes;
use crate::ops::Runtime;
use crate::ops::throwing::failures;
use crate::ops::tokens::cancel::cancel;
use crate::state::{InstanceKey, Owner, State, TrackKey, Wait};

/// Each id must name at least one token.
pub fn find(state: &State, instance: InstanceKey, ids: &[String]) -> Result<Vec<TrackKey>, Refusal> {
    let (mut tokens, mut refusal) = (Vec::new(), Refusal::default());
    for id in ids {
        let wait = state.wait_with_id(id).map(|wait| state.wait(wait));
        let found = match wait.filter(|wait| state.instance_of(wait.owner) == instance) {
            Some(wait) => tokens_of_wait(state, wait),
            None => tokens_at_element(state, instance, id),
        };
        match found {
            Ok(found) => tokens.extend(found),
            Err(diagnostic) => refusal.add(diagnostic),
        }
    }
    refusal.into_result().map(|()| tokens)
}

fn tokens_of_wait(state: &State, wait: &Wait) -> Result<Vec<TrackKey>, Diagnostic> {
    let node = &state.version_of(wait.owner).nodes[wait.node];
    match wait.owner {
        // The job or the question of an ad-hoc sub-process stands for all of it.
        Owner::Track(track) if state.track(track).is_part => Ok(state.ancestry(wait.owner).skip(1).take(1).collect()),
        Owner::Track(track) if !matches!(node.kind, Kind::BoundaryEvent { .. }) => Ok(vec![track]),
        Owner::Scope(scope) if let Some(join) = state.scope(scope).join(wait.node) => Ok(join.tokens()),
        _ => {
            let message = "the event is armed but holds no token; cancel the activity that it belongs to";
            Err(node.place.diagnostic("NO_TOKEN", message))
        }
    }
}

fn tokens_at_element(state: &State, instance: InstanceKey, id: &str) -> Result<Vec<TrackKey>, Diagnostic> {
    let process = &state.instance(instance).version;
    let element = Element::named(process, id).map_err(|unknown| Diagnostic {
        message: "the instance has no element and no open wait with this id".into(),
        ..unknown
    })?;
    let mut tokens = Vec::new();
    for scope in state.scopes_of(instance) {
        for key in state.scope(scope).tracks.values() {
            let track = state.track(key);
            let is_there = match element {
                Element::Node(node) => is_at_node(state, key, node),
                Element::Flow(flow) => track.via == Some(flow) && !track.has_entered(),
            };
            if is_there {
                tokens.push(key);
            }
        }
    }
    let place = match element {
        _ if !tokens.is_empty() => return Ok(tokens),
        Element::Node(node) => &process.nodes[node].place,
        Element::Flow(flow) => &process.flows[flow].place,
    };
    Err(place.diagnostic("NO_TOKEN", "the instance has no token there to cancel"))
}

/// An iterated activity is named as a whole. The token at an event-based gateway is listed at its arms too.
fn is_at_node(state: &State, key: TrackKey, node: NodeIx) -> bool {
    let track = state.track(key);
    if matches!(state.node_of(key).kind, Kind::EventGateway { .. }) && track.node != node {
        return track.waits.values().any(|wait| state.wait(wait).node == node);
    }
    track.node == node && track.ordinal.is_none() && !track.is_part
}

/// A scope that would be left empty is cancelled too, because it has not done its work and must not complete.
pub fn cancel_upwards(runtime: &mut Runtime, mut track: TrackKey) {
    while let Some(record) = runtime.state.live_track(track) {
        let (key, scope) = (record.scope, runtime.state.scope(record.scope));
        let has_others = scope.tracks.values().any(|other| other != track);
        match scope.owner {
            _ if has_others => {
                cancel(runtime, Owner::Track(track));
                nodes::count_cancelled(runtime, key);
            }
            Some(owner) => track = owner,
            None => failures::cancel_instance(runtime, scope.instance),
        }
    }
}
