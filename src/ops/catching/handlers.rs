//! Gives a token to the event that has come: a boundary event, an event sub-process, or the arm of a gateway.

use crate::api::{EventType, Variables};
use crate::model::{Kind, NodeIx, Process};
use crate::ops::Runtime;
use crate::ops::tokens::{cancel, tracks, waits};
use crate::outbox::Site;
use crate::state::{Owner, Track, TrackKey};

/// Starts a boundary event of the track `owner`, or the event sub-process of the scope `owner` that `event` starts.
pub fn start(runtime: &mut Runtime, owner: Owner, process: &Process, event: NodeIx, payload: Variables) {
    let (state, node) = (&runtime.state, &process.nodes[event]);
    let (scope, handler, parent) = match owner {
        Owner::Track(track) => (state.track(track).scope, event, Some(track)),
        Owner::Scope(scope) => (scope, node.parent.unwrap_or(event), state.scope(scope).owner),
    };
    let parent = parent.map(|parent| state.track(parent).number);
    // An interrupting boundary event takes the token over, with what that carries.
    let taken_over = owner.track().filter(|_| node.interrupting);
    let carried = taken_over.map(|track| state.track(track).carried.clone());
    if node.interrupting {
        match owner {
            Owner::Track(_) => cancel::cancel(runtime, owner),
            Owner::Scope(scope) => cancel::interrupt_scope(runtime, scope),
        }
    }
    let track = tracks::add_descendant(runtime, scope, handler, parent);
    runtime.state.replace_carried(track, carried.unwrap_or_default());
    runtime.state.set_payload(track, payload);
    tracks::enter(runtime, track);
    runtime.state.make_ready(track);
    runtime.check_scope_later(scope);
}

/// Sends the token at an event-based gateway to the arm whose event has come. A parallel gateway keeps its token until
/// the last arm, and makes a new one for each arm before that.
pub fn choose_arm(runtime: &mut Runtime, track: TrackKey, process: &Process, arm: NodeIx, payload: Variables) {
    let &Track {
        scope, node: gateway, ..
    } = runtime.state.track(track);
    let owner = Owner::Track(track);
    let (of_arm, of_others): (Vec<_>, Vec<_>) = runtime
        .state
        .waits_of(owner)
        .values()
        .partition(|&wait| runtime.state.wait(wait).node == arm);
    let awaits_others = !of_others.is_empty() || runtime.agenda.arming.iter().any(|arming| arming.owner == owner);
    let is_parallel = matches!(process.nodes[gateway].kind, Kind::EventGateway { parallel: true });
    let taker = if is_parallel && awaits_others {
        for wait in of_arm {
            waits::cancel(runtime, wait);
        }
        tracks::add(runtime, scope, gateway, Some(track))
    } else {
        waits::cancel_all(runtime, owner);
        runtime.emit_plain(EventType::ElementCompleted, Site::Token(track));
        track
    };
    let node = &process.nodes[arm];
    if let Some(&flow) = node
        .incoming
        .iter()
        .find(|&&flow| process.flows[flow].source == gateway)
    {
        tracks::take_flow(runtime, taker, process, flow);
    }
    // In a sketch, an arm may be any node, which then has its work still to do.
    if matches!(node.kind, Kind::Catch) {
        tracks::enter(runtime, taker);
        tracks::resume(runtime, taker, payload);
    } else {
        runtime.state.make_ready(taker);
    }
    runtime.check_scope_later(scope);
}
