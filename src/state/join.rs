//! The tokens that are queued at joins.

use super::{Owner, Phase, Scope, ScopeKey, State, Track, TrackKey, WaitKey};
use crate::model::{FlowIx, NodeIx};
use crate::order::sorted_by;
use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};

/// The tokens at one join in one scope activation, queued by incoming flow.
#[derive(Clone, Default)]
pub struct Join {
    /// By flow, then by order of arrival.
    queued: BTreeMap<(FlowIx, u64), TrackKey>,
    last_arrival: u64,
    marked: usize,
    /// After a complex join has fired: the flows whose trailing token it has yet to consume.
    pub owed: BTreeSet<FlowIx>,
    /// The wait that lists the join, or its incident.
    pub wait: Option<WaitKey>,
    /// A cache, which is never saved.
    witness: Option<Witness>,
}

/// A token that the join was last found to wait for. While it keeps to its way, no new search is needed.
#[derive(Clone)]
pub struct Witness {
    pub track: TrackKey,
    pub number: u64,
    /// The nodes on its way to `flow`. The one that it is at comes last.
    pub way: Vec<NodeIx>,
    pub flow: FlowIx,
    /// How many flows were marked when it was found.
    pub marked: usize,
}

/// The joins of one scope that hold or are owed a token.
#[derive(Clone, Default)]
pub(super) struct Joins {
    by_node: BTreeMap<NodeIx, RefCell<Join>>,
    /// Those of them that depend on where the other tokens are, and have to be checked when any of those moves.
    to_check: BTreeSet<NodeIx>,
    /// Those that need no check until this track, their witness, moves.
    witnessed: BTreeSet<(TrackKey, NodeIx)>,
}

impl Join {
    pub fn is_marked(&self, flow: FlowIx) -> bool {
        self.queued.range((flow, 0)..=(flow, u64::MAX)).next().is_some()
    }

    /// How many incoming flows hold a token.
    pub fn marked(&self) -> usize {
        self.marked
    }

    pub fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.owed.is_empty()
    }

    pub fn token_count(&self) -> usize {
        self.queued.len()
    }

    /// All queued tokens, in order of arrival.
    pub fn tokens(&self) -> Vec<TrackKey> {
        in_order(
            self.queued
                .iter()
                .map(|(&(_, arrival), &track)| (arrival, track))
                .collect(),
        )
    }

    /// The first token on each marked flow, in order of arrival.
    pub fn first_on_each_flow(&self) -> Vec<TrackKey> {
        let mut first = Vec::with_capacity(self.marked);
        let mut from = 0;
        while let Some((&(flow, arrival), &track)) = self.queued.range((from, 0)..).next() {
            first.push((arrival, track));
            from = flow + 1;
        }
        in_order(first)
    }
}

fn in_order(tokens: Vec<(u64, TrackKey)>) -> Vec<TrackKey> {
    sorted_by(tokens, |(arrival, _)| *arrival)
        .into_iter()
        .map(|(_, track)| track)
        .collect()
}

impl Scope {
    pub fn join(&self, node: NodeIx) -> Option<Ref<'_, Join>> {
        self.joins.by_node.get(&node).map(RefCell::borrow)
    }

    pub fn joins(&self) -> impl Iterator<Item = (NodeIx, Ref<'_, Join>)> {
        self.joins.by_node.iter().map(|(&node, join)| (node, join.borrow()))
    }

    /// Whether any of its joins depends on where the other tokens are.
    pub fn has_watching_joins(&self) -> bool {
        !self.joins.to_check.is_empty() || !self.joins.witnessed.is_empty()
    }

    /// The first join, from the node `from` on, that a move of another token may have let fire.
    pub fn next_join_to_check(&self, from: NodeIx) -> Option<NodeIx> {
        self.joins.to_check.range(from..).next().copied()
    }
}

impl State {
    /// Opens the record of a join, unless the scope has it already.
    pub fn open_join(&mut self, scope: ScopeKey, node: NodeIx) {
        let watches = self.version_of(Owner::Scope(scope)).nodes[node].watches_other_tokens();
        let joins = &mut self.scope_mut(scope).joins;
        joins.by_node.entry(node).or_default();
        if watches {
            joins.to_check.insert(node);
        }
    }

    /// Queues a track at the open join where it is, on the flow that it came by. A loaded track may bring its place.
    pub fn queue_at_join(&mut self, key: TrackKey) {
        let &Track {
            instance,
            scope,
            node,
            via,
            phase,
            arrival,
            ..
        } = &self.tracks[key];
        let (Some(flow), Some(join)) = (via, self.join_mut(scope, node)) else {
            return;
        };
        join.last_arrival = arrival.max(join.last_arrival + 1);
        let arrival = join.last_arrival;
        join.marked += usize::from(!join.is_marked(flow));
        join.queued.insert((flow, arrival), key);
        self.instances[instance].passive_tracks += u32::from(phase != Phase::Joining);
        let track = self.track_mut(key);
        track.phase = Phase::Joining;
        track.arrival = arrival;
    }

    /// Lets a queued track go on, as the survivor of its join.
    pub fn admit(&mut self, key: TrackKey) {
        self.leave_queue(key);
        self.note_move(key);
        let track = self.track_mut(key);
        track.phase = Phase::Admitted;
        track.arrival = 0;
    }

    pub(super) fn leave_queue(&mut self, key: TrackKey) {
        let &Track {
            instance,
            scope,
            node,
            via,
            arrival,
            ..
        } = &self.tracks[key];
        self.instances[instance].passive_tracks -= 1;
        if let (Some(flow), Some(join)) = (via, self.join_mut(scope, node))
            && join.queued.remove(&(flow, arrival)).is_some()
        {
            join.marked -= usize::from(!join.is_marked(flow));
            self.take_witness(scope, node);
        }
    }

    /// The track moves or ends, so the joins that have it as their witness have to be checked.
    #[inline]
    pub(super) fn note_move(&mut self, key: TrackKey) {
        let joins = &mut self.scopes[self.tracks[key].scope].joins;
        while let Some(&(_, node)) = joins.witnessed.range((key, 0)..=(key, NodeIx::MAX)).next() {
            joins.witnessed.remove(&(key, node));
            joins.to_check.insert(node);
        }
    }

    pub fn set_owed(&mut self, scope: ScopeKey, node: NodeIx, owed: BTreeSet<FlowIx>) {
        self.mark(Owner::Scope(scope));
        if let Some(join) = self.join_mut(scope, node) {
            join.owed = owed;
        }
    }

    /// Returns whether the join was owed a token on this flow, which it now has had.
    pub fn settle_owed(&mut self, scope: ScopeKey, node: NodeIx, flow: FlowIx) -> bool {
        self.mark(Owner::Scope(scope));
        self.join_mut(scope, node).is_some_and(|join| join.owed.remove(&flow))
    }

    pub fn take_witness(&mut self, scope: ScopeKey, node: NodeIx) -> Option<Witness> {
        let witness = self.join_mut(scope, node)?.witness.take()?;
        let joins = &mut self.scopes[scope].joins;
        joins.witnessed.remove(&(witness.track, node));
        joins.to_check.insert(node);
        Some(witness)
    }

    pub fn set_witness(&mut self, scope: ScopeKey, node: NodeIx, witness: Witness) {
        let joins = &mut self.scopes[scope].joins;
        if let Some(join) = joins.by_node.get(&node) {
            joins.to_check.remove(&node);
            joins.witnessed.insert((witness.track, node));
            join.borrow_mut().witness = Some(witness);
        }
    }

    /// Removes the record of a join that holds and is owed nothing.
    pub fn close_join_if_idle(&mut self, scope: ScopeKey, node: NodeIx) {
        if self.join_mut(scope, node).is_some_and(|join| join.is_idle()) {
            let joins = &mut self.scope_mut(scope).joins;
            joins.by_node.remove(&node);
            joins.to_check.remove(&node);
        }
    }

    /// Removes the joins of a scope in which no token is queued any more.
    pub fn close_joins(&mut self, scope: ScopeKey) {
        if !self.scopes[scope].joins.by_node.is_empty() {
            self.scope_mut(scope).joins = Joins::default();
        }
    }

    pub(super) fn join_mut(&mut self, scope: ScopeKey, node: NodeIx) -> Option<&mut Join> {
        self.scopes[scope].joins.by_node.get_mut(&node).map(RefCell::get_mut)
    }
}
