//! The troubles that the search has met, each cause once. They become findings when their runs have been replayed.

use super::graph::{Nodes, adds_tokens};
use super::plan::{Channel, Plan, Spot, in_order};
use super::search::{Edge, StateIx};
use super::world::{Effects, Source, World};
use crate::api::{Diagnostic, ErrorCode};
use crate::hub::Topic;
use crate::model::Kind;
use crate::state::{Awaited, Owner, State, Wait};

/// Each suspect costs a replay, so only so many errors, and so many warnings, are kept.
const MAX_SUSPECTS: usize = 12;

#[derive(Clone, PartialEq)]
pub enum Trouble {
    /// Two tokens are on a flow after this merge.
    Unsafe(Spot),
    /// A token waits for ever, at a join or for this event.
    Stuck(Spot),
    /// Tokens go round these nodes for ever.
    Loop(Vec<Spot>),
    /// Every run makes this call again within itself.
    Recursion(Spot),
    /// An instance of this process fails.
    Fault(usize, Diagnostic),
    /// What this node has sent is left over.
    Unreceived(Spot),
}

pub struct Suspect {
    pub trouble: Trouble,
    /// The state that shows it, or else the one before `last`.
    pub state: StateIx,
    pub last: Option<Edge>,
}

#[derive(Default)]
pub struct Suspects {
    pub all: Vec<Suspect>,
    /// The first state in which calls went too deep.
    recursion: Option<(StateIx, Spot)>,
}

impl Trouble {
    pub fn is_error(&self) -> bool {
        match self {
            Self::Fault(_, fault) => fault.code != ErrorCode::UncaughtError.as_str(),
            Self::Unreceived(_) => false,
            _ => true,
        }
    }

    fn has_cause_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loop(own), Self::Loop(others)) => own.iter().any(|spot| others.contains(spot)),
            (Self::Fault(_, own), Self::Fault(_, other)) => {
                (&own.element_id, own.line) == (&other.element_id, other.line)
            }
            _ => self == other,
        }
    }
}

impl Suspects {
    pub fn add(&mut self, state: StateIx, trouble: Trouble) {
        self.add_after(state, None, trouble);
    }

    fn add_after(&mut self, state: StateIx, last: Option<Edge>, trouble: Trouble) {
        let alike = self
            .all
            .iter()
            .filter(|known| known.trouble.is_error() == trouble.is_error());
        if alike.count() < MAX_SUSPECTS && !self.all.iter().any(|known| known.trouble.has_cause_of(&trouble)) {
            self.all.push(Suspect { trouble, state, last });
        }
    }

    /// Returns whether the step has met an error.
    pub fn add_effects(&mut self, plan: &Plan, edge: Edge, effects: Effects) -> bool {
        // A message that nothing here could receive is meant for somebody else, if a message flow says so.
        for topic in effects.unheard.into_iter().filter(|_| !plan.is_partial) {
            let senders = plan.senders.get(&Channel::Message(topic));
            if senders.is_some_and(|all| all.contains(&edge.spot)) && !plan.node(edge.spot).has_message_flow {
                self.add_after(edge.from, Some(edge), Trouble::Unreceived(edge.spot));
            }
        }
        let Some(fault) = effects.fault else { return false };
        let trouble = Trouble::Fault(edge.spot.process, fault);
        let is_error = trouble.is_error();
        self.add_after(edge.from, Some(edge), trouble);
        is_error
    }

    /// Notes the messages that lie in the inbox when all instances have ended.
    pub fn add_leftovers(&mut self, plan: &Plan, state: StateIx, world: &World) {
        for message in world.state().unreceived_messages() {
            let senders = plan.senders.get(&Channel::Message(Topic::of(message)));
            if let Some(&sender) = senders.and_then(|senders| senders.first()) {
                self.add(state, Trouble::Unreceived(sender));
            }
        }
    }

    pub fn note_recursion(&mut self, state: StateIx, call: Spot) {
        self.recursion.get_or_insert((state, call));
    }

    /// For a whole search that has reached no end and found no other reason for that.
    pub fn blame_recursion(&mut self) {
        if let Some((state, call)) = self.recursion {
            self.add(state, Trouble::Recursion(call));
        }
    }

    pub fn has_error(&self) -> bool {
        self.all.iter().any(|suspect| suspect.trouble.is_error())
    }

    /// Notes a state from which no end can be reached, and in which steps are only ever made at `movers`.
    pub fn add_dead_end(&mut self, plan: &Plan, state: StateIx, world: &World, movers: Vec<Spot>) {
        let mut movers = in_order(movers);
        let stuck = stuck_spots(plan, world, &movers);
        // Events that only add tokens beside a stuck one are not why it is stuck.
        let is_idle = movers.iter().all(|&spot| is_beside_main_path(plan, spot));
        if !is_idle {
            movers.retain(|&spot| !is_beside_main_path(plan, spot));
        }
        if stuck.is_empty() || !is_idle {
            return self.add(state, Trouble::Loop(movers));
        }
        for spot in stuck {
            self.add(state, Trouble::Stuck(spot));
        }
    }
}

/// Whether tokens get there only by a non-interrupting event.
fn is_beside_main_path(plan: &Plan, spot: Spot) -> bool {
    let graph = &plan.graphs[spot.process];
    let mut around = std::iter::successors(Some(spot.node), |&node| graph.nodes[node].parent);
    around.any(|index| {
        let node = &graph.nodes[index];
        match node.kind {
            Kind::EventSubProcess => node
                .body
                .start_events
                .iter()
                .any(|&start| !graph.nodes[start].interrupting),
            _ => adds_tokens(node) || !graph.main_path.contains(index),
        }
    })
}

/// Where tokens wait for ever, less those that only wait for one of the others.
fn stuck_spots(plan: &Plan, world: &World, movers: &[Spot]) -> Vec<Spot> {
    let state = &*world.state();
    let mut stuck = Vec::new();
    for wait in state.all_waits().into_iter().map(|wait| state.wait(wait)) {
        let spot = Spot {
            process: plan.process_of(state, wait.owner),
            node: wait.node,
        };
        let holds_token = match wait.owner {
            Owner::Scope(_) => matches!(wait.awaited, Awaited::Join),
            Owner::Track(_) => !matches!(plan.node(spot).kind, Kind::BoundaryEvent { .. }),
        };
        if holds_token && world.source_of(plan, wait) == Source::Inside && !movers.contains(&spot) {
            stuck.push((spot, wait));
        }
    }
    let ahead: Vec<_> = stuck
        .iter()
        .map(|&(spot, wait)| nodes_ahead(plan, state, spot, wait))
        .collect();
    let mut causes = Vec::new();
    for (index, &(spot, wait)) in stuck.iter().enumerate() {
        let needed = match wait.awaited {
            Awaited::Join => vec![spot],
            _ => plan.senders_to(&plan.graphs[spot.process], spot.node),
        };
        let is_behind = |other: usize| {
            let (at, other_wait) = stuck[other];
            let holds_up = |needed: &Spot| needed.process == at.process && ahead[other].contains(needed.node);
            other != index && !is_same_token(wait, other_wait) && needed.iter().any(holds_up)
        };
        let has_sibling_before = stuck[..index].iter().any(|(_, other)| is_same_token(wait, other));
        if !has_sibling_before && !(0..stuck.len()).any(is_behind) {
            causes.push(spot);
        }
    }
    // If they all wait for each other, the first on the way stands for the rest.
    let first = stuck.iter().map(|&(spot, _)| spot);
    let first = first.min_by_key(|spot| (spot.process, plan.graphs[spot.process].order[spot.node]));
    if causes.is_empty() {
        Vec::from_iter(first)
    } else {
        causes
    }
}

/// The arms of an event-based gateway are waits of one token.
fn is_same_token(one: &Wait, other: &Wait) -> bool {
    one.owner == other.owner && one.owner.track().is_some()
}

/// The nodes that the waiting token holds up: those after it and after the activities around it, with their insides.
fn nodes_ahead(plan: &Plan, state: &State, spot: Spot, wait: &Wait) -> Nodes {
    let graph = &plan.graphs[spot.process];
    let mut from = vec![spot.node];
    from.extend(
        state
            .ancestry(wait.owner)
            .flat_map(|track| graph.targets(state.track(track).node)),
    );
    let mut ahead = Nodes::after(graph, from);
    for (index, node) in graph.nodes.iter().enumerate() {
        if node.parent.is_some_and(|parent| ahead.contains(parent)) {
            ahead.insert(index);
        }
    }
    ahead
}
