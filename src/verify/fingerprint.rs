//! A hash that is the same for states with the same future. Ids, numbers, variables and the order of turns stay out.

use super::plan::{Plan, REPEATS};
use super::survey::is_on_flow;
use super::world::World;
use crate::hub::{Rank, Topic};
use crate::model::{Iteration, Node, Process, ProgramBody};
use crate::state::{Awaited, Completion, InstanceKey, Log, Owner, Role, ScopeKey, State, TrackKey, WaitKey};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A loop whose condition is unknown is counted only if its maximum is no higher than this.
pub const COUNTED_ROUNDS: u32 = 3;

pub fn fingerprint(plan: &Plan, world: &World) -> u64 {
    let state = &*world.state();
    let hasher = Hasher { plan, world, state };
    let mut instances = 0_u64;
    for (key, instance) in state.instances() {
        if instance.caller.is_none() {
            instances = instances.wrapping_add(hasher.instance(key));
        }
    }
    let mut hash = mix(&[world.begun as u64, instances]);
    // Only so many equal messages count, so that a loop which sends them comes back to a known state.
    let mut counts = FxHashMap::<u64, usize>::default();
    for message in state.inbox().values() {
        let copy_for = message.copy.as_ref().map(|copy| &copy.process_id);
        let kind = FxBuildHasher.hash_one((Topic::of(message), &message.key, copy_for));
        let count = counts.entry(kind).or_default();
        *count += 1;
        if *count <= plan.pile_limit {
            hash = mix(&[hash, kind]);
        }
    }
    hash
}

/// Every bit of each part changes about half the bits of the result, so a sum of results can stand for a set.
fn mix(parts: &[u64]) -> u64 {
    let mut hash = 0_u64;
    for part in parts {
        hash = (hash ^ part).wrapping_add(0x9E37_79B9_7F4A_7C15);
        hash = (hash ^ (hash >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        hash = (hash ^ (hash >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        hash ^= hash >> 31;
    }
    hash
}

struct Hasher<'a> {
    plan: &'a Plan,
    world: &'a World,
    state: &'a State,
}

impl Hasher<'_> {
    fn instance(&self, key: InstanceKey) -> u64 {
        let instance = self.state.instance(key);
        let process = self.plan.process_of(self.state, Owner::Scope(instance.root));
        let correlation = FxBuildHasher.hash_one((&instance.key, instance.holds_key));
        mix(&[process as u64, correlation, self.scope(instance.root)])
    }

    fn scope(&self, key: ScopeKey) -> u64 {
        let scope = self.state.scope(key);
        let mut members = self.waits(Owner::Scope(key));
        for track in scope.tracks.values() {
            members = members.wrapping_add(self.track(track));
        }
        for (_, join) in scope.joins() {
            for &flow in &join.owed {
                members = members.wrapping_add(mix(&[1, flow as u64]));
            }
        }
        for (event, count) in self.world.firings.of(key) {
            members = members.wrapping_add(mix(&[2, event as u64, count as u64]));
        }
        let role = match &scope.role {
            Role::Body => 0,
            Role::AdHoc { started } => mix(&[1, *started as u64]),
            Role::Iterations(all) => {
                let process = self.state.version_of(Owner::Scope(key));
                match self.state.container_of(key) {
                    Some(node) if is_uncounted_loop(process, &process.nodes[node]) => 2,
                    _ => mix(&[3, all.total.into(), all.started.into(), all.completed.into()]),
                }
            }
            Role::Selecting(selecting) => mix(&[5, selecting.is_done.into()]),
            Role::Compensation(due) => mix(&[4, completions(due, usize::MAX)]),
        };
        mix(&[members, role, completions(&scope.completed, REPEATS)])
    }

    fn track(&self, key: TrackKey) -> u64 {
        let track = self.state.track(key);
        // The flow that it came by matters only until it has entered.
        let via = track.via.filter(|_| is_on_flow(track));
        let place = (track.node as u64) << 32 | via.map_or(0, |flow| flow as u64 + 1);
        let mut hash = mix(&[place, track.phase as u64 * 2 + u64::from(track.detached)]);
        if !track.waits.is_empty() {
            hash = mix(&[hash, self.waits(Owner::Track(key))]);
        }
        if let Some(inner) = track.inner {
            hash = mix(&[hash, self.scope(inner)]);
        }
        if let Some(child) = track.child {
            hash = mix(&[hash, self.instance(child)]);
        }
        if let Some(compensable) = &track.compensable {
            hash = mix(&[hash, completions(&compensable.completed, REPEATS)]);
        }
        hash
    }

    fn waits(&self, owner: Owner) -> u64 {
        let mut sum = 0_u64;
        for key in self.state.waits_of(owner).values() {
            let wait = self.state.wait(key);
            let detail = match &wait.awaited {
                Awaited::Message(subscription) => mix(&[FxBuildHasher.hash_one(&subscription.key), self.rank(key)]),
                Awaited::Signal(_) => self.rank(key),
                Awaited::Incident { .. } => 1,
                // A cycle with an end fires fewer times the later it is.
                Awaited::Timer(timer) if timer.cycle.as_deref().is_some_and(has_few_repeats) => timer.due as u64,
                _ => 0,
            };
            sum = sum.wrapping_add(mix(&[(wait.node as u64) << 16 | wait.trigger as u64, detail]));
        }
        sum
    }

    /// How many waits for the same throw are served before this one.
    fn rank(&self, key: WaitKey) -> u64 {
        let (state, wait) = (self.state, self.state.wait(key));
        if !self.plan.is_sent_to(state.version_of(wait.owner), wait.node) {
            return 0;
        }
        let mut before = 0;
        for other in state
            .waits()
            .filter(|&other| other != key)
            .map(|other| state.wait(other))
        {
            let is_rival = match (&wait.awaited, &other.awaited) {
                (Awaited::Message(own), Awaited::Message(rival)) => own.name == rival.name,
                (Awaited::Signal(own), Awaited::Signal(rival)) => own == rival,
                _ => false,
            };
            before += u64::from(is_rival && Rank::of(state, other) < Rank::of(state, wait));
        }
        before
    }
}

/// `R1/…` to `R9/…`. A longer cycle is taken to have no end.
fn has_few_repeats(cycle: &str) -> bool {
    matches!(cycle.as_bytes(), [b'R', b'0'..=b'9', b'/', ..])
}

/// Whether each round of the node's loop is taken to be like the one before.
pub fn is_uncounted_loop(process: &Process, node: &Node) -> bool {
    let Some(Iteration::Loop(standard)) = node.iteration.as_deref() else {
        return false;
    };
    let is_unknown = |condition: usize| !matches!(process.programs[condition].body, ProgramBody::Constant(_));
    match standard.maximum {
        Some(maximum) => maximum > COUNTED_ROUNDS && standard.condition.is_some_and(is_unknown),
        None => true,
    }
}

/// Only the first `counted` completions of each activity count, so that a loop around it comes to an end.
fn completions(log: &Log<Completion>, counted: usize) -> u64 {
    let (mut hash, mut times) = (0, FxHashMap::<_, usize>::default());
    for completion in log.iter() {
        let times = times.entry(completion.node).or_default();
        *times += 1;
        if *times <= counted {
            hash = mix(&[hash, completion.node as u64, completion.span.min(counted) as u64]);
        }
    }
    hash
}
