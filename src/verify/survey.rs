//! Looks at one state for what ends its branch of the search: two tokens on a flow, or a pile beyond the bounds.

use super::graph::{Nodes, adds_tokens};
use super::plan::{Channel, Plan, REPEATS, Spot};
use super::world::World;
use crate::hub::Topic;
use crate::model::{FlowIx, Kind};
use crate::state::{InstanceKey, Owner, Phase, ScopeKey, State, Track, TrackKey};
use rustc_hash::FxHashMap;

/// Two tokens of one activation on one flow.
#[derive(Clone, Copy)]
pub struct Collision {
    pub process: usize,
    pub flow: FlowIx,
    pub tracks: [TrackKey; 2],
}

/// What has gone beyond its bound, and where.
#[derive(Clone, Copy, PartialEq)]
pub enum Excess {
    Recursion(Spot),
    Pile(Spot),
}

#[derive(Default)]
pub struct Survey {
    pub collision: Option<Collision>,
    pub excess: Option<Excess>,
}

pub fn is_on_flow(track: &Track) -> bool {
    matches!(track.phase, Phase::Arriving | Phase::Joining) && track.via.is_some()
}

/// Also adds the nodes that tokens have got into to `ran`, which has a set for each process.
pub fn survey(plan: &Plan, world: &World, ran: &mut [Nodes]) -> Survey {
    let state = &*world.state();
    let mut survey = Survey::default();
    let mut instances = FxHashMap::<usize, usize>::default();
    for (key, instance) in state.instances() {
        let process = plan.process_of(state, Owner::Scope(instance.root));
        for scope in state.scopes_of(key) {
            survey.look_at_scope(plan, world, process, scope, &mut ran[process]);
        }
        if instance.caller.is_some() {
            survey.excess = survey.excess.or(recursion(plan, state, key));
            continue;
        }
        let count = instances.entry(process).or_default();
        *count += 1;
        if *count > plan.pile_limit {
            let node = instance.version.body.starts().first();
            survey.excess = node.map(|&node| Excess::Pile(Spot { process, node }));
        }
    }
    survey
}

impl Survey {
    fn look_at_scope(&mut self, plan: &Plan, world: &World, process: usize, key: ScopeKey, ran: &mut Nodes) {
        let (state, graph) = (&*world.state(), &plan.graphs[process]);
        let scope = state.scope(key);
        let mut places = FxHashMap::default();
        for track_key in scope.tracks.values() {
            let track = state.track(track_key);
            let node = &graph.nodes[track.node];
            let flow = track.via.filter(|_| is_on_flow(track));
            if flow.is_none() || node.synchronization.is_none() {
                ran.insert(track.node);
            }
            if let Some(via) = track.via {
                ran.insert(graph.flows[via].source);
            }
            // Tokens that have entered a node by different flows are no pile.
            let may_pile = flow.is_some() || track.detached || matches!(node.kind, Kind::EventSubProcess);
            if !(may_pile || adds_tokens(node) || node.incoming.len() < 2) || track.ordinal.is_some() {
                continue;
            }
            let (first, count) = places.entry((track.node, flow)).or_insert((track_key, 0));
            *count += 1;
            if let Some(flow) = flow
                && *count > 1
                && !world.firings.may_share(graph, key, flow)
            {
                let tracks = [*first, track_key];
                self.collision.get_or_insert(Collision { process, flow, tracks });
            }
            if *count > plan.pile_limit {
                let node = track.node;
                self.excess = Some(Excess::Pile(Spot { process, node }));
            }
        }
        for (node, count) in world.firings.of(key) {
            if count > plan.pile_limit {
                self.excess = Some(Excess::Pile(Spot { process, node }));
            }
        }
    }
}

/// The call that has started the instance, if too many of its callers run the same process.
fn recursion(plan: &Plan, state: &State, key: InstanceKey) -> Option<Excess> {
    let instance = state.instance(key);
    let caller_of = |&track: &TrackKey| state.instance(state.track(track).instance).caller;
    let callers = std::iter::successors(instance.caller, caller_of);
    let same = callers.filter(|&caller| state.version_of(Owner::Track(caller)).id() == instance.version.id());
    if same.count() <= REPEATS {
        return None;
    }
    let caller = instance.caller?;
    Some(Excess::Recursion(Spot {
        process: plan.process_of(state, Owner::Track(caller)),
        node: state.track(caller).node,
    }))
}

/// A sender of messages of which the inbox has more than tell one state from another.
pub fn pile_of_messages(plan: &Plan, state: &State) -> Option<Excess> {
    if state.inbox().len() <= plan.pile_limit {
        return None;
    }
    let mut counts = FxHashMap::<_, usize>::default();
    for message in state.unreceived_messages() {
        let channel = Channel::Message(Topic::of(message));
        let sender = plan.senders.get(&channel).and_then(|senders| senders.first());
        let count = counts.entry(channel).or_default();
        *count += 1;
        if *count > plan.pile_limit && sender.is_some() {
            return sender.copied().map(Excess::Pile);
        }
    }
    None
}
