//! The plain description of a DMN document: the text of a [`Language::Dmn`](crate::wire::Language) program, as JSON.
//!
//! Such a program is run with `[element, shape, variables]` in place of the variables, and each path that it reads
//! begins with the number of the element that reads it.

#![allow(missing_docs, reason = "what has no comment has the name that DMN gives it")]

use serde::{Deserialize, Serialize};

/// An index into [`Model::cells`].
pub type CellIx = usize;
/// An index into [`Model::elements`].
pub type ElementIx = usize;

/// The form in which a decision gives its result. All but the first see it as rows, one for each rule that matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// As DMN defines it.
    Natural,
    /// A list of rows, each a context of the outputs.
    ResultList,
    /// The only row, or null.
    SingleResult,
    /// The only output of the only row, or null.
    SingleEntry,
    /// A list of the only output of each row.
    CollectEntries,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    /// Every piece of FEEL in the document.
    pub cells: Vec<String>,
    pub items: Vec<Item>,
    pub elements: Vec<Element>,
    /// The elements, each after all that it requires.
    pub order: Vec<ElementIx>,
    /// Each output of a required table is then in reach by its own name, and columns convert between simple types.
    pub is_camunda_7: bool,
    /// It is for Camunda 7 or 8, whose FEEL gives a value in a few cases where the standard's gives null.
    #[serde(default)]
    pub is_camunda: bool,
}

/// An item definition, or one of its components.
#[derive(Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub type_ref: Option<String>,
    pub components: Vec<Item>,
    pub is_collection: bool,
    /// It is a function, and `type_ref` is the type of its result.
    pub is_function: bool,
    pub allowed_values: Option<CellIx>,
}

#[derive(Serialize, Deserialize)]
pub struct Element {
    /// The names under which it is in reach of those that require it. The first is that of its variable.
    pub names: Vec<String>,
    pub type_ref: Option<String>,
    pub requires: Vec<ElementIx>,
    pub logic: Logic,
}

#[derive(Serialize, Deserialize)]
pub enum Logic {
    InputData,
    /// A decision, or a knowledge model's function.
    Expression(Boxed),
    Service {
        inputs: Vec<ElementIx>,
        outputs: Vec<ElementIx>,
    },
}

/// A boxed expression.
#[derive(Serialize, Deserialize)]
pub enum Boxed {
    Null,
    Literal(CellIx),
    Typed(String, Box<Boxed>),
    Table(Box<Table>),
    /// An entry without a name is the result.
    Context(Vec<(String, Boxed)>),
    List(Vec<Boxed>),
    Invocation(Box<Boxed>, Vec<(String, Boxed)>),
    /// Each parameter has a name and perhaps a type.
    Function(Vec<(String, Option<String>)>, Box<Boxed>),
    /// If, then and else.
    Conditional(Box<[Boxed; 3]>),
    /// Its variable, its list, and what it evaluates for each item.
    Iteration(Iteration, String, Box<Boxed>, Box<Boxed>),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Iteration {
    Filter,
    For,
    Some,
    Every,
}

#[derive(Serialize, Deserialize)]
pub struct Table {
    pub hit_policy: HitPolicy,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub rules: Vec<Rule>,
}

/// The last four are `Collect` with an aggregation.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HitPolicy {
    Unique,
    Any,
    First,
    Priority,
    OutputOrder,
    /// `COLLECT` leaves the order open, so it is this too.
    RuleOrder,
    Sum,
    Min,
    Max,
    Count,
}

#[derive(Serialize, Deserialize)]
pub struct Input {
    pub expression: Boxed,
    /// A name for its value, besides `?`.
    pub variable: String,
    pub values: Option<CellIx>,
}

#[derive(Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub type_ref: Option<String>,
    /// By falling priority.
    pub values: Option<CellIx>,
    pub default: Option<CellIx>,
}

/// An entry that is `None` is empty.
#[derive(Serialize, Deserialize)]
pub struct Rule {
    pub id: Option<String>,
    pub inputs: Vec<Option<CellIx>>,
    pub outputs: Vec<Option<CellIx>>,
}

/// A cell that does not compile. The position counts from 1 within it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub cell: CellIx,
    pub message: String,
    pub line: u32,
    pub column: u32,
}
