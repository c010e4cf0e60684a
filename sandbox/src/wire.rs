//! The bytes that the engine and the sandbox exchange, the same natively and between the two wasm modules.
//!
//! A request is an [`Operation`] byte, a [`Key`] and a body. A reply is four bytes in which the host notes the fuel
//! used (little-endian; the sandbox leaves them zero), a [`Status`] byte and a JSON body.
//!
//! Programs are named by their content, so engines share them, the sandbox may forget any of them, and a replaced
//! sandbox needs no notice: it answers [`Status::Unknown`] and the engine compiles again.
//!
//! The sandbox cannot call out. When a run needs something that it was not given, it answers [`Status::Needs`], and the
//! engine runs the program again with a larger [`Supplement`]. A run leaves nothing behind, so it can be repeated.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A digest of a [`Source`].
pub type Key = [u8; 16];

/// Where a reply's [`Status`] byte stands; the body follows it.
pub const STATUS_AT: usize = 4;

/// The member that stands in for the contents of one of [`Compiled::sizes`].
pub const SIZE: &str = "\0size";

/// The variable in which a program is told where it runs, if [`Compiled::execution`] asks for that.
///
/// It is an object with `id`, `trackId`, `instanceId`, `outermostId`, `key`, `processId`, `version`, `nodeId`,
/// `nodeName`, `flowId`, `event`, `task`, and the lists `localNames` and `ownNames`. A script writes it back with `task`
/// changed, and with `changes`: the objects `writes`, `locals` and `own`, and the list `removed`, which applies first.
pub const EXECUTION: &str = "\0execution";

/// The first byte of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Operation {
    /// The body is a [`Source`]. The reply is `Done` with [`Compiled`], or `Failed`.
    Compile = 1,
    /// The body is the time in milliseconds (`f64`), the seed of `Math.random` (`u64`), both little-endian, and a
    /// JSON object of variables. The reply is `Done` with the value, `Wrote` with [`Effects`], `Failed` or `Unknown`.
    Run = 2,
    /// As `Run`, with a [`Supplement`] before the variables: its length (`u32`, little-endian) and its JSON.
    RunWith = 3,
    /// The key is not used, and the body is the bytes of an XML file. The reply is `Done` with [`Decoded`].
    Decode = 4,
}

/// What kind of body a reply has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// Success, with nothing written.
    Done = 0,
    /// Success of a script that wrote variables, or of a decision in which rules matched.
    Wrote = 1,
    /// The body is a [`Failure`].
    Failed = 2,
    /// No program has this key. There is no body.
    Unknown = 3,
    /// Written by the host after it replaced a trapped sandbox. The body is a [`Failure`].
    Trapped = 4,
    /// The run has no result yet. The body is a list of [`Need`]s.
    Needs = 5,
}

/// A program's text and how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    /// The language of `text`.
    pub language: Language,
    /// What the program may do.
    pub role: Role,
    /// What it finds beside its variables.
    #[serde(default)]
    pub api: Api,
    /// The program.
    pub text: String,
}

/// The objects and methods that a program in JavaScript or JUEL is written against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Api {
    /// Those of the language, and an `execution` that has no local variables.
    #[default]
    Plain,
    /// Those of an engine that runs on Java.
    Java,
    /// As `Java`, and the user task as `task`.
    Task,
}

/// How much of the record [`EXECUTION`] a program needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ExecutionUse {
    /// It is sent no record.
    #[default]
    Nothing,
    /// All but the names of the local variables.
    Facts,
    /// All of it.
    Locals,
}

/// The languages that the sandbox runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    /// ECMAScript.
    JavaScript,
    /// Jakarta Expression Language: one `${…}` or `#{…}` gives its value, and any other text is a template.
    Juel,
    /// The expression language of DMN, without a leading `=`.
    Feel,
    /// The decisions of a DMN document, described as in [`dmn`](crate::dmn).
    Dmn,
}

/// What a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Gives a value. Whatever it changes is dropped.
    Expression,
    /// Writes variables. Its value is not wanted, and is null.
    Script,
    /// Writes variables and gives a value: that of `return`, or else of its last statement.
    ScriptWithResult,
    /// As `Script`, but assigning to a name writes no variable.
    ExplicitScript,
    /// As `ScriptWithResult`, but assigning to a name writes no variable.
    ExplicitScriptWithResult,
}

/// What compiling found out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compiled {
    /// The paths that the program may read, each with all that lies below it; `None` when it may read anything.
    ///
    /// Only these are sent. An object on the way to a path arrives with just the members named, and an array of
    /// which only `length` is read arrives as `{"length": n}`. A variable that a script may change is listed whole.
    pub reads: Option<Vec<Vec<String>>>,
    /// Those of `reads` of which the size is enough: a list or an object there may be sent as an object whose only
    /// member, [`SIZE`], is its number of items or members.
    #[serde(default)]
    pub sizes: Vec<Vec<String>>,
    /// The paths of lists and objects that may be sent as an [`Excerpt`], because the program only picks parts of
    /// them by key, as in `rows[i]`, or asks for their size. None lies within another.
    #[serde(default)]
    pub keyed: Vec<Vec<String>>,
    /// The calls on beans and of functions that the program cannot make, such as `orderService.check`. Each throws if reached.
    #[serde(default)]
    pub unknown_calls: Vec<String>,
    /// How much it must be told about where it runs.
    #[serde(default)]
    pub execution: ExecutionUse,
    /// In a DMN document, the first cell that makes each of `unknown_calls`.
    #[serde(default)]
    pub calling_cells: Vec<crate::dmn::CellIx>,
    /// The names of time zones in the program's literals, for the engine to check.
    #[serde(default)]
    pub zones: Vec<String>,
    /// The same program, in a form that needs no request.
    #[serde(default)]
    pub formula: Option<crate::formula::Formula>,
}

/// The text of a file. If there is also a message, the text ends where the file could not be decoded, and that says why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decoded(pub String, pub Option<String>);

/// What a run is given beside its variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Supplement {
    /// The values of which only parts are sent.
    pub excerpts: Vec<Excerpt>,
    /// The name of the zone of FEEL's `now()` and `today()`, unless that is UTC.
    pub time_zone: Option<String>,
    /// The offsets that were asked for.
    pub offsets: Vec<crate::offsets::Offsets>,
    /// A FEEL expression whose value depends on a variable that is unset or null fails with [`Failure::Unset`].
    pub refuses_unset: bool,
}

/// A list or an object of which the variables hold only the parts that were asked for. They hold those as the members
/// of an object, in which the items of a list go by their index from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// One of [`Compiled::keyed`].
    pub path: Vec<String>,
    /// Whether the whole is a list.
    pub is_list: bool,
    /// How many items or members the whole has.
    pub size: usize,
    /// The keys that were asked for, whether the whole has them or not.
    pub keys: Vec<String>,
}

/// Something that a run lacked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Need {
    /// The part with this key, of the excerpt with this index.
    Part(usize, String),
    /// The whole values in place of the excerpts.
    Whole,
    /// The offsets of the zone with this name, during the span with this number.
    Offsets(String, i64),
}

/// What a script did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// Its result.
    #[serde(default)]
    pub value: Value,
    /// The variables that it assigned or whose contents it changed, whole.
    #[serde(default)]
    pub writes: Map<String, Value>,
}

/// A rule of a decision table that matched. The `Wrote` reply of a decision has a list of these as `rules`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// The element that was being evaluated.
    pub element: crate::dmn::ElementIx,
    /// The rule's place in its table, from 0.
    pub index: usize,
    /// The rule's id.
    pub id: Option<String>,
}

/// Why a request gave no result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Failure {
    /// The text does not compile; the position counts from 1 within it.
    Syntax { message: String, line: u32, column: u32 },
    /// Cells of a DMN document do not compile.
    Cells { flaws: Vec<crate::dmn::Flaw> },
    /// It read a variable that is not set.
    Unset { name: String },
    /// It threw, or gave a value that JSON cannot hold.
    Thrown { message: String },
    /// It threw a `BpmnError`, for the model to catch.
    BpmnError {
        code: String,
        message: String,
        variables: Map<String, Value>,
    },
    /// It ran out of fuel, memory or stack; the message says which.
    Exhausted { message: String },
}
