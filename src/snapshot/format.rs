//! Format 1. What a release has written must open in every later one: add fields only with a default.

use crate::api::{DeployOptions, Variables};
use crate::state::{Awaited, Counters, Envelope, Iterations, Phase, Timer};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const FORMAT: u64 = 1;

pub type Id = Rc<str>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
pub struct Header {
    pub format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Snapshot {
    pub format: u64,
    pub now: i64,
    pub seed: Option<u64>,
    pub counters: Counters,
    pub documents: Vec<Document>,
    pub instances: Vec<Instance>,
    pub timer_starts: Vec<TimerStart>,
    pub inbox: Vec<(u64, Envelope)>,
    /// Each with its number, and the time until which it is remembered.
    pub message_ids: Vec<(u64, (Id, i64))>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document {
    pub text: String,
    pub options: DeployOptions,
    /// The processes that are deployed from it, and as which version.
    pub versions: Vec<(Id, u32)>,
    /// The decisions that are deployed from it, sorted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decisions: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Instance {
    pub id: Id,
    pub number: u64,
    pub process: Id,
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds_key: bool,
    pub variables: Variables,
    /// The id of the instance that called it, and the number of that one's track.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caller: Option<(Id, u64)>,
    pub tracks_made: u64,
    /// The chain's number, and its steps.
    pub chain: (u64, u32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ready: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub throwers: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stuck: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycle_fired: Option<i64>,
    /// The process first, and each scope before those within it.
    pub scopes: Vec<Scope>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub completed: Vec<Completion>,
    pub tracks: Vec<Track>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub number: u64,
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub via: Option<Id>,
    pub phase: Phase,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locals: Variables,
    #[serde(default, skip_serializing_if = "is_default")]
    pub payload: Variables,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ordinal: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub errand: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub recalled: Variables,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub completed: Vec<Completion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub node: Id,
    /// In order of arrival.
    pub tracks: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owed: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub number: u64,
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trigger: usize,
    #[serde(rename = "for")]
    pub awaited: Awaited,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gathered: Option<Box<Variables>>,
}

/// It belongs to the latest version of its process.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimerStart {
    pub number: u64,
    pub process: Id,
    pub node: Id,
    pub trigger: usize,
    pub timer: Timer,
}

/// A scope without one is the inside of a process or sub-process.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum Role {
    AdHoc { started: usize },
    Iterations(Box<Iterations>),
    Compensation(Vec<Completion>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Completion {
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub span: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Variables,
}

/// A store holds the parts of a snapshot as records: this under `engine`, and the others under `kind:name`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineRecord {
    pub format: u64,
    pub now: i64,
    pub seed: Option<u64>,
    pub counters: Counters,
}
