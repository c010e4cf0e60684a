//! The tokens that are queued at joins.

use super::{Owner, Phase, Roster, Scope, ScopeKey, State, Track, TrackKey, WaitKey};
use crate::model::{FlowIx, NodeIx};
use crate::order::sorted_by;
use rustc_hash::FxHashMap;
use std::cell::{Ref, RefCell};
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// A queued track, after its place in the order of arrival.
type Arrival = (u64, TrackKey);

/// The tokens at one join in one scope activation, queued by incoming flow.
#[derive(Clone, Default)]
pub struct Join {
    /// For each flow that holds a token, by order of arrival.
    queued: FxHashMap<FlowIx, Roster<u64, Arrival>>,
    last_arrival: u64,
    token_count: usize,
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

impl Joins {
    /// Takes one of the joins that have this track as their witness.
    fn take_witnessed_by(&mut self, track: TrackKey) -> Option<NodeIx> {
        if self.witnessed.is_empty() {
            return None;
        }
        let &(_, node) = self.witnessed.range((track, 0)..=(track, NodeIx::MAX)).next()?;
        self.witnessed.remove(&(track, node));
        Some(node)
    }

    fn wake(&mut self, witness: TrackKey) {
        while let Some(node) = self.take_witnessed_by(witness) {
            self.to_check.insert(node);
        }
    }
}

impl Join {
    fn with_room_for(flows: usize) -> Self {
        /// A wider join may get only a few of its tokens, and so grows as they come.
        const USUAL_FLOWS: usize = 28;
        let mut join = Self::default();
        join.queued.reserve(flows.min(USUAL_FLOWS));
        join
    }

    pub fn is_marked(&self, flow: FlowIx) -> bool {
        self.queued.contains_key(&flow)
    }

    /// How many incoming flows hold a token.
    pub fn marked(&self) -> usize {
        self.queued.len()
    }

    pub fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.owed.is_empty()
    }

    pub fn token_count(&self) -> usize {
        self.token_count
    }

    /// All queued tokens, in order of arrival.
    pub fn tokens(&self) -> Vec<TrackKey> {
        in_order(self.queued.values().flat_map(Roster::values))
    }

    /// The first token on each marked flow, in order of arrival.
    pub fn first_on_each_flow(&self) -> Vec<TrackKey> {
        in_order(self.queued.values().filter_map(Roster::first))
    }

    fn remove(&mut self, flow: FlowIx, arrival: u64) {
        if let Entry::Occupied(mut queue) = self.queued.entry(flow) {
            queue.get_mut().remove(&arrival);
            if queue.get().is_empty() {
                queue.remove();
            }
            self.token_count -= 1;
        }
    }
}

fn in_order(arrivals: impl Iterator<Item = Arrival>) -> Vec<TrackKey> {
    sorted_by(arrivals, |(place, _)| *place)
        .into_iter()
        .map(|(_, track)| track)
        .collect()
}

impl Scope {
    pub fn join(&self, node: NodeIx) -> Option<Ref<'_, Join>> {
        self.joins.as_ref()?.by_node.get(&node).map(RefCell::borrow)
    }

    pub fn joins(&self) -> impl Iterator<Item = (NodeIx, Ref<'_, Join>)> {
        let joins = self.joins.iter().flat_map(|joins| &joins.by_node);
        joins.map(|(&node, join)| (node, join.borrow()))
    }

    /// Whether any of its joins depends on where the other tokens are.
    #[inline(always)]
    pub fn has_watching_joins(&self) -> bool {
        let joins = self.joins.as_ref();
        joins.is_some_and(|joins| !joins.to_check.is_empty() || !joins.witnessed.is_empty())
    }

    /// The first join, from the node `from` on, that a move of another token may have let fire.
    pub fn next_join_to_check(&self, from: NodeIx) -> Option<NodeIx> {
        self.joins.as_ref()?.to_check.range(from..).next().copied()
    }
}

impl State {
    /// Opens the record of a join, unless the scope has it already.
    pub fn open_join(&mut self, scope: ScopeKey, node: NodeIx) {
        let gateway = &self.version_of(Owner::Scope(scope)).nodes[node];
        let (watches, flows) = (gateway.watches_other_tokens(), gateway.incoming.len());
        let joins = self.scope_mut(scope).joins.get_or_insert_default();
        joins
            .by_node
            .entry(node)
            .or_insert_with(|| Join::with_room_for(flows).into());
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
        } = &*self.tracks[key];
        let (Some(flow), Some(join)) = (via, self.join_mut(scope, node)) else {
            return;
        };
        join.last_arrival = arrival.max(join.last_arrival + 1);
        let arrival = join.last_arrival;
        join.token_count += 1;
        join.queued.entry(flow).or_default().insert(arrival, (arrival, key));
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
        } = &*self.tracks[key];
        self.instances[instance].passive_tracks -= 1;
        if let (Some(flow), Some(join)) = (via, self.join_mut(scope, node)) {
            join.remove(flow, arrival);
            if join.witness.is_some() {
                self.take_witness(scope, node);
            }
        }
    }

    /// The track moves or ends, so the joins that have it as their witness have to be checked.
    #[inline(always)]
    pub(super) fn note_move(&mut self, key: TrackKey) {
        if let Some(joins) = &mut self.scopes[self.tracks[key].scope].joins
            && !joins.witnessed.is_empty()
        {
            joins.wake(key);
        }
    }

    /// The joins that wait for a track which is being merged now wait for the survivor, which stands at the same node.
    pub fn hand_over_witness(&mut self, merged: TrackKey, survivor: TrackKey) {
        let &Track { scope, number, .. } = &*self.tracks[survivor];
        let Some(joins) = &mut self.scopes[scope].joins else {
            return;
        };
        while let Some(node) = joins.take_witnessed_by(merged) {
            if let Some(witness) = joins
                .by_node
                .get_mut(&node)
                .and_then(|join| join.get_mut().witness.as_mut())
            {
                witness.track = survivor;
                witness.number = number;
            }
            joins.witnessed.insert((survivor, node));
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
        let joins = self.scopes[scope].joins.as_mut()?;
        joins.witnessed.remove(&(witness.track, node));
        joins.to_check.insert(node);
        Some(witness)
    }

    pub fn set_witness(&mut self, scope: ScopeKey, node: NodeIx, witness: Witness) {
        if let Some(joins) = &mut self.scopes[scope].joins
            && let Some(join) = joins.by_node.get(&node)
        {
            joins.to_check.remove(&node);
            joins.witnessed.insert((witness.track, node));
            join.borrow_mut().witness = Some(witness);
        }
    }

    /// Removes the record of a join that holds and is owed nothing.
    pub fn close_join_if_idle(&mut self, scope: ScopeKey, node: NodeIx) {
        if self.join_mut(scope, node).is_some_and(|join| join.is_idle())
            && let Some(joins) = &mut self.scope_mut(scope).joins
        {
            joins.by_node.remove(&node);
            joins.to_check.remove(&node);
            if joins.by_node.is_empty() {
                self.scopes[scope].joins = None;
            }
        }
    }

    /// Removes the joins of a scope in which no token is queued any more.
    pub fn close_joins(&mut self, scope: ScopeKey) {
        if self.scopes[scope].joins.is_some() {
            self.scope_mut(scope).joins = None;
        }
    }

    pub(super) fn join_mut(&mut self, scope: ScopeKey, node: NodeIx) -> Option<&mut Join> {
        self.scopes[scope]
            .joins
            .as_mut()?
            .by_node
            .get_mut(&node)
            .map(RefCell::get_mut)
    }
}
