//! Visits the positions in which an instance of a process can wait, whatever its data.

use super::fingerprint::fingerprint;
use super::plan::{Plan, Pool};
use super::world::{Step, World};
use crate::api::{OnDamaged, OnFault};
use crate::engine::Engine;
use crate::model::{Kind, Version};
use crate::ops::Runtime;
use crate::state::{Awaited, InstanceKey};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::rc::Rc;

/// The states that are yet to be visited may hold so many tracks in all.
const HELD_TRACKS: usize = 200_000;

/// Returns false if it has stopped before it had seen all. The version's data must be hidden.
///
/// A position with a wait at a new element is followed first, so even a search that is cut short sees most elements.
pub fn visit_all(
    like: &Runtime,
    version: &Rc<Version>,
    max_states: usize,
    visit: &mut dyn FnMut(&Runtime, InstanceKey),
) -> bool {
    let plan = plan_for(version);
    let mut runtime = like.scratch(like.state.empty_copy(), OnFault::Fail);
    super::lift_limits(&mut runtime);
    let mut pending = VecDeque::from([World::new(Engine::around(runtime, OnDamaged::default()))]);
    let (mut known, mut held_tracks) = (FxHashSet::default(), 0);
    let mut has_waited = vec![false; version.nodes.len()];
    while let Some(world) = pending.pop_front() {
        held_tracks -= world.state().sizes().1;
        let mut steps = steps_without_waiting(&plan, &world);
        if steps.is_empty() {
            if let Some((instance, _)) = world.state().instances().next() {
                visit(&world.engine.runtime(), instance);
            }
            steps = world.steps(&plan, &|_| true);
        }
        while let Some(step) = steps.pop() {
            let mut next = world.fork();
            let effects = next.take(&plan, &step);
            steps.extend(step.with_other_guesses(&effects));
            if !known.insert(fingerprint(&plan, &next)) {
                continue;
            }
            held_tracks += next.state().sizes().1;
            if known.len() > max_states || held_tracks > HELD_TRACKS {
                return false;
            }
            let is_moving = !steps_without_waiting(&plan, &next).is_empty();
            if is_moving || note_waits(&next, &mut has_waited) {
                pending.push_front(next);
            } else {
                pending.push_back(next);
            }
        }
    }
    true
}

fn plan_for(version: &Rc<Version>) -> Plan {
    let mut plan = Plan::of(vec![version.clone()]);
    plan.is_open = true;
    plan.is_partial = true;
    plan.pools.push(Pool::alone(version));
    plan
}

/// What a real instance does by itself: one token moves, a plain task passes, or the data chooses flows.
fn steps_without_waiting(plan: &Plan, world: &World) -> Vec<Step> {
    let state = &*world.state();
    if let Some(track) = state.rotation().flat_map(|key| state.ready_tracks(key)).next() {
        return vec![world.turn_of(plan, track)];
    }
    let passing = state.waits_where(|wait| {
        let node = &state.version_of(wait.owner).nodes[wait.node];
        matches!(wait.awaited, Awaited::Choice { .. }) || matches!(node.kind, Kind::Pass)
    });
    let mut steps = Vec::new();
    for wait in passing {
        if steps.is_empty() {
            world.add_endings(plan, wait, &mut steps);
        }
    }
    steps
}

/// Returns whether it waits at any element for the first time.
fn note_waits(world: &World, has_waited: &mut [bool]) -> bool {
    let (state, mut is_new) = (world.state(), false);
    for wait in state.waits() {
        is_new |= !std::mem::replace(&mut has_waited[state.wait(wait).node], true);
    }
    is_new
}
