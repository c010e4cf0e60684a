//! What can be said of one process from its flows alone.

use crate::model::{FlowIx, Kind, Node, NodeIx, Process, Synchronization, Version};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

/// A set of a process's nodes.
#[derive(Clone)]
pub struct Nodes(Vec<u64>);

impl Nodes {
    pub fn none(process: &Process) -> Self {
        Self(vec![0; process.nodes.len().div_ceil(64)])
    }

    pub fn contains(&self, node: NodeIx) -> bool {
        self.0[node / 64] >> (node % 64) & 1 == 1
    }

    /// Returns whether the node is new.
    pub fn insert(&mut self, node: NodeIx) -> bool {
        let is_new = !self.contains(node);
        self.0[node / 64] |= 1 << (node % 64);
        is_new
    }

    /// The nodes `from`, and all that `next` leads to from there.
    fn closure(process: &Process, mut from: Vec<NodeIx>, next: &dyn Fn(NodeIx, &mut Vec<NodeIx>)) -> Self {
        let mut reached = Self::none(process);
        while let Some(node) = from.pop() {
            if reached.insert(node) {
                next(node, &mut from);
            }
        }
        reached
    }

    /// The nodes that a token at one of `from` can get to, those included.
    pub fn after(process: &Process, from: Vec<NodeIx>) -> Self {
        Self::closure(process, from, &|node, pending| {
            pending.extend(process.successors(node, true).map(|(next, _)| next));
        })
    }
}

pub struct Graph {
    pub version: Rc<Version>,
    /// Each node's place in an order in which flows lead forwards, but for those that close a loop, and in which the
    /// nodes of one branch stand together.
    pub order: Vec<u32>,
    /// The nodes that tokens get to without a non-interrupting boundary event.
    pub main_path: Nodes,
    /// The nodes from which a quantity asks for several tokens on each outgoing flow.
    pub by_quantity: Nodes,
    /// The joins whose firing depends on tokens that have not arrived.
    pub watching_joins: Vec<NodeIx>,
    predecessors: Vec<Vec<NodeIx>>,
    after: RefCell<FxHashMap<NodeIx, Rc<Nodes>>>,
    before: RefCell<FxHashMap<FlowIx, Rc<Nodes>>>,
}

impl Deref for Graph {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.version
    }
}

/// Whether the node is a boundary event that adds a token each time that it fires.
pub fn adds_tokens(node: &Node) -> bool {
    matches!(node.kind, Kind::BoundaryEvent { .. }) && !node.interrupting
}

pub fn nodes_where(process: &Process, is_meant: &dyn Fn(&Node) -> bool) -> Vec<NodeIx> {
    (0..process.nodes.len())
        .filter(|&node| is_meant(&process.nodes[node]))
        .collect()
}

impl Graph {
    pub fn of(version: Rc<Version>) -> Self {
        let process = &*version.process;
        let mut predecessors = vec![Vec::new(); process.nodes.len()];
        for node in 0..process.nodes.len() {
            for (next, _) in process.successors(node, true) {
                predecessors[next].push(node);
            }
        }
        let mut entries = process.body.starts().to_vec();
        for node in &process.nodes {
            entries.extend(node.body.starts());
        }
        let main_path = Nodes::closure(process, entries.clone(), &|node, pending| {
            let successors = process.successors(node, true).map(|(next, _)| next);
            pending.extend(successors.filter(|&next| !adds_tokens(&process.nodes[next])));
        });
        Self {
            order: order(process, entries),
            main_path,
            by_quantity: by_quantity(process),
            watching_joins: nodes_where(process, &Node::watches_other_tokens),
            predecessors,
            after: RefCell::default(),
            before: RefCell::default(),
            version,
        }
    }

    /// The nodes that a token at this one can get to, with itself.
    pub fn after(&self, node: NodeIx) -> Rc<Nodes> {
        let mut known = self.after.borrow_mut();
        let find = || Rc::new(Nodes::after(self, vec![node]));
        known.entry(node).or_insert_with(find).clone()
    }

    /// The nodes from which a token can get to the flow without passing its target on the way.
    pub fn before(&self, flow: FlowIx) -> Rc<Nodes> {
        let (source, target) = (self.flows[flow].source, self.flows[flow].target);
        let back = |node: NodeIx, pending: &mut Vec<NodeIx>| {
            if node != target {
                pending.extend(&self.predecessors[node]);
            }
        };
        let mut known = self.before.borrow_mut();
        let find = || Rc::new(Nodes::closure(self, vec![source], &back));
        known.entry(flow).or_insert_with(find).clone()
    }

    /// The nearest node before the flow at which several flows meet, or else the first of its path.
    pub fn merge_before(&self, flow: FlowIx) -> NodeIx {
        let mut node = self.flows[flow].source;
        for _ in 0..self.nodes.len() {
            let [only] = self.predecessors[node][..] else { break };
            node = only;
        }
        node
    }
}

/// The reverse of the order in which a depth-first search leaves the nodes.
fn order(process: &Process, entries: Vec<NodeIx>) -> Vec<u32> {
    let (mut order, mut seen) = (vec![0; process.nodes.len()], Nodes::none(process));
    let mut place = process.nodes.len() as u32;
    let mut pending: Vec<_> = entries.into_iter().map(|node| (node, false)).collect();
    while let Some((node, is_left)) = pending.pop() {
        if is_left {
            order[node] = place;
            place -= 1;
        } else if seen.insert(node) {
            pending.push((node, true));
            pending.extend(process.successors(node, true).map(|(next, _)| (next, false)));
        }
    }
    order
}

/// Tokens travel together from an activity that makes several, and along the last path to one that needs several.
fn by_quantity(process: &Process) -> Nodes {
    let needs_several = |node: NodeIx| process.nodes[node].synchronization == Some(Synchronization::Quantity);
    let makers = nodes_where(process, &|node| node.completion_quantity > 1);
    let mut nodes = Nodes::after(process, makers);
    let sources = |node: NodeIx| {
        process.nodes[node]
            .incoming
            .iter()
            .map(|&flow| process.flows[flow].source)
    };
    let mut pending: Vec<_> = (0..process.nodes.len()).filter(|&node| needs_several(node)).collect();
    let mut seen = Nodes::none(process);
    while let Some(node) = pending.pop() {
        for source in sources(node) {
            if process.nodes[source].outgoing.len() == 1 && seen.insert(source) {
                nodes.insert(source);
                pending.push(source);
            }
        }
    }
    nodes
}
