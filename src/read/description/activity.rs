use super::{ExpressionIx, Trigger};
use std::rc::Rc;

pub struct Job {
    pub job_type: ExpressionIx,
    pub headers: Vec<(String, String)>,
    /// In all, before a failure goes to the model.
    pub attempts: u32,
}

pub struct AdHoc {
    pub sequential: bool,
    pub completion: Option<ExpressionIx>,
    pub cancels_remaining: bool,
}

pub struct Call {
    pub process: ExpressionIx,
    /// The child gets every variable that the call can read, and not only its local ones.
    pub passes_all: bool,
}

/// How variables come into a node and leave it.
#[derive(Default)]
pub struct Data {
    /// They make local variables.
    pub inputs: Vec<Mapping>,
    pub outputs: Vec<Mapping>,
    /// Of its result, only what the outputs map leaves it.
    pub keeps_result: bool,
    /// Names that are local to it, even before they are set.
    pub declared: Vec<Rc<str>>,
}

pub struct Mapping {
    pub source: ExpressionIx,
    /// A variable's name, and perhaps a path within it.
    pub target: Vec<Rc<str>>,
    /// An unset source is no fault, and writes nothing.
    pub optional: bool,
}

pub enum Iteration {
    Loop(StandardLoop),
    Multi(MultiInstance),
}

pub struct StandardLoop {
    pub condition: Option<ExpressionIx>,
    pub tests_before: bool,
    pub maximum: Option<u32>,
}

pub struct MultiInstance {
    pub sequential: bool,
    pub cardinality: Option<ExpressionIx>,
    pub collection: Option<ExpressionIx>,
    /// The local variable that holds an iteration's item.
    pub item: Option<Rc<str>>,
    /// The variable that gets the list, and each iteration's element of it.
    pub output: Option<(Rc<str>, ExpressionIx)>,
    pub completion: Option<ExpressionIx>,
    pub behaviours: Vec<Behaviour>,
}

/// What is thrown when an iteration completes.
pub struct Behaviour {
    pub only_first: bool,
    pub condition: Option<ExpressionIx>,
    pub triggers: Vec<Trigger>,
}
