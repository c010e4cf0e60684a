//! Works out where each token of an instance goes in the new version, or why it cannot. Nothing is changed here.

use super::fit;
use super::mapping::Mapping;
use crate::api::Diagnostic;
use crate::change::Refusal;
use crate::model::{Kind, Node, NodeIx};
use crate::state::{InstanceKey, Phase, Role, ScopeKey, State, TrackKey, TrackPlace};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Layout {
    /// The tracks that stay, innermost first.
    pub places: Vec<TrackPlace>,
    /// For each of those, the nearest scope that is around it in both versions. Added sub-processes are opened in there.
    pub homes: Vec<ScopeKey>,
    /// The tracks at the sub-processes that all tokens have left, innermost first.
    pub dissolved: Vec<TrackKey>,
    /// The tokens that have come to a join by a flow which the plan gives up.
    pub dropped: Vec<TrackKey>,
}

impl Layout {
    pub fn of(state: &State, instance: InstanceKey, mapping: &Mapping, refusal: &mut Refusal) -> Self {
        let (mut layout, mut inhabited) = (Self::default(), FxHashSet::default());
        for scope in state.scopes_of(instance).into_iter().rev() {
            for key in state.scope(scope).tracks.values() {
                let is_deserted = |inner| !state.scope(inner).tracks.is_empty() && !inhabited.contains(&inner);
                if can_be_left(state, key) && state.track(key).inner.is_some_and(is_deserted) {
                    layout.dissolved.push(key);
                    continue;
                }
                if is_dropped(state, key, mapping) {
                    inhabited.insert(scope);
                    layout.dropped.push(key);
                    continue;
                }
                match place(state, key, mapping) {
                    Ok((place, home)) => {
                        inhabited.insert(home);
                        layout.places.push(place);
                        layout.homes.push(home);
                    }
                    Err(diagnostic) => refusal.add(diagnostic),
                }
            }
        }
        layout
    }
}

/// Only such a sub-process can be added or removed around a token, because it has no state besides its tokens.
pub fn is_plain_sub_process(node: &Node) -> bool {
    matches!(node.kind, Kind::SubProcess | Kind::EventSubProcess) && node.iteration.is_none()
}

fn can_be_left(state: &State, key: TrackKey) -> bool {
    let is_in_plain_scope = matches!(
        state.scope(state.track(key).scope).role,
        Role::Body | Role::AdHoc { .. }
    );
    is_in_plain_scope && is_plain_sub_process(state.node_of(key))
}

fn is_dropped(state: &State, key: TrackKey, mapping: &Mapping) -> bool {
    let track = state.track(key);
    let is_before_join = track.phase <= Phase::Joining && state.node_of(key).synchronization.is_some();
    is_before_join && track.via.is_some_and(|flow| mapping.gives_up_flow(flow))
}

fn place(state: &State, key: TrackKey, mapping: &Mapping) -> Result<(TrackPlace, ScopeKey), Diagnostic> {
    let track = state.track(key);
    let Some(node) = mapping.node(track.node) else {
        return Err(mapping.unmapped(track.node, "a token is there"));
    };
    let incompatible = |reason: String| mapping.incompatible(track.node, node, &reason);
    let new = &mapping.to.nodes[node];
    fit::check(track, state.node_of(key), new).map_err(incompatible)?;

    let via = track.via.and_then(|flow| mapping.flow(flow));
    let is_before_join = track.phase <= Phase::Joining && new.synchronization.is_some();
    if let (Some(flow), None, true) = (track.via, via, is_before_join) {
        return Err(mapping.unmapped_flow(flow, node));
    }
    let home = if is_placed_by_its_node(state, key) {
        home_of(state, key, node, mapping)?
    } else {
        track.scope
    };
    Ok((TrackPlace { track: key, node, via }, home))
}

/// The others stay with the track that they work for: iterations, compensation handlers, and an ad-hoc's parts.
pub fn is_placed_by_its_node(state: &State, key: TrackKey) -> bool {
    let track = state.track(key);
    state.scope(track.scope).is_body() && !track.is_part
}

fn home_of(state: &State, key: TrackKey, node: NodeIx, mapping: &Mapping) -> Result<ScopeKey, Diagnostic> {
    let track = state.track(key);
    let incompatible = |reason: String| mapping.incompatible(track.node, node, &reason);
    let (mut scope, mut kept_container, mut vanished) = (track.scope, None, None);
    while let Some(owner) = state.scope(scope).owner {
        let container = state.track(owner).node;
        let counterpart = mapping.node(container);
        if mapping.to.containers_of(node).any(|around| Some(around) == counterpart) {
            kept_container = counterpart;
            break;
        } else if can_be_left(state, owner) {
            if counterpart.is_none() && !mapping.gives_up(container) {
                vanished = Some(container);
            }
            scope = state.track(owner).scope;
        } else if counterpart.is_none() {
            // The sub-process is refused for its own token.
            return Ok(scope);
        } else {
            let id = &state.node_of(owner).place.id;
            return Err(incompatible(format!(
                "the token would leave '{id}', which is no plain sub-process"
            )));
        }
    }
    let added = mapping
        .to
        .containers_of(node)
        .take_while(|&around| Some(around) != kept_container);
    for index in added {
        let container = &mapping.to.nodes[index];
        if !is_plain_sub_process(container) || container.for_compensation {
            let id = &container.place.id;
            return Err(incompatible(format!(
                "the token would enter '{id}', which is no plain sub-process"
            )));
        }
        if let Some(old) = vanished.filter(|_| mapping.is_added(index)) {
            return Err(mapping.perhaps_renamed(old, index));
        }
    }
    Ok(scope)
}
