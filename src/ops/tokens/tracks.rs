//! Starts, moves and ends tracks.

use super::waits;
use crate::api::{Detail, Error, EventType, Fault, Variables};
use crate::model::{FlowIx, NodeIx, Process};
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use crate::state::{Completion, Owner, Phase, Role, ScopeKey, TrackKey};

/// About what a new track takes, with its local variables.
const TRACK_BYTES: usize = 512;

/// Puts a new token before `node`, ready to move.
pub fn spawn(runtime: &mut Runtime, scope: ScopeKey, node: NodeIx, parent: Option<TrackKey>) -> TrackKey {
    let track = add(runtime, scope, node, parent);
    runtime.state.make_ready(track);
    track
}

/// Puts a new token before `node`. The caller says what it does next.
pub fn add(runtime: &mut Runtime, scope: ScopeKey, node: NodeIx, parent: Option<TrackKey>) -> TrackKey {
    add_descendant(
        runtime,
        scope,
        node,
        parent.map(|parent| runtime.state.track(parent).number),
    )
}

/// As `add`, but the parent is given by its number, so it may have ended.
pub fn add_descendant(runtime: &mut Runtime, scope: ScopeKey, node: NodeIx, parent: Option<u64>) -> TrackKey {
    let track = runtime.state.new_track(scope, node);
    runtime.emit(EventType::TrackStarted, Site::Token(track), |state| {
        let instance = state.instance(state.track(track).instance);
        Detail::TrackStarted {
            parent_track_id: parent.map(|parent| instance.track_id(parent)),
        }
    });
    track
}

/// Faults unless the token's instance has room for so many more tracks.
pub fn reserve(runtime: &Runtime, token: Token<'_>, more: u64) -> Result<(), Fault> {
    let limit = runtime.settings.limits.tracks_per_instance;
    if u64::from(runtime.state.instance(token.instance).tracks).saturating_add(more) > u64::from(limit) {
        return Err(token.node.place.fault(Error::limit("tracksPerInstance", limit)));
    }
    reserve_memory(runtime, token, (more as usize).saturating_mul(TRACK_BYTES))
}

/// Faults unless the engine has room for so many more bytes.
pub fn reserve_memory(runtime: &Runtime, token: Token<'_>, bytes: usize) -> Result<(), Fault> {
    runtime
        .settings
        .memory
        .admit_growth(bytes)
        .map_err(|error| token.node.place.fault(error))
}

/// As `enter_node`, for a track whose turn it is not.
pub fn enter(runtime: &mut Runtime, track: TrackKey) {
    let process = runtime.version_of(Owner::Track(track));
    enter_node(runtime, Token::of(&runtime.state, track, &process));
}

#[inline(always)]
pub fn enter_node(runtime: &mut Runtime, token: Token<'_>) {
    runtime.state.enter(token.track);
    if runtime.state.track(token.track).is_activation() {
        let kind = if token.is_host() {
            EventType::IterationsStarted
        } else {
            EventType::ElementEntered
        };
        runtime.emit_plain(kind, Site::Token(token.track));
    }
}

/// Emits `element.completed` or `element.cancelled`. The track around the iterations of an activity has types of its
/// own for these.
pub fn emit_element(runtime: &mut Runtime, kind: EventType, track: TrackKey) {
    let record = runtime.state.track(track);
    if !record.is_activation() {
        return;
    }
    let kind = match kind {
        _ if !record.is_host(runtime.state.node_of(track)) => kind,
        EventType::ElementCompleted => EventType::IterationsCompleted,
        _ => EventType::IterationsCancelled,
    };
    runtime.emit_plain(kind, Site::Token(track));
}

/// The node's trigger has come: the track stops waiting, and completes the node on its next turn.
pub fn resume(runtime: &mut Runtime, track: TrackKey, payload: Variables) {
    waits::cancel_all(runtime, Owner::Track(track));
    if let Some(actor) = &runtime.outbox.actor {
        runtime.state.note_actor(track, actor.clone());
    }
    runtime.state.add_payload(track, payload);
    runtime.state.finish_work(track);
    runtime.state.make_ready(track);
}

/// Completes the node. The track goes on along one of `flows`, and each other flow gets a new track.
#[inline(always)]
pub fn leave(runtime: &mut Runtime, token: Token<'_>, flows: &[FlowIx]) -> Result<(), Fault> {
    if let &[flow] = flows
        && token.node.completion_quantity == 1
        && token.node.link.is_none()
    {
        complete_element(runtime, token);
        runtime.state.make_ready(token.track);
        take_flow(runtime, token.track, token.process, flow);
        runtime.check_scope_later(token.scope);
        return Ok(());
    }
    fork_or_end(runtime, token, flows)
}

/// As `leave`, also for a token that has not entered the node. Then nothing completes.
#[inline(never)]
pub fn fork_or_end(runtime: &mut Runtime, token: Token<'_>, flows: &[FlowIx]) -> Result<(), Fault> {
    let Token {
        track,
        process,
        scope,
        index,
        ..
    } = token;
    let count = flows.len() as u64 * u64::from(token.node.completion_quantity);
    if count > 1 {
        reserve(runtime, token, count - 1)?;
    }
    if runtime.state.track(track).has_entered() {
        complete_element(runtime, token);
    }
    if let Some(target) = token.node.link {
        runtime.state.move_to(track, target, None);
        runtime.state.make_ready(track);
    } else if flows.is_empty() {
        end(runtime, track, "ended");
    }
    // The track keeps a flow that loops back to the node, or else the first.
    let kept = flows
        .iter()
        .position(|&flow| process.flows[flow].target == index)
        .unwrap_or(0);
    for (position, &flow) in flows.iter().cycle().take(count as usize).enumerate() {
        let taker = if position == kept {
            track
        } else {
            add(runtime, scope, index, Some(track))
        };
        runtime.state.make_ready(taker);
        take_flow(runtime, taker, process, flow);
    }
    runtime.check_scope_later(scope);
    Ok(())
}

#[inline]
pub fn take_flow(runtime: &mut Runtime, track: TrackKey, process: &Process, flow: FlowIx) {
    runtime.emit_plain(EventType::FlowTaken, Site::Flow(track, flow));
    runtime.state.move_to(track, process.flows[flow].target, Some(flow));
}

#[inline]
pub fn complete_element(runtime: &mut Runtime, token: Token<'_>) {
    let kind = if token.is_host() {
        EventType::IterationsCompleted
    } else {
        EventType::ElementCompleted
    };
    runtime.emit_plain(kind, Site::Token(token.track));
    if token.process.compensates {
        record_completion(runtime, token);
    }
}

/// Notes what compensation can undo. The work of a compensation handler cannot be undone.
#[inline(never)]
fn record_completion(runtime: &mut Runtime, token: Token<'_>) {
    let state = &mut runtime.state;
    let mut completions = state.take_inner_completions(token.track);
    if matches!(state.scope(token.scope).role, Role::Compensation(_)) {
        return;
    }
    let has_handler = token.node.compensation.is_some();
    // Either each iteration is recorded, or the activity as a whole.
    let is_undone_as_one = has_handler && token.node.multi_instance().is_some_and(|multi| multi.undone_as_one);
    if token.is_host() == is_undone_as_one && (has_handler || !completions.is_empty()) {
        let data = if has_handler {
            state.visible_and_stored(token.owner())
        } else {
            Variables::default()
        };
        completions.push(Completion {
            node: token.index,
            span: completions.len(),
            data,
        });
    }
    state.add_completions(token.scope, completions);
}

pub fn end(runtime: &mut Runtime, track: TrackKey, reason: &'static str) {
    runtime.emit(EventType::TrackEnded, Site::Token(track), |_| Detail::TrackEnded {
        reason,
    });
    let record = runtime.state.track(track);
    if record.phase == Phase::Joining {
        runtime.agenda.left_joins.push((record.scope, record.node));
    }
    remove(runtime, track);
}

pub fn merge(runtime: &mut Runtime, track: TrackKey, survivor: TrackKey) {
    runtime.emit(EventType::TrackMerged, Site::Token(track), |state| {
        Detail::TrackMerged {
            survivor_track_id: state.track_id(survivor),
        }
    });
    runtime.state.hand_over_witness(track, survivor);
    runtime.state.replace_carried(survivor, Variables::default());
    remove(runtime, track);
}

fn remove(runtime: &mut Runtime, key: TrackKey) {
    if let Some(track) = runtime.state.remove_track(key) {
        runtime.agenda.ended_tracks.push(key);
        runtime.check_scope_later(track.scope);
    }
}
