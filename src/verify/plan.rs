//! The processes that are explored together: how they begin, and what they send each other.

use super::graph::Graph;
use crate::hub::Topic;
use crate::model::{Kind, Node, NodeIx, Process, Trigger, Version};
use crate::order::sorted_by;
use crate::state::{Owner, State};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How often the same thing may be under way at once, where the model sets no limit.
pub const REPEATS: usize = 2;

/// A node of one of the plan's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub process: usize,
    pub node: NodeIx,
}

/// What a throw and its catchers have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Channel {
    Message(Topic),
    Signal(Rc<str>),
}

/// A process of which one instance begins from outside.
pub struct Pool {
    pub process: usize,
    /// The start events that may begin it. `None` begins a process that has no start event.
    pub starts: Vec<Option<NodeIx>>,
    /// The other pools can start it too, so it need not begin by itself.
    pub is_optional: bool,
}

impl Pool {
    /// The plan's first process, which may begin at any of its start events.
    pub fn alone(process: &Process) -> Self {
        let mut starts: Vec<_> = process.body.start_events.iter().copied().map(Some).collect();
        if starts.is_empty() {
            starts.push(None);
        }
        Self {
            process: 0,
            starts,
            is_optional: false,
        }
    }
}

pub struct Plan {
    pub graphs: Vec<Graph>,
    pub pools: Vec<Pool>,
    /// The nodes that throw on each channel. What nothing throws comes from outside.
    pub senders: FxHashMap<Channel, Vec<Spot>>,
    /// The channels that something can wait for.
    pub awaited: FxHashSet<Channel>,
    /// How many equal messages, instances or tokens may pile up.
    pub pile_limit: usize,
    /// Some processes of the documents are left out, and may receive what nothing here does.
    pub is_partial: bool,
    /// Instances that are not explored may send anything at any time.
    pub is_open: bool,
    by_address: FxHashMap<*const Version, usize>,
}

/// The id of the process that a node calls, unless that depends on data.
pub fn called_id<'a>(process: &'a Process, node: &Node) -> Option<&'a Rc<str>> {
    match &node.kind {
        Kind::Call(call) => process.programs[call.process].literal(),
        _ => None,
    }
}

/// Everything that the node can throw.
pub fn throws(node: &Node) -> impl Iterator<Item = &Trigger> {
    let own = if node.is_catching() { &[] } else { &node.triggers[..] };
    let behaviours = node.multi_instance().map_or(&[][..], |multi| &multi.behaviours);
    let by_iterations = behaviours.iter().flat_map(|behaviour| &behaviour.triggers);
    own.iter().chain(&node.sends).chain(by_iterations)
}

fn thrown_on(process: &Process, trigger: &Trigger) -> Option<Channel> {
    match trigger {
        Trigger::Message(message) => Some(Channel::Message(match &message.receiver {
            Some(address) => Topic::Address(address.clone()),
            None => Topic::Name(process.programs[message.name].text.clone()),
        })),
        Trigger::Signal(signal) => Some(Channel::Signal(process.programs[signal.name].text.clone())),
        _ => None,
    }
}

/// The channels on which one trigger of a catching node can come.
pub fn caught_on(process: &Process, node: &Node, trigger: &Trigger) -> Vec<Channel> {
    match trigger {
        Trigger::Message(message) => Topic::all(&process.programs[message.name].text, node.address.as_ref())
            .map(Channel::Message)
            .collect(),
        Trigger::Signal(signal) => vec![Channel::Signal(process.programs[signal.name].text.clone())],
        _ => Vec::new(),
    }
}

/// The channels on which any trigger of the node can come. In a sketch, a message flow fires any start event.
pub fn channels_to(process: &Process, node: &Node) -> Vec<Channel> {
    let mut channels = Vec::new();
    if node.is_catching() {
        for trigger in &node.triggers {
            channels.extend(caught_on(process, node, trigger));
        }
    }
    if let (Kind::StartEvent, None, Some(address)) = (&node.kind, node.parent, &node.address) {
        channels.push(Channel::Message(Topic::Address(address.clone())));
    }
    channels
}

impl Plan {
    /// A plan in which nothing begins by itself.
    pub fn of(versions: Vec<Rc<Version>>) -> Self {
        let (mut senders, mut awaited) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        let mut by_address = FxHashMap::default();
        for (process, version) in versions.iter().enumerate() {
            by_address.insert(Rc::as_ptr(version), process);
            for (index, node) in version.nodes.iter().enumerate() {
                for channel in throws(node).filter_map(|trigger| thrown_on(version, trigger)) {
                    senders.entry(channel).or_default().push(Spot { process, node: index });
                }
                awaited.extend(channels_to(version, node));
            }
        }
        let mut most_at_once = senders.values().map(Vec::len).max().unwrap_or(0);
        for node in versions.iter().flat_map(|version| &version.nodes) {
            most_at_once = most_at_once.max(node.start_quantity.max(node.completion_quantity) as usize);
        }
        Self {
            graphs: versions.into_iter().map(Graph::of).collect(),
            pools: Vec::new(),
            senders,
            awaited,
            pile_limit: most_at_once.saturating_add(REPEATS),
            is_partial: false,
            is_open: false,
            by_address,
        }
    }

    /// Finds the pools. A process that is called, or that waits for another to start it, is none. Of processes that
    /// only start each other, the first is one.
    pub fn find_pools(&mut self) {
        let mut is_called = vec![false; self.graphs.len()];
        for process in 0..self.graphs.len() {
            for called in self.called_by(process) {
                is_called[called] = true;
            }
        }
        let mut is_started = vec![false; self.graphs.len()];
        for is_last_resort in [false, true] {
            for process in 0..self.graphs.len() {
                let graph = &self.graphs[process];
                let mut starts: Vec<_> = graph.body.start_events.iter().copied().map(Some).collect();
                let count = starts.len();
                if is_last_resort && is_started[process] || !is_last_resort && is_called[process] {
                    continue;
                } else if count == 0 {
                    starts.push(None);
                } else if !is_last_resort {
                    starts.retain(|start| !start.is_some_and(|node| self.is_sent_to(graph, node)));
                }
                if starts.is_empty() {
                    continue;
                }
                let is_optional = starts.len() < count && self.pools.iter().any(|pool| !pool.is_optional);
                self.pools.push(Pool {
                    process,
                    starts,
                    is_optional,
                });
                self.mark_started_from(process, &mut is_started);
            }
        }
    }

    fn mark_started_from(&self, first: usize, is_started: &mut [bool]) {
        let mut pending = vec![first];
        while let Some(process) = pending.pop() {
            if std::mem::replace(&mut is_started[process], true) {
                continue;
            }
            pending.extend(self.called_by(process));
            for (other, graph) in self.graphs.iter().enumerate() {
                let starts = graph.body.start_events.iter();
                let mut senders = starts.flat_map(|&start| self.senders_to(graph, start));
                if senders.any(|sender| sender.process == process) {
                    pending.push(other);
                }
            }
        }
    }

    pub fn callee(&self, process: &Process, node: &Node) -> Option<usize> {
        let id = called_id(process, node).filter(|_| !self.is_open)?;
        self.graphs.iter().position(|graph| graph.id() == id)
    }

    pub fn called_by(&self, process: usize) -> Vec<usize> {
        let graph = &self.graphs[process];
        graph.nodes.iter().filter_map(|node| self.callee(graph, node)).collect()
    }

    /// The nodes whose throws this one can catch.
    pub fn senders_to(&self, process: &Process, node: NodeIx) -> Vec<Spot> {
        let channels = channels_to(process, &process.nodes[node]);
        let senders = channels.iter().filter_map(|channel| self.senders.get(channel));
        in_order(senders.flatten().copied().collect())
    }

    pub fn is_sent_to(&self, process: &Process, node: NodeIx) -> bool {
        self.is_sent(&channels_to(process, &process.nodes[node]))
    }

    pub fn is_sent(&self, channels: &[Channel]) -> bool {
        channels.iter().any(|channel| self.senders.contains_key(channel))
    }

    pub fn process_of(&self, state: &State, owner: Owner) -> usize {
        self.by_address[&Rc::as_ptr(state.version_of(owner))]
    }

    pub fn graph_of(&self, state: &State, owner: Owner) -> &Graph {
        &self.graphs[self.process_of(state, owner)]
    }

    pub fn node(&self, spot: Spot) -> &Node {
        &self.graphs[spot.process].nodes[spot.node]
    }
}

/// The spots in the order of the documents, each once.
pub fn in_order(spots: Vec<Spot>) -> Vec<Spot> {
    let mut spots = sorted_by(spots, |spot| (spot.process as u64) << 32 | spot.node as u64);
    spots.dedup();
    spots
}
