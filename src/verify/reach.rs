//! Which flows the other tokens of a scope can get to while one token stays where it is. It errs towards too many.

use super::graph::Graph;
use super::survey::is_on_flow;
use crate::api::InclusiveJoin;
use crate::model::{FlowIx, NodeIx, Synchronization};
use crate::state::{State, Track, TrackKey};

/// Its tables are kept between searches. An entry counts only if it holds the number of the present search.
#[derive(Default)]
pub struct Reach {
    search: u64,
    marked_flows: Vec<u64>,
    passed_nodes: Vec<u64>,
    /// For each join, how many of its flows are marked.
    arrivals: Vec<(u64, usize)>,
    pending: Vec<NodeIx>,
}

impl Reach {
    /// Whether a further token can come to one of the `guarded` flows, which each hold one, or is there already.
    pub fn others_can_reach(&mut self, state: &State, graph: &Graph, staying: TrackKey, guarded: &[FlowIx]) -> bool {
        if guarded.is_empty() {
            return false;
        }
        self.begin(graph);
        let own = state.track(staying);
        let tracks = state.scope(own.scope).tracks.values();
        for other in tracks.filter(|&other| other != staying).map(|other| state.track(other)) {
            match other.via.filter(|_| is_on_flow(other)) {
                Some(flow) if is_on_flow(own) && own.via == Some(flow) => return true,
                Some(flow) if self.marked_flows[flow] == self.search && guarded.contains(&flow) => return true,
                Some(flow) => self.mark(graph, own, flow),
                None => self.pass(other.node),
            }
        }
        while let Some(node) = self.pending.pop() {
            for (next, flow) in graph.successors(node, true) {
                match flow {
                    Some(flow) if guarded.contains(&flow) => return true,
                    Some(flow) => self.mark(graph, own, flow),
                    None => self.pass(next),
                }
            }
        }
        false
    }

    fn begin(&mut self, graph: &Graph) {
        self.search += 1;
        self.pending.clear();
        if self.marked_flows.len() < graph.flows.len() {
            self.marked_flows.resize(graph.flows.len(), 0);
        }
        if self.passed_nodes.len() < graph.nodes.len() {
            self.passed_nodes.resize(graph.nodes.len(), 0);
            self.arrivals.resize(graph.nodes.len(), (0, 0));
        }
    }

    fn pass(&mut self, node: NodeIx) {
        if std::mem::replace(&mut self.passed_nodes[node], self.search) != self.search {
            self.pending.push(node);
        }
    }

    fn mark(&mut self, graph: &Graph, staying: &Track, flow: FlowIx) {
        if std::mem::replace(&mut self.marked_flows[flow], self.search) == self.search {
            return;
        }
        let target = graph.flows[flow].target;
        let node = &graph.nodes[target];
        let can_fire = match node.synchronization {
            Some(Synchronization::Parallel) => {
                let (search, before) = self.arrivals[target];
                let count = if search == self.search { before + 1 } else { 1 };
                self.arrivals[target] = (self.search, count);
                count == node.incoming.len()
            }
            // It waits for each flow that the staying token could reach.
            Some(Synchronization::Inclusive) if graph.inclusive_join == InclusiveJoin::Conservative => {
                let is_awaited = |flow: FlowIx| match staying.via {
                    Some(own) if staying.node == target && is_on_flow(staying) => own == flow,
                    _ => graph.before(flow).contains(staying.node),
                };
                let mut unmarked = node
                    .incoming
                    .iter()
                    .filter(|&&flow| self.marked_flows[flow] != self.search);
                !unmarked.any(|&flow| is_awaited(flow))
            }
            _ => true,
        };
        if can_fire {
            self.pass(target);
        }
    }
}
