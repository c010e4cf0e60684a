//! The syntax tree. Runs of operators and of `else if` are flat, so only real nesting makes it deep.

use crate::feel::{Builtin, Name, Parameter, Type, Value};
use std::rc::Rc;

pub enum Node {
    Literal(Value),
    /// The text of `@"…"` that names a zone, of which nothing is known before a run.
    Zoned(String),
    Variable(Name),
    /// The name of a built-in that is called. A variable hides it only if it holds a function.
    Callee(&'static Builtin),
    /// The name of a built-in that may be passed on as a function. Any variable hides it.
    VariableOr(&'static Builtin),
    /// A value, and the steps that are applied to it from left to right.
    Chain(Box<Node>, Vec<Step>),
    Negation(Box<Node>),
    /// Conditions with their results, and the result if none holds.
    If(Vec<(Node, Node)>, Box<Node>),
    For {
        iterations: Vec<Iteration>,
        body: Box<Node>,
        uses_partial: bool,
    },
    Quantified {
        every: bool,
        iterations: Vec<Iteration>,
        condition: Box<Node>,
    },
    List(Vec<Node>),
    Context(Vec<(Name, Node)>),
    Range {
        ends: Box<[Node; 2]>,
        included: [bool; 2],
    },
    /// A range written as `< 5`.
    Comparing(Comparison, Box<Node>),
    Function {
        /// The key of the entry that it is the value of.
        name: Option<Name>,
        parameters: Rc<[Parameter]>,
        body: Rc<Node>,
    },
}

pub enum Step {
    Or(Node),
    And(Node),
    Compare(Comparison, Node),
    Between(Node, Node),
    In(Vec<Test>),
    InstanceOf(Type),
    Calculate(Arithmetic, Node),
    Member(Name),
    Filter(Node),
    Call(Vec<Node>),
    CallNamed(Vec<(Name, Node)>),
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// `name in domain`, or `name in domain..end`.
pub struct Iteration {
    pub name: Name,
    pub domain: Node,
    pub end: Option<Node>,
}

/// One positive unary test.
pub struct Test {
    pub node: Node,
    pub kind: TestKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TestKind {
    /// The input must equal its value or lie in it.
    Value,
    /// It mentions `?`, and its value is the answer.
    OfInput,
    /// As `Value`, but a boolean is the answer unless the input is a boolean too. Camunda's tables rely on it.
    Computed,
}

pub enum Tests {
    /// `-`
    Anything,
    AnyOf(Vec<Test>),
    NoneOf(Vec<Test>),
}
