use super::{ExpressionIx, KeyRule, Kind, Listener, Messaging, NodeIx, Place, Policy, Program, Trigger};
use crate::api::{Error, InclusiveJoin, Variables};
use crate::read;
use rustc_hash::FxHashMap;
use std::{ops::Deref, rc::Rc};

/// An index into a process's sequence flows.
pub type FlowIx = usize;

/// A message reaches each recipient once. That is the id of a process that gets its own copy, and `None` stands for all
/// other processes together.
pub type Recipient = Option<Rc<str>>;

pub struct Process {
    pub place: Place,
    pub name: Option<String>,
    pub inclusive_join: InclusiveJoin,
    pub policy: &'static Policy,
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
    /// One for each expression of the description.
    pub programs: Vec<Program>,
    pub body: Body,
    pub key_rules: Vec<KeyRule>,
    pub messaging: Messaging,
    /// The variables that an instance begins with, unless its start sets them.
    pub initial: Variables,
    pub compensates_on_terminate: bool,
    /// Something can throw compensation, so completions are recorded.
    pub compensates: bool,
    pub listeners: Vec<Listener>,
    /// It has listeners, or one of its nodes or flows has.
    pub has_listeners: bool,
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
    pub boundaries: Vec<NodeIx>,
    /// The activity of a boundary event, or the event-based gateway of an arm.
    pub host: Option<NodeIx>,
    /// Where a link throw event or a compensation boundary event leads.
    pub link: Option<NodeIx>,
    /// What undoes an activity: its compensation boundary event, or its compensation event sub-process.
    pub compensation: Option<NodeIx>,
    /// The inside of a sub-process.
    pub body: Body,
}

impl Deref for Node {
    type Target = read::Node;

    fn deref(&self) -> &read::Node {
        &self.described
    }
}

impl Node {
    pub fn new(described: read::Node) -> Self {
        Self {
            described,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            default: None,
            synchronization: None,
            required_flows: Vec::new(),
            boundaries: Vec::new(),
            host: None,
            link: None,
            compensation: None,
            body: Body::default(),
        }
    }

    /// A receive task or event-based gateway makes instances only where no flow leads to it.
    pub fn is_instantiator(&self) -> bool {
        self.instantiates && self.incoming.is_empty() && self.parent.is_none()
    }

    pub fn throws_signal(&self) -> bool {
        matches!(self.kind, Kind::Throw | Kind::EndEvent) && self.has(|trigger| matches!(trigger, Trigger::Signal(_)))
    }

    /// Whether it is a join whose firing depends on tokens that have not arrived.
    pub fn watches_other_tokens(&self) -> bool {
        matches!(
            self.synchronization,
            Some(Synchronization::Inclusive | Synchronization::Complex)
        )
    }
}

/// How a node makes arriving tokens wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Synchronization {
    Parallel,
    Inclusive,
    Complex,
    /// An activity that needs several tokens, by whichever flows.
    Quantity,
}

pub struct Flow {
    pub place: Place,
    pub name: Option<String>,
    pub source: NodeIx,
    pub target: NodeIx,
    pub listeners: Vec<Listener>,
    pub condition: Option<ExpressionIx>,
}

/// How the inside of a process or sub-process begins.
#[derive(Default)]
pub struct Body {
    /// In a process, also the receive tasks and gateway arms that make instances.
    pub start_events: Vec<NodeIx>,
    /// Where tokens begin when there is no start event: at each node without an incoming flow.
    pub implicit_starts: Vec<NodeIx>,
    /// The start events of its event sub-processes.
    pub handlers: Vec<NodeIx>,
}

impl Body {
    pub fn starts(&self) -> &[NodeIx] {
        if self.start_events.is_empty() {
            &self.implicit_starts
        } else {
            &self.start_events
        }
    }
}

impl Process {
    pub fn id(&self) -> &Rc<str> {
        &self.place.id
    }

    pub fn recipient(&self) -> Recipient {
        self.messaging.gets_own_copy.then(|| self.id().clone())
    }

    /// Whether an instance that a message starts there keeps the message's key from starting another.
    pub fn holds_key_at(&self, start: NodeIx) -> bool {
        let gateway = self.nodes[start].host.map(|gateway| &self.nodes[gateway].kind);
        self.messaging.one_instance_per_key && !matches!(gateway, Some(Kind::EventGateway { parallel: false }))
    }

    /// The sub-processes around a node, innermost first.
    pub fn containers_of(&self, node: NodeIx) -> impl Iterator<Item = NodeIx> {
        std::iter::successors(self.nodes[node].parent, |&container| self.nodes[container].parent)
    }

    /// The inside of a sub-process, or else of the process.
    pub fn body_of(&self, container: Option<NodeIx>) -> &Body {
        container.map_or(&self.body, |node| &self.nodes[node].body)
    }

    /// Where an instance begins: at the named start, or the only one, or the only one without a trigger.
    pub fn choose_start(&self, named: Option<&str>) -> Result<Option<NodeIx>, Error> {
        let starts = &self.body.start_events;
        let id = |&node: &NodeIx| &*self.nodes[node].place.id;
        if let Some(named) = named {
            return match starts.iter().find(|node| id(node) == named) {
                Some(&node) => Ok(Some(node)),
                None => Err(Error::not_found("start event", named)),
            };
        }
        if starts.len() < 2 {
            return Ok(starts.first().copied());
        }
        let mut plain = starts.iter().filter(|&&node| self.nodes[node].triggers.is_empty());
        if let (Some(&only), None) = (plain.next(), plain.next()) {
            return Ok(Some(only));
        }
        let ids: Vec<_> = starts.iter().map(id).collect();
        Err(Error::argument(format!(
            "'{}' can start at {}: name one as startEvent",
            self.id(),
            ids.join(", ")
        )))
    }

    /// The element with this id, if `container` is an ad-hoc sub-process that can start it.
    pub fn selectable(&self, container: NodeIx, id: &str) -> Option<NodeIx> {
        let (container, element) = (&self.nodes[container], *self.node_ids.get(id)?);
        (matches!(container.kind, Kind::AdHoc(_)) && container.body.starts().contains(&element)).then_some(element)
    }

    pub fn selectable_ids(&self, container: NodeIx) -> Vec<String> {
        let elements = self.nodes[container].body.starts().iter();
        elements.map(|&node| self.nodes[node].place.id.to_string()).collect()
    }

    pub fn cancel_boundary(&self, transaction: &Node) -> Option<NodeIx> {
        transaction
            .boundaries
            .iter()
            .copied()
            .find(|&event| matches!(self.nodes[event].triggers[..], [Trigger::Cancel]))
    }

    pub fn targets(&self, node: NodeIx) -> impl Iterator<Item = NodeIx> {
        self.nodes[node].outgoing.iter().map(|&flow| self.flows[flow].target)
    }

    /// Whether a simulation that begins at `start` can get to `node`, or to a sub-process around it.
    pub fn leads_to(&self, start: NodeIx, mut node: NodeIx) -> bool {
        while let Some(parent) = self.nodes[node].parent {
            node = parent;
        }
        let mut pending = [&[start], &self.body.implicit_starts[..]].concat();
        let mut reached = vec![false; self.nodes.len()];
        while let Some(index) = pending.pop() {
            if !reached[index] {
                reached[index] = true;
                pending.extend(self.successors(index, true).map(|(next, _)| next));
            }
        }
        reached[node]
    }

    /// The nodes that a token at `node` can get to next, conditions aside, each with the flow that leads there.
    pub fn successors(&self, node: NodeIx, by_boundaries: bool) -> impl Iterator<Item = (NodeIx, Option<FlowIx>)> {
        let node = &self.nodes[node];
        let jumps = node
            .link
            .iter()
            .chain(if by_boundaries { &node.boundaries[..] } else { &[] });
        let flows = node.outgoing.iter().map(|&flow| (self.flows[flow].target, Some(flow)));
        flows.chain(jumps.map(|&next| (next, None)))
    }
}
