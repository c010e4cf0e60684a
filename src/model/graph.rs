use super::{ExpressionIx, NodeIx, Place, Program};
use crate::api::DeployOptions;
use crate::read;
use rustc_hash::FxHashMap;
use std::{ops::Deref, rc::Rc};

/// An index into a process's sequence flows.
pub type FlowIx = usize;

pub struct Process {
    pub place: Place,
    pub name: Option<String>,
    pub options: DeployOptions,
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
    /// One for each expression of the description.
    pub programs: Vec<Program>,
    pub body: Body,
    pub node_ids: FxHashMap<Rc<str>, NodeIx>,
    pub flow_ids: FxHashMap<Rc<str>, FlowIx>,
}

/// A flow node as it was described, and its place in the graph.
pub struct Node {
    pub described: read::Node,
    pub incoming: Vec<FlowIx>,
    /// In the order in which their conditions are tried.
    pub outgoing: Vec<FlowIx>,
    pub default: Option<FlowIx>,
    pub synchronization: Option<Synchronization>,
    /// For each activation of a complex join, the incoming flows that it requires.
    pub required_flows: Vec<Vec<FlowIx>>,
}

impl Deref for Node {
    type Target = read::Node;

    fn deref(&self) -> &read::Node {
        &self.described
    }
}

impl Node {
    /// Whether it is a join whose firing depends on tokens that have not arrived.
    pub fn watches_other_tokens(&self) -> bool {
        matches!(self.synchronization, Some(Synchronization::Inclusive | Synchronization::Complex))
    }
}

/// How a node makes arriving tokens wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Synchronization {
    Parallel,
    Inclusive,
    Complex,
}

pub struct Flow {
    pub place: Place,
    pub name: Option<String>,
    pub source: NodeIx,
    pub target: NodeIx,
    pub condition: Option<ExpressionIx>,
}

/// How the inside of a process or sub-process begins.
#[derive(Default)]
pub struct Body {
    pub start_events: Vec<NodeIx>,
    /// Where tokens begin when there is no start event: at each node without an incoming flow.
    pub implicit_starts: Vec<NodeIx>,
}

impl Process {
    pub fn id(&self) -> &Rc<str> {
        &self.place.id
    }

    /// The nodes that a token at `node` can get to next, conditions aside, each with the flow that leads there.
    pub fn successors(&self, node: NodeIx) -> impl Iterator<Item = (NodeIx, Option<FlowIx>)> {
        self.nodes[node].outgoing.iter().map(|&flow| (self.flows[flow].target, Some(flow)))
    }
}
