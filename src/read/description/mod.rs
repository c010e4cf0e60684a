//! The plain description of a process: what the file says, in neutral terms, not yet checked or linked.

mod activity;
mod decision;
mod listener;
mod trigger;

pub use activity::*;
pub use decision::*;
pub use listener::*;
pub use trigger::*;

use super::Place;
use bpmn_wasm_sandbox::wire::Source;
use serde_json::Value;
use std::rc::Rc;

/// An index into a process's nodes.
pub type NodeIx = usize;
/// An index into a process's expressions.
pub type ExpressionIx = usize;

pub struct Process {
    pub place: Place,
    pub name: Option<String>,
    /// The nodes of all levels. A sub-process comes before its children.
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
    pub expressions: Vec<Expression>,
    pub key_rules: Vec<KeyRule>,
    pub compensates_on_terminate: bool,
    pub listeners: Vec<Listener>,
    pub messaging: Messaging,
    /// The variables that an instance begins with, unless its start sets them.
    pub initial: Vec<(Rc<str>, Value)>,
}

/// How messages find a process.
#[derive(Clone, Copy)]
pub struct Messaging {
    /// While an instance lives, the key of the message that started it starts no other.
    pub one_instance_per_key: bool,
    /// The process gets each message that it awaits, whichever other processes get it too.
    pub gets_own_copy: bool,
}

/// An event, activity or gateway.
pub struct Node {
    pub place: Place,
    pub name: Option<String>,
    pub tag: &'static str,
    /// The sub-process that holds it.
    pub parent: Option<NodeIx>,
    pub kind: Kind,
    pub triggers: Vec<Trigger>,
    /// It fires when all its triggers have come, and not at the first.
    pub parallel_multiple: bool,
    /// As a boundary event, or as the start of an event sub-process, it cancels what it guards.
    pub interrupting: bool,
    /// A receive task or event-based gateway that makes instances.
    pub instantiates: bool,
    /// The name by which a message flow finds the node, if one leads to it.
    pub address: Option<Rc<str>>,
    /// The messages that a simulation sends along the node's message flows, though the node itself throws none.
    pub sends: Vec<Trigger>,
    /// A message flow begins or ends at it, if only from or at a closed pool.
    pub has_message_flow: bool,
    pub iteration: Option<Box<Iteration>>,
    pub data: Data,
    pub listeners: Vec<Listener>,
    pub locality: Locality,
    /// How many tokens it needs, and how many it puts on each outgoing flow.
    pub start_quantity: u32,
    pub completion_quantity: u32,
    pub for_compensation: bool,
    pub default_flow: Option<String>,
    /// Outgoing flows by id, in the order of their priority. The list may be stale.
    pub flow_order: Vec<String>,
}

pub enum Kind {
    StartEvent,
    EndEvent,
    /// An intermediate catch event or a receive task.
    Catch,
    /// An intermediate throw event, or a send task with a message.
    Throw,
    BoundaryEvent {
        attached_to: String,
    },
    SubProcess,
    EventSubProcess,
    AdHoc(AdHoc),
    Call(Box<Call>),
    /// An activity that does nothing.
    Pass,
    UserTask(Box<Assignment>),
    Job(Box<Job>),
    Script {
        script: ExpressionIx,
        result: Option<Rc<str>>,
        /// The job that the node becomes if the script turns out to call a bean.
        otherwise: Option<Box<Job>>,
        /// If the script fails, that is a fault, and not an error that the model could catch.
        fails_as_fault: bool,
    },
    Decision(Box<Decision>),
    ExclusiveGateway,
    ParallelGateway,
    InclusiveGateway,
    ComplexGateway(Vec<Activation>),
    EventGateway {
        parallel: bool,
    },
}

/// One way for a complex join to fire.
pub struct Activation {
    pub place: Place,
    pub count: u32,
    pub required_flows: Vec<String>,
    pub condition: Option<ExpressionIx>,
    /// The condition is the standard's, which reads `activationCount`.
    pub reads_count: bool,
}

pub struct Flow {
    pub place: Place,
    pub name: Option<String>,
    pub source: String,
    pub target: String,
    pub listeners: Vec<Listener>,
    pub condition: Option<ExpressionIx>,
}

pub struct Expression {
    /// The element that it belongs to, and where its text begins.
    pub place: Place,
    /// The text as the author wrote it.
    pub text: Rc<str>,
    pub form: Form,
}

pub enum Form {
    Literal(Value),
    /// An expression that cannot be evaluated. Only a simulation runs a document that has one.
    Unusable,
    /// The value of the variable with this name.
    Variable(Rc<str>),
    List(Vec<Expression>),
    Map(Vec<(Expression, Expression)>),
    Code(Source),
}

impl Node {
    pub fn is_event(&self) -> bool {
        self.tag.ends_with("Event")
    }

    /// The expression of a conditional trigger, and the paths that its author says it reads.
    pub fn condition(&self, trigger: usize) -> Option<(ExpressionIx, Option<&[Vec<String>]>)> {
        match self.triggers.get(trigger)? {
            Trigger::Condition {
                condition, depends_on, ..
            } => Some((*condition, depends_on.as_deref())),
            _ => None,
        }
    }

    /// Whether the trigger is a condition that fires at each change.
    pub fn repeats_condition(&self, trigger: usize) -> bool {
        matches!(
            self.triggers.get(trigger),
            Some(Trigger::Condition { repeats: true, .. })
        )
    }

    pub fn is_catching(&self) -> bool {
        matches!(self.kind, Kind::Catch | Kind::StartEvent | Kind::BoundaryEvent { .. })
    }

    pub fn is_sub_process(&self) -> bool {
        matches!(self.kind, Kind::SubProcess | Kind::EventSubProcess | Kind::AdHoc(_))
    }

    pub fn selection(&self) -> Option<&Selection> {
        match &self.kind {
            Kind::AdHoc(ad_hoc) => ad_hoc.selection.as_deref(),
            _ => None,
        }
    }

    /// The work that it hands to the host.
    pub fn job(&self) -> Option<&Job> {
        match &self.kind {
            Kind::Job(job) => Some(job),
            _ => self.selection()?.job.as_ref(),
        }
    }

    /// The settings of a job that is open at the node. A script task can have one from an earlier release, which could
    /// not run its expression and so handed it to the host.
    pub fn open_job(&self) -> Option<&Job> {
        match &self.kind {
            Kind::Script { otherwise, .. } => otherwise.as_deref(),
            _ => self.job(),
        }
    }

    pub fn has(&self, is_meant: impl Fn(&Trigger) -> bool) -> bool {
        self.triggers.iter().any(is_meant)
    }

    pub fn is_about_compensation(&self) -> bool {
        self.has(|trigger| matches!(trigger, Trigger::Compensate { .. }))
    }

    pub fn multi_instance(&self) -> Option<&MultiInstance> {
        match self.iteration.as_deref()? {
            Iteration::Multi(multi) => Some(multi),
            Iteration::Loop(_) => None,
        }
    }

    pub fn is_activity(&self) -> bool {
        !self.is_event() && !self.tag.ends_with("Gateway")
    }
}
