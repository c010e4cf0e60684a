//! A track's future, and the life cycle that every node goes through.

use super::executor::Shared;
use super::settle::settle;
use crate::api::{Error, Fault};
use crate::model::Synchronization;
use crate::nodes::{self, Progress, join, listeners};
use crate::ops::tokens::{endings, faults, tracks};
use crate::ops::{Runtime, Token};
use crate::state::{Owner, Phase, Resume, TrackKey};
use std::ops::ControlFlow;
use std::rc::Rc;

/// Runs one node per turn. At a wait node the next turn comes with the trigger, and at an inclusive or complex join
/// when the track is chosen as survivor. Nothing is held across the `await` but the key, so restoring a track is
/// just starting this again.
pub async fn run(shared: Rc<Shared>, track: TrackKey) {
    while shared.turn_of(track).await {
        if step(&mut shared.runtime.borrow_mut(), track).is_break() {
            return;
        }
    }
}

fn step(runtime: &mut Runtime, track: TrackKey) -> ControlFlow<()> {
    let process = runtime.version_of(Owner::Track(track));
    let token = Token::of(&runtime.state, track, &process);
    if let Err(fault) = advance(runtime, token) {
        faults::raise(runtime, token.owner(), token.index, fault, Resume::Phase);
    }
    settle(runtime);
    endings::check_stuck(runtime, token.instance);
    // Nothing wakes an arrival that a parallel join holds: its record is all that the join needs.
    let is_held = token.node.synchronization == Some(Synchronization::Parallel)
        && runtime
            .state
            .live_track(track)
            .is_some_and(|record| record.phase == Phase::Joining);
    if is_held {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// Takes the token through the phases of its node, until it leaves or has to wait.
fn advance(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let (track, limit) = (token.track, runtime.settings.limits.steps_without_wait);
    if !runtime.state.count_step(token.instance, limit) {
        return Err(token.node.place.fault(Error::limit("stepsWithoutWait", limit)));
    }
    let has_listeners = token.process.has_listeners;
    if has_listeners && runtime.state.track(track).phase == Phase::Arriving {
        listeners::on_arrival(runtime, token)?;
    }
    loop {
        let phase = runtime.state.track(track).phase;
        match phase {
            Phase::Arriving if token.node.synchronization.is_some() && !join::arrive(runtime, token) => return Ok(()),
            Phase::Arriving | Phase::Admitted => tracks::enter(runtime, track),
            Phase::Preparing => {
                if !nodes::prepare(runtime, token)? {
                    return Ok(());
                }
            }
            Phase::Executing | Phase::Throwing => match nodes::execute(runtime, token)? {
                Progress::Done => runtime.state.finish_work(track),
                Progress::Waiting => runtime.state.await_trigger(track),
                Progress::Gone => return Ok(()),
            },
            Phase::Completing => {
                if !has_listeners || token.is_host() {
                    nodes::commit(runtime, token)?;
                } else if !listeners::on_end(runtime, token, nodes::commit)? {
                    return Ok(());
                }
                runtime.state.begin_leaving(track);
            }
            Phase::Leaving => return nodes::leave(runtime, token),
            Phase::Joining | Phase::Paused | Phase::Waiting | Phase::Choosing => return Ok(()),
        }
    }
}
