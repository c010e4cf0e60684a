//! The plain description of a process: what the file says, in neutral terms, not yet checked or linked.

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
    /// Of all levels; a sub-process comes before its children.
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
    pub expressions: Vec<Expression>,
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
    pub default_flow: Option<String>,
    /// Outgoing flows by id, in the order of their priority. The list may be stale.
    pub flow_order: Vec<String>,
}

pub enum Kind {
    StartEvent,
    EndEvent,
    /// An intermediate catch event or a receive task.
    Catch,
    /// An activity or event that does nothing.
    Pass,
    UserTask,
    Job(Box<Job>),
    Script {
        script: ExpressionIx,
        result: Option<Rc<str>>,
    },
    ExclusiveGateway,
    ParallelGateway,
    InclusiveGateway,
    ComplexGateway(Vec<Activation>),
}

pub struct Job {
    pub job_type: ExpressionIx,
    pub headers: Vec<(String, String)>,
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
    pub condition: Option<ExpressionIx>,
}

pub struct Expression {
    /// The element that it belongs to, and where its text begins.
    pub place: Place,
    /// As the author wrote it.
    pub text: Rc<str>,
    pub form: Form,
}

pub enum Form {
    Literal(Value),
    Code(Source),
}

/// What an event catches or throws.
pub enum Trigger {
    Message(MessageTrigger),
}

pub struct MessageTrigger {
    pub name: ExpressionIx,
    /// The subscription's own key.
    pub key: Option<ExpressionIx>,
}
