//! A track's future, and the life cycle that every node goes through.

use super::executor::Shared;
use super::settle::settle;
use crate::api::Error;
use crate::model::Synchronization;
use crate::nodes::{self, Progress, join};
use crate::ops::{Fault, Runtime, Token};
use crate::state::{Phase, Resume, TrackKey};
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
    let record = &runtime.state.tracks[track];
    let (instance, index) = (record.instance, record.node);
    let version = runtime.version(instance);
    let token = Token {
        track,
        process: &version,
        node: &version.nodes[index],
    };
    if let Err(fault) = count_step(runtime, token).and_then(|()| advance(runtime, token)) {
        runtime.fault(token.owner(), index, fault, Resume::Phase);
    }
    settle(runtime);
    runtime.check_stuck(instance);
    // Nothing wakes an arrival that a parallel join holds: its record is all that the join needs.
    let is_held = token.node.synchronization == Some(Synchronization::Parallel)
        && runtime
            .state
            .tracks
            .get(track)
            .is_some_and(|record| record.phase == Phase::Joining);
    if is_held {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

fn count_step(runtime: &Runtime, token: Token<'_>) -> Result<(), Fault> {
    let steps = &runtime.state.instances[runtime.state.tracks[token.track].instance]
        .chain
        .steps;
    let limit = runtime.options.limits.steps_without_wait;
    if steps.get() >= limit {
        return Err(token.node.place.fault(Error::limit("stepsWithoutWait", limit)));
    }
    steps.set(steps.get() + 1);
    Ok(())
}

/// Takes the token through the phases of its node, until it leaves or has to wait.
fn advance(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let track = token.track;
    loop {
        let phase = runtime.state.tracks[track].phase;
        match phase {
            Phase::Arriving if token.node.synchronization.is_some() && !join::arrive(runtime, token) => return Ok(()),
            Phase::Arriving | Phase::Admitted => runtime.enter(track),
            Phase::Preparing => {
                if !nodes::prepare(runtime, token)? {
                    return Ok(());
                }
            }
            Phase::Executing | Phase::Throwing => {
                runtime.state.tracks[track].phase = match nodes::execute(runtime, token)? {
                    Progress::Done => Phase::Completing,
                    Progress::Waiting => Phase::Waiting,
                    Progress::Gone => return Ok(()),
                }
            }
            Phase::Completing => {
                nodes::commit(runtime, token)?;
                runtime.state.tracks[track].phase = Phase::Leaving;
            }
            Phase::Leaving => return nodes::leave(runtime, token),
            Phase::Joining | Phase::Paused | Phase::Waiting | Phase::Choosing => return Ok(()),
        }
    }
}
