use super::{ExpressionIx, Trigger};
use crate::api::Json;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Job {
    pub job_type: ExpressionIx,
    pub headers: Vec<(String, String)>,
    /// A number of attempts in all, a cycle such as `R3/PT1M`, or a list of pauses.
    pub retries: Option<ExpressionIx>,
    pub catching: Catching,
}

/// When the model can catch a failure that has no code. Where it cannot, the last attempt's failure is a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catching {
    Never,
    AfterLastAttempt,
    /// Further attempts are made only if nothing would catch it.
    AtOnce,
}

/// Who is to do a user task, by when, and with which form.
#[derive(Default)]
pub struct Assignment {
    pub assignee: Option<ExpressionIx>,
    pub candidate_groups: Option<ExpressionIx>,
    pub candidate_users: Option<ExpressionIx>,
    pub form_key: Option<ExpressionIx>,
    /// Each gives a date, or a duration from the opening of the task.
    pub due: Option<ExpressionIx>,
    pub follow_up: Option<ExpressionIx>,
    pub priority: Option<ExpressionIx>,
    pub headers: Vec<(String, String)>,
    /// The form that the document embeds.
    pub form: Option<Json>,
}

pub struct AdHoc {
    pub sequential: bool,
    pub completion: Option<ExpressionIx>,
    pub cancels_remaining: bool,
    /// With this, it starts only the elements that are selected. Otherwise it starts each once.
    pub selection: Option<Box<Selection>>,
}

/// Who selects the elements of an ad-hoc sub-process, besides the host, and what becomes of their results.
pub struct Selection {
    /// Gives the ids of the elements that start with it.
    pub initial: Option<ExpressionIx>,
    /// Its handler selects elements, and says when the sub-process is done.
    pub job: Option<Job>,
    /// The variable that gets the list of results, and the expression that gives one result.
    pub output: Option<(Rc<str>, ExpressionIx)>,
    /// The local variable that lists the descriptions of the elements that can be selected.
    pub descriptions_variable: Rc<str>,
    /// By element id.
    pub descriptions: FxHashMap<Rc<str>, ExpressionIx>,
}

pub struct Call {
    pub process: ExpressionIx,
    /// The child gets every variable that the call can read.
    pub passes_all: bool,
    /// The mappings that give the child further variables. With `None`, the child gets the call's local variables.
    pub passed: Option<Vec<Mapping>>,
    /// The child's correlation key, where that is not the caller's.
    pub key: Option<ExpressionIx>,
    /// The child's variables also come back when an error or escalation leaves it.
    pub returns_on_throw: bool,
}

/// How variables come into a node and leave it.
#[derive(Default)]
pub struct Data {
    /// They make local variables.
    pub inputs: Vec<Mapping>,
    /// They make further local variables, which a signal carries. None of them reads another mapping.
    pub passed: Vec<Mapping>,
    pub outputs: Vec<Mapping>,
    pub result: Propagation,
    /// Names that are local to it, even before they are set.
    pub declared: Vec<Rc<str>>,
    /// The expressions of its boundary events can read its inputs.
    pub boundaries_read_inputs: bool,
}

/// What becomes of a node's result. Whatever its outputs map always leaves the node.
#[derive(Default)]
pub enum Propagation {
    /// All of it leaves, and the outputs can read it.
    #[default]
    Whole,
    /// None of it leaves, but the outputs can read it.
    Mapped,
    /// Only these mappings can read it, and they read nothing else. What they map leaves.
    Returned(Vec<Mapping>),
    /// As `Whole`, and what these mappings make of it leaves too.
    WholeAndReturned(Vec<Mapping>),
}

impl Propagation {
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole | Self::WholeAndReturned(_))
    }

    pub fn returned(&self) -> &[Mapping] {
        match self {
            Self::Returned(mappings) | Self::WholeAndReturned(mappings) => mappings,
            Self::Whole | Self::Mapped => &[],
        }
    }
}

impl Data {
    /// Every mapping whose target leaves the node.
    pub fn all_outputs(&self) -> impl Iterator<Item = &Mapping> {
        self.result.returned().iter().chain(&self.outputs)
    }
}

pub struct Mapping {
    pub source: ExpressionIx,
    /// A variable's name, and perhaps a path within it.
    pub target: Vec<Rc<str>>,
    pub if_unset: IfUnset,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfUnset {
    Fault,
    Skip,
    Null,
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
    /// The variable that gets the list of results, and the expression that gives one iteration's element.
    pub output: Option<(Rc<str>, ExpressionIx)>,
    /// The local variable that holds an iteration's element of the list. It begins as null, so that it hides an outer
    /// variable of the same name.
    pub output_item: Option<Rc<str>>,
    /// The iterations can read the list of results, in which null stands for each element that is yet to come.
    pub shows_output: bool,
    pub completion: Option<ExpressionIx>,
    pub behaviours: Vec<Behaviour>,
    /// The `loopCounter` of the first iteration.
    pub first_counter: u32,
    /// Its compensation handler runs once, and not for each iteration.
    pub undone_as_one: bool,
}

/// What is thrown when an iteration completes.
pub struct Behaviour {
    pub only_first: bool,
    pub condition: Option<ExpressionIx>,
    pub triggers: Vec<Trigger>,
}
