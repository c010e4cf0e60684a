//! A track's future, and the life cycle that every node goes through.

use super::executor::Shared;
use super::settle::settle;
use crate::api::{Error, Fault};
use crate::model::{Kind, Process};
use crate::nodes::{self, Progress, join, listeners};
use crate::ops::tokens::{endings, faults, tracks};
use crate::ops::{Runtime, Token};
use crate::state::{Owner, Phase, Resume, State, TrackKey};
use std::rc::Rc;

/// Runs one node per turn. Nothing is held across the `await` but the key, so restoring a track is just starting this
/// again. The same goes for a track that is parked: it holds no future, and gets a new one with its next turn.
pub async fn run(shared: Rc<Shared>, track: TrackKey) {
    while shared.turn_of(track).await {
        let runtime = &mut *shared.runtime.borrow_mut();
        let process = runtime.version_of(Owner::Track(track));
        loop {
            step(runtime, track, &process);
            if !shared.pass_turn(runtime, track) {
                break;
            }
        }
        if !expects_turn(&runtime.state, track) {
            return;
        }
    }
}

/// Whether the track is ready, or waits only for a job, which is mostly answered soon.
fn expects_turn(state: &State, key: TrackKey) -> bool {
    match state.live_track(key).map(|track| track.phase) {
        None | Some(Phase::Joining | Phase::Paused | Phase::Choosing) => false,
        Some(Phase::Waiting) => matches!(state.node_of(key).kind, Kind::Job(_)),
        Some(_) => true,
    }
}

#[inline(always)]
fn step(runtime: &mut Runtime, track: TrackKey, process: &Process) {
    let token = Token::of(&runtime.state, track, process);
    if let Err(fault) = advance(runtime, token) {
        faults::raise(runtime, token.owner(), token.index, fault, Resume::Phase);
    }
    if runtime.agenda.needs_settling() {
        settle(runtime);
    }
    endings::check_stuck(runtime, token.instance);
}

/// Takes the token through the phases of its node, from the one that it is in, until it leaves or has to wait.
#[inline(always)]
fn advance(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let (track, limit) = (token.track, runtime.settings.limits.steps_without_wait);
    if !runtime.state.count_step(token.instance, limit) {
        return Err(token.node.place.fault(Error::limit("stepsWithoutWait", limit)));
    }
    let has_listeners = token.process.has_listeners;
    let first = runtime.state.track(track).phase;
    if matches!(first, Phase::Joining | Phase::Paused | Phase::Waiting | Phase::Choosing) {
        return Ok(());
    }
    if first == Phase::Arriving {
        if has_listeners {
            listeners::on_arrival(runtime, token)?;
        }
        if token.node.synchronization.is_some() && !join::arrive(runtime, token) {
            return Ok(());
        }
    }
    if first <= Phase::Admitted {
        tracks::enter_node(runtime, token);
    }
    if first <= Phase::Preparing && !nodes::prepare(runtime, token)? {
        return Ok(());
    }
    if first <= Phase::Throwing {
        match nodes::execute(runtime, token)? {
            Progress::Done => runtime.state.finish_work(track),
            Progress::Waiting => {
                runtime.state.await_trigger(track);
                return Ok(());
            }
            Progress::Gone => return Ok(()),
        }
    }
    if first <= Phase::Completing {
        if !has_listeners || token.is_host() {
            nodes::commit(runtime, token)?;
        } else if !listeners::on_end(runtime, token, nodes::commit)? {
            return Ok(());
        }
        runtime.state.begin_leaving(track);
    }
    nodes::leave(runtime, token)
}
