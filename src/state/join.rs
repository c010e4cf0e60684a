use super::{TrackKey, WaitKey};
use crate::model::{FlowIx, NodeIx};
use crate::order::sorted_by;
use std::collections::{BTreeMap, BTreeSet};

/// The tokens at one join in one scope activation, queued per incoming flow.
#[derive(Default)]
pub struct Join {
    /// By flow, then by order of arrival.
    queued: BTreeMap<(FlowIx, u64), TrackKey>,
    arrivals: u64,
    marked: usize,
    /// After a complex join has fired: the flows whose trailing token it has yet to consume.
    pub owed: BTreeSet<FlowIx>,
    /// Lists the join among the waits, or is its incident.
    pub wait: Option<WaitKey>,
    /// A cache, never saved.
    pub witness: Option<Witness>,
}

/// A token that the join was last found to wait for. While it keeps to its way, no new search is needed.
pub struct Witness {
    pub track: TrackKey,
    pub number: u64,
    /// The nodes on its way to `flow`, with the one that it is at last.
    pub way: Vec<NodeIx>,
    pub flow: FlowIx,
    /// How many flows were marked then.
    pub marked: usize,
}

impl Join {
    pub fn queue(&mut self, flow: FlowIx, track: TrackKey) {
        self.marked += usize::from(!self.is_marked(flow));
        self.arrivals += 1;
        self.queued.insert((flow, self.arrivals), track);
    }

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

    /// Takes the first token from each marked flow, and gives them in order of arrival.
    pub fn take_one_from_each(&mut self) -> Vec<TrackKey> {
        let mut taken = Vec::with_capacity(self.marked);
        let mut from = 0;
        while let Some((&(flow, arrival), &track)) = self.queued.range((from, 0)..).next() {
            self.queued.remove(&(flow, arrival));
            self.marked -= usize::from(!self.is_marked(flow));
            taken.push((arrival, track));
            from = flow + 1;
        }
        self.witness = None;
        in_order(taken)
    }

    /// Takes every token.
    pub fn take_all(&mut self) -> Vec<TrackKey> {
        let taken = self.tokens();
        (self.queued, self.marked) = Default::default();
        taken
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
}

fn in_order(tokens: Vec<(u64, TrackKey)>) -> Vec<TrackKey> {
    sorted_by(tokens, |(arrival, _)| *arrival)
        .into_iter()
        .map(|(_, track)| track)
        .collect()
}
