//! Finds a token whose steps may be explored alone, before those of all others.
//!
//! That is allowed if no other token can tell whether it has moved. Then every run can be reordered to begin with one of
//! its steps, or else cancels it, and comes to the same state. So deadlocks and ends are kept. Unsafe states are kept
//! because a token is not taken off a flow that another could reach while it stays there.
//!
//! Tokens are tried in the order of their nodes, so a fragment with one entry and one exit is finished before the next
//! branch is begun. Its ways then meet in one state, and the search grows with the sum of the branches.

use super::graph::{Graph, adds_tokens};
use super::plan::{Plan, throws};
use super::survey::is_on_flow;
use super::world::{Source, Step, World};
use crate::api::InclusiveJoin;
use crate::model::{FlowIx, Kind, Node, NodeIx, ProgramBody, Synchronization, Trigger};
use crate::ops::throwing::errors::catchable_codes;
use crate::order::sorted_by;
use crate::state::{Awaited, Owner, Phase, Role, ScopeKey, State, Track, TrackKey};

pub struct Reduction {
    /// One for each process of the plan.
    traits: Vec<Traits>,
    reach: super::reach::Reach,
    /// Tests switch this off to see that they notice.
    pub guards_flows: bool,
}

/// What others can notice of the tokens of one process.
struct Traits {
    /// For each node: entering it throws nothing, and arms nothing that the documents throw.
    begins_unnoticed: Vec<bool>,
    /// For each node: leaving it throws nothing, and records nothing for compensation.
    leaves_unnoticed: Vec<bool>,
    /// Some throw waits until no token is ready, so it matters when a wait ends.
    has_patient_throws: bool,
    /// Its inclusive joins fire with the same tokens in whichever order those move.
    has_orderly_joins: bool,
    /// A join asks the data again whenever any token moves.
    has_guessing_joins: bool,
}

impl Traits {
    fn of(plan: &Plan, process: usize) -> Self {
        let graph = &plan.graphs[process];
        let is_unknown = |condition: usize| matches!(graph.programs[condition].body, ProgramBody::Unusable);
        let guesses = |node: &Node| match &node.kind {
            Kind::ComplexGateway(all) => all.iter().any(|one| one.condition.is_some_and(is_unknown)),
            _ => false,
        };
        let is_irregular = |node: &Node| {
            node.synchronization == Some(Synchronization::Complex)
                || node.start_quantity.max(node.completion_quantity) > 1
                || adds_tokens(node)
        };
        let nodes = || graph.nodes.iter();
        Self {
            begins_unnoticed: (0..graph.nodes.len())
                .map(|node| begins_unnoticed(plan, process, node))
                .collect(),
            leaves_unnoticed: nodes().map(|node| leaves_unnoticed(graph, node)).collect(),
            has_patient_throws: graph.compensates || nodes().any(Node::throws_signal),
            has_orderly_joins: graph.inclusive_join == InclusiveJoin::Conservative && !nodes().any(is_irregular),
            has_guessing_joins: nodes().any(guesses),
        }
    }
}

fn begins_unnoticed(plan: &Plan, process: usize, index: NodeIx) -> bool {
    let graph = &plan.graphs[process];
    let node = &graph.nodes[index];
    let any_is_sent_to = |graph: &Graph, nodes: &[NodeIx]| nodes.iter().any(|&node| plan.is_sent_to(graph, node));
    let arms_or_starts = match node.kind {
        Kind::AdHoc(_) | Kind::EventGateway { parallel: true } => true,
        Kind::Catch => plan.is_sent_to(graph, index),
        Kind::StartEvent => node.parallel_multiple,
        Kind::EventGateway { .. } => graph.targets(index).any(|arm| plan.is_sent_to(graph, arm)),
        Kind::Call(_) => plan.callee(graph, node).is_some_and(|called| {
            let callee = &plan.graphs[called];
            any_is_sent_to(callee, &callee.body.handlers) || is_recursive(plan, process, called)
        }),
        _ => any_is_sent_to(graph, &node.body.handlers),
    };
    let throws = throws(node).any(|trigger| !matches!(trigger, Trigger::Link(_) | Trigger::Manual));
    !(arms_or_starts || throws || any_is_sent_to(graph, &node.boundaries))
}

fn is_recursive(plan: &Plan, caller: usize, called: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; plan.graphs.len()], vec![called]);
    while let Some(process) = pending.pop() {
        if !std::mem::replace(&mut seen[process], true) {
            pending.extend(plan.called_by(process));
        }
    }
    seen[caller]
}

fn leaves_unnoticed(graph: &Graph, node: &Node) -> bool {
    let is_recorded = graph.compensates && (node.compensation.is_some() || node.is_sub_process());
    let affects_iterations = node
        .multi_instance()
        .is_some_and(|multi| multi.completion.is_some() || !multi.behaviours.is_empty());
    let is_in_ad_hoc = node
        .parent
        .is_some_and(|parent| matches!(graph.nodes[parent].kind, Kind::AdHoc(_)));
    let sends = !node.sends.is_empty() && !node.is_activity();
    !(is_recorded || affects_iterations || is_in_ad_hoc || sends || matches!(node.kind, Kind::AdHoc(_)))
}

impl Reduction {
    pub fn new(plan: &Plan) -> Self {
        Self {
            traits: (0..plan.graphs.len())
                .map(|process| Traits::of(plan, process))
                .collect(),
            reach: Default::default(),
            guards_flows: true,
        }
    }

    /// All the steps of one token that may go first, if there is such a token.
    pub fn steps(&mut self, plan: &Plan, world: &World) -> Option<Vec<Step>> {
        let state = &*world.state();
        let instances = state.instances_by_age().into_iter().rev();
        let mut pending: Vec<_> = instances
            .filter(|&key| state.instance(key).caller.is_none())
            .map(|key| state.root_of(key))
            .collect();
        while let Some(owner) = pending.pop() {
            match owner {
                Owner::Scope(scope) => {
                    let order = &plan.graph_of(state, owner).order;
                    let tracks = state.scope(scope).tracks.values();
                    let movable = tracks.filter(|&track| state.track(track).phase != Phase::Joining);
                    let in_order = sorted_by(movable, |&track| order[state.track(track).node].into());
                    pending.extend(in_order.into_iter().rev().map(Owner::Track));
                }
                Owner::Track(key) => {
                    let track = state.track(key);
                    if let Some(inner) = track.inner {
                        pending.push(Owner::Scope(inner));
                    } else if let Some(child) = track.child {
                        pending.push(state.root_of(child));
                    } else if let Some(steps) = self.steps_of(plan, world, key) {
                        return Some(steps);
                    }
                }
            }
        }
        None
    }

    fn steps_of(&mut self, plan: &Plan, world: &World, key: TrackKey) -> Option<Vec<Step>> {
        let state = &*world.state();
        let track = state.track(key);
        let process = plan.process_of(state, Owner::Track(key));
        let (graph, traits) = (&plan.graphs[process], &self.traits[process]);
        if traits.has_guessing_joins || matches!(state.scope(track.scope).role, Role::Compensation(_)) {
            return None;
        }
        let is_waiting = matches!(track.phase, Phase::Waiting | Phase::Choosing | Phase::Paused);
        let is_done = matches!(track.phase, Phase::Completing | Phase::Leaving | Phase::Choosing);
        if !traits.leaves_unnoticed[track.node] || !(is_done || traits.begins_unnoticed[track.node]) {
            return None;
        }
        if is_waiting && traits.has_patient_throws {
            return None;
        }
        for wait in track.waits.values().map(|wait| state.wait(wait)) {
            let may_fail = matches!(wait.awaited, Awaited::Job { .. } | Awaited::User(_));
            if wait.awaited.is_incident()
                || world.source_of(plan, wait) != Source::Outside
                || (may_fail && may_throw_outwards(state, graph, key))
            {
                return None;
            }
        }
        if may_end(graph, track) && !self.may_end_unnoticed(plan, state, key) {
            return None;
        }
        let guarded = flows_at_stake(state, graph, traits, track)?;
        if self.guards_flows && self.reach.others_can_reach(state, graph, key, &guarded) {
            return None;
        }

        let mut steps = Vec::from_iter((!is_waiting).then(|| world.turn_of(plan, key)));
        for wait in track.waits.values() {
            world.add_endings(plan, wait, &mut steps);
        }
        Some(steps)
    }

    /// The last token to end completes its scope, and that disarms the events that guard the scope.
    fn may_end_unnoticed(&self, plan: &Plan, state: &State, key: TrackKey) -> bool {
        let track = state.track(key);
        let (scope, instance) = (state.scope(track.scope), state.instance(track.instance));
        let is_guarded = match scope.owner.or(instance.caller) {
            Some(owner) => {
                let traits = &self.traits[plan.process_of(state, Owner::Track(owner))];
                let wakes_caller = scope.owner.is_none() && traits.has_patient_throws;
                wakes_caller || !state.node_of(owner).boundaries.is_empty()
            }
            None => false,
        };
        let container = state.container_of(track.scope);
        let has_handlers = !instance.version.body_of(container).handlers.is_empty() && scope.is_body();
        let frees_key = scope.owner.is_none() && instance.key.is_some();
        !(is_guarded || has_handlers || frees_key) || has_other_at_plain_end(state, track.scope, key)
    }
}

fn may_end(graph: &Graph, track: &Track) -> bool {
    let node = &graph.nodes[track.node];
    track.ordinal.is_some() || (node.outgoing.is_empty() && node.link.is_none())
}

/// Of two tokens that are about to end, either can keep the scope open in place of the other.
fn has_other_at_plain_end(state: &State, scope: ScopeKey, own: TrackKey) -> bool {
    let is_at_plain_end = |track: TrackKey| {
        let node = state.node_of(track);
        matches!(node.kind, Kind::EndEvent) && node.triggers.is_empty() && node.sends.is_empty()
    };
    let mut others = state.scope(scope).tracks.values().filter(|&other| other != own);
    is_at_plain_end(own) && others.any(is_at_plain_end)
}

/// Whether the task can throw an error that an event further out than its own boundary catches.
fn may_throw_outwards(state: &State, graph: &Graph, key: TrackKey) -> bool {
    let is_caught_here = |code: Option<&str>| {
        let catches = |trigger: &Trigger| match trigger {
            Trigger::Error(caught) => caught.code.is_none_or(|own| Some(&*graph.programs[own].text) == code),
            _ => false,
        };
        let mut boundaries = state.node_of(key).boundaries.iter();
        state.track(key).ordinal.is_none() && boundaries.any(|&event| graph.nodes[event].has(catches))
    };
    !catchable_codes(state, key).into_iter().all(is_caught_here)
}

/// The flows from which the token's step may take a token: its own, and those of the joins that it may fire. `None` if
/// the time of the step can change which tokens a join takes.
fn flows_at_stake(state: &State, graph: &Graph, traits: &Traits, track: &Track) -> Option<Vec<FlowIx>> {
    let (scope, node) = (state.scope(track.scope), &graph.nodes[track.node]);
    let mut flows = Vec::from_iter(track.via.filter(|_| is_on_flow(track)));
    let queued_at = |join: NodeIx| {
        let tokens = scope.join(join).map(|join| join.tokens()).unwrap_or_default();
        tokens.into_iter().filter_map(|token| state.track(token).via)
    };
    let arrives = is_on_flow(track) && node.synchronization.is_some();
    if arrives && node.synchronization == Some(Synchronization::Parallel) {
        let marked = scope.join(track.node).map_or(0, |join| join.marked());
        // A token that only joins the queue stays on its flow.
        if marked + 1 < node.incoming.len() {
            return Some(Vec::new());
        }
    }
    if arrives {
        flows.extend(queued_at(track.node));
    }
    // Along a plain path, a token can still reach all that it could, so no join sees a difference.
    let is_plain = !arrives && node.outgoing.len() == 1 && node.boundaries.is_empty();
    if is_plain || graph.watching_joins.is_empty() {
        return Some(flows);
    }
    let can_reach = |join: NodeIx| {
        let mut incoming = graph.nodes[join].incoming.iter();
        join == track.node || incoming.any(|&flow| graph.before(flow).contains(track.node))
    };
    if !traits.has_orderly_joins {
        return (!graph.watching_joins.iter().any(|&join| can_reach(join))).then_some(flows);
    }
    for (join, _) in scope.joins() {
        if graph.nodes[join].watches_other_tokens() && can_reach(join) {
            flows.extend(queued_at(join));
        }
    }
    Some(flows)
}
