//! What happens when an awaited trigger comes. That depends on the position of the event, and not on its kind.

use super::{arm, handlers, jobs, timers};
use crate::api::Variables;
use crate::model::{Kind, Trigger};
use crate::ops::Runtime;
use crate::ops::data::commit::commit;
use crate::ops::tokens::{tracks, waits};
use crate::state::{Awaited, Owner, Wait, WaitKey};

pub fn fire(runtime: &mut Runtime, key: WaitKey, payload: Variables) {
    let Some(wait) = runtime.state.live_wait(key) else {
        return;
    };
    match (&wait.awaited, wait.owner) {
        (&Awaited::Backoff { job, attempt, .. }, Owner::Track(track)) => {
            waits::resolve(runtime, key);
            jobs::offer_again(runtime, track, job, attempt);
        }
        (Awaited::Pause, Owner::Track(track)) => {
            waits::resolve(runtime, key);
            runtime.state.begin_work(track);
            runtime.state.make_ready(track);
            commit(runtime, Owner::Track(track), &payload);
        }
        _ => fire_trigger(runtime, key, payload),
    }
}

fn fire_trigger(runtime: &mut Runtime, key: WaitKey, mut payload: Variables) {
    let &Wait { owner, node: index, .. } = runtime.state.wait(key);
    let process = runtime.version_of(owner);
    let node = &process.nodes[index];
    let is_handler = matches!(owner, Owner::Scope(_)) || matches!(node.kind, Kind::BoundaryEvent { .. });
    let repeats = is_handler && !node.interrupting;
    if node.parallel_multiple {
        let Some(gathered) = gather(runtime, key, payload) else {
            return;
        };
        payload = gathered;
        if repeats && !node.has(|trigger| matches!(trigger, Trigger::Timer(_))) {
            arm::later(runtime, owner, index, None, true);
        }
    } else if !repeats {
        waits::resolve(runtime, key);
    } else if let Awaited::Timer(_) = runtime.state.wait(key).awaited {
        repeat_timer(runtime, key);
    }
    let is_at_own_node =
        |track| runtime.state.track(track).node == index && !matches!(node.kind, Kind::EventGateway { .. });
    match owner {
        Owner::Track(track) if is_at_own_node(track) => tracks::resume(runtime, track, payload),
        Owner::Track(track) if !is_handler => handlers::choose_arm(runtime, track, &process, index, payload),
        _ => handlers::start(runtime, owner, &process, index, payload),
    }
}

/// Gives the payloads of a parallel multiple event once its last trigger has come.
fn gather(runtime: &mut Runtime, key: WaitKey, payload: Variables) -> Option<Variables> {
    let Wait {
        owner,
        node,
        mut gathered,
        ..
    } = *waits::resolve(runtime, key)?;
    gathered.merge(payload);
    let state = &mut runtime.state;
    let Some(still_awaited) = state
        .waits_of(owner)
        .values()
        .find(|&wait| state.wait(wait).node == node)
    else {
        return Some(gathered);
    };
    state.gather(still_awaited, gathered);
    None
}

fn repeat_timer(runtime: &mut Runtime, key: WaitKey) {
    if let Some(wait) = waits::resolve(runtime, key)
        && let Awaited::Timer(timer) = &wait.awaited
        && let node = &runtime.state.version_of(wait.owner).nodes[wait.node]
        && let Some(next) = timers::next_occurrence(runtime, timer, node, wait.trigger)
    {
        arm::open(runtime, wait.owner, wait.node, wait.trigger, Awaited::Timer(next));
    }
}
