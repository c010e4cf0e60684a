//! Which incoming flows of a join the other tokens of its scope can still reach. Conditions are ignored, and no way
//! leads through the join itself.

use crate::model::{FlowIx, NodeIx, Process};
use crate::state::{Phase, ScopeKey, State, Track, Witness};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

pub struct Search<'a> {
    state: &'a State,
    process: &'a Process,
    scope: ScopeKey,
    join: NodeIx,
    /// How many nodes and tokens it has looked at.
    pub effort: u32,
}

/// Where a token stands, as seen from the join.
enum Position {
    /// On one of its incoming flows, about to arrive.
    Before(FlowIx),
    /// At a node, or just through the join.
    At(NodeIx),
    Queued,
}

impl<'a> Search<'a> {
    pub fn new(state: &'a State, process: &'a Process, scope: ScopeKey, join: NodeIx) -> Self {
        Self {
            state,
            process,
            scope,
            join,
            effort: 0,
        }
    }

    fn position(&self, track: &Track) -> Position {
        match (track.node == self.join, track.phase, track.via) {
            (true, Phase::Arriving, Some(flow)) => Position::Before(flow),
            (true, Phase::Joining, _) => Position::Queued,
            _ => Position::At(track.node),
        }
    }

    /// Whether the witness is still on its way. It is kept up to date as it moves.
    pub fn confirms(&self, witness: &mut Witness) -> bool {
        match self.state.live_track(witness.track).map(|track| self.position(track)) {
            Some(Position::Before(flow)) => flow == witness.flow,
            Some(Position::At(node)) => {
                while witness.way.last().is_some_and(|&last| last != node) {
                    witness.way.pop();
                }
                !witness.way.is_empty()
            }
            _ => false,
        }
    }

    /// Finds a token that can reach a `wanted` flow and no flow that `excuses` it.
    ///
    /// Tokens are tried from the number `from` downwards: the youngest tends to arrive last, and going on from the
    /// last witness avoids passing the same queued tokens again and again.
    pub fn witness(
        &mut self,
        from: u64,
        wanted: &dyn Fn(FlowIx) -> bool,
        excuses: Option<&dyn Fn(FlowIx) -> bool>,
    ) -> Option<Witness> {
        let mut dead_ends = FxHashMap::default();
        let state = self.state;
        for track in state.scope(self.scope).tracks.values_back_from(&from) {
            self.effort += 1;
            let found = match self.position(state.track(track)) {
                Position::Before(flow) if wanted(flow) => Some((Vec::new(), flow)),
                Position::At(node) if !dead_ends.contains_key(&node) && !self.is_excused(node, excuses) => {
                    self.way(node, wanted, true, &mut dead_ends)
                }
                _ => None,
            };
            if let Some((way, flow)) = found {
                return Some(Witness {
                    track,
                    number: state.track(track).number,
                    way,
                    flow,
                    marked: 0,
                });
            }
        }
        None
    }

    /// Every incoming flow that some token can reach, unless it can reach one that `excuses` it.
    pub fn reachable(&mut self, excuses: Option<&dyn Fn(FlowIx) -> bool>) -> FxHashSet<FlowIx> {
        let (mut flows, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        let state = self.state;
        for track in state.scope(self.scope).tracks.values() {
            self.effort += 1;
            match self.position(state.track(track)) {
                Position::Before(flow) => drop(flows.insert(flow)),
                Position::At(node) if !seen.contains(&node) && !self.is_excused(node, excuses) => {
                    seen.insert(node);
                    pending.push(node);
                }
                _ => {}
            }
        }
        while let Some(node) = pending.pop() {
            self.effort += 1;
            for (next, flow) in self.process.successors(node, true) {
                if next == self.join {
                    flows.extend(flow);
                } else if seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        flows
    }

    /// Whether a token that leaves the join can come back to it.
    pub fn is_in_cycle(&mut self) -> bool {
        self.way(self.join, &|_| true, true, &mut FxHashMap::default())
            .is_some()
    }

    fn is_excused(&mut self, node: NodeIx, excuses: Option<&dyn Fn(FlowIx) -> bool>) -> bool {
        excuses.is_some_and(|excuses| self.way(node, excuses, false, &mut FxHashMap::default()).is_some())
    }

    /// A shortest way from `start` to a wanted flow, with `start` last. `came_from` holds the nodes seen: after a
    /// search that failed they are all dead ends, so searches for the same flows can share it.
    fn way(
        &mut self,
        start: NodeIx,
        wanted: &dyn Fn(FlowIx) -> bool,
        by_boundaries: bool,
        came_from: &mut FxHashMap<NodeIx, NodeIx>,
    ) -> Option<(Vec<NodeIx>, FlowIx)> {
        came_from.insert(start, start);
        let mut pending = VecDeque::from([start]);
        while let Some(node) = pending.pop_front() {
            self.effort += 1;
            for (next, flow) in self.process.successors(node, by_boundaries) {
                match flow {
                    Some(flow) if next == self.join && wanted(flow) => {
                        let back = |&node: &NodeIx| came_from.get(&node).copied().filter(|_| node != start);
                        return Some((std::iter::successors(Some(node), back).collect(), flow));
                    }
                    _ if next == self.join || came_from.contains_key(&next) => {}
                    _ => {
                        came_from.insert(next, node);
                        pending.push_back(next);
                    }
                }
            }
        }
        None
    }
}
