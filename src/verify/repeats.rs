//! Counts the tokens that non-interrupting boundary events have added. The model asks for those, so they may meet on a
//! flow.

use super::graph::Graph;
use super::plan::Plan;
use crate::model::{FlowIx, NodeIx};
use crate::state::{Owner, Phase, ScopeKey, State, TrackKey};

/// How often each event has fired in an activation since no token was left on the paths from it.
#[derive(Clone, Default)]
pub struct Firings(Vec<Firing>);

#[derive(Clone)]
struct Firing {
    scope: ScopeKey,
    event: NodeIx,
    count: usize,
}

impl Firings {
    /// Notes that a token leaves the event.
    pub fn add(&mut self, scope: ScopeKey, event: NodeIx) {
        match self
            .0
            .iter_mut()
            .find(|known| (known.scope, known.event) == (scope, event))
        {
            Some(known) => known.count += 1,
            None => self.0.push(Firing { scope, event, count: 1 }),
        }
    }

    /// The events of the scope that have fired, each with its count.
    pub fn of(&self, scope: ScopeKey) -> impl Iterator<Item = (NodeIx, usize)> {
        let in_scope = self.0.iter().filter(move |firing| firing.scope == scope);
        in_scope.map(|firing| (firing.event, firing.count))
    }

    /// With the tokens that have yet to leave the event.
    pub fn count(&self, state: &State, scope: ScopeKey, event: NodeIx) -> usize {
        let is_new = |&key: &TrackKey| (state.track(key).node, state.track(key).phase) == (event, Phase::Preparing);
        let left = self
            .of(scope)
            .find(|&(node, _)| node == event)
            .map_or(0, |(_, count)| count);
        left + state.scope(scope).tracks.values().filter(is_new).count()
    }

    pub fn forget_past(&mut self, plan: &Plan, state: &State) {
        self.0.retain(|firing| {
            let Some(scope) = state.live_scope(firing.scope) else {
                return false;
            };
            let graph = plan.graph_of(state, Owner::Scope(firing.scope));
            let paths = graph.after(firing.event);
            let nodes = scope.tracks.values().map(|track| state.track(track).node);
            let mut on_paths = nodes.filter(|&node| paths.contains(node));
            // In a loop the activity lies on those paths itself, and one token there is its own.
            match (on_paths.next(), on_paths.next()) {
                (Some(node), None) => Some(node) != graph.nodes[firing.event].host,
                (first, _) => first.is_some(),
            }
        });
    }

    /// Whether the model asks for several tokens on the flow: by a quantity, or by the events that have fired.
    pub fn may_share(&self, graph: &Graph, scope: ScopeKey, flow: FlowIx) -> bool {
        let source = graph.flows[flow].source;
        let mut tokens = usize::from(graph.main_path.contains(source));
        for (event, count) in self.of(scope) {
            if graph.after(event).contains(source) {
                tokens += count;
            }
        }
        tokens > 1 || graph.by_quantity.contains(source)
    }
}
