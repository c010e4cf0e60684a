//! Format 2. It only adds to format 1, so the same types read both, and a store may hold records of each.
//!
//! What a release has written must open in every later one: add fields only with a default. Unknown fields are ignored.

use super::forms::{Frame, List};
use crate::api::{DeployOptions, Json};
use crate::state::{Awaited, Counters, Envelope, Phase, SeenId, Timer};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const FORMAT: u64 = 2;

pub type Id = Rc<str>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
pub struct Header {
    pub format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot<Instances = Vec<Instance>, Values = Vec<Json>> {
    pub format: u64,
    pub now: i64,
    pub seed: Option<u64>,
    pub counters: Counters,
    pub documents: Vec<Document>,
    pub instances: Instances,
    pub timer_starts: Vec<TimerStart>,
    pub inbox: Vec<(u64, Envelope<Frame>)>,
    /// Each with its number.
    pub message_ids: Vec<(u64, SeenId)>,
    /// The large values, each once. The id of a value is its index.
    #[serde(default)]
    pub values: Values,
}

#[derive(Serialize, Deserialize)]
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
#[serde(rename_all = "camelCase")]
pub struct Instance {
    pub id: Id,
    pub number: u64,
    pub process: Id,
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub started_at: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds_key: bool,
    pub variables: Frame,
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
    /// Set if its tracks and variables are records of their own. It then holds only the scope of the process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parts: Option<Parts>,
}

/// How many records of each kind belong to a large instance, so that a missing one is noticed.
#[derive(Serialize, Deserialize)]
pub struct Parts {
    pub tracks: usize,
    pub variables: usize,
}

/// A track of a large instance.
#[derive(Serialize, Deserialize)]
pub struct TrackRecord {
    /// The track in whose scope it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<u64>,
    pub track: Track,
    /// While it is queued at a join: its place in the order of arrival.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arrival: u64,
    /// Its own scope, without the tracks in there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inner: Option<Scope>,
}

#[derive(Serialize, Deserialize)]
pub struct Scope {
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    pub completed: List<Completion>,
    pub tracks: Vec<Track>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
pub struct Track {
    pub number: u64,
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub via: Option<Id>,
    pub phase: Phase,
    #[serde(default, skip_serializing_if = "is_default")]
    pub activation: Option<std::num::NonZeroU64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actor: Option<std::rc::Rc<crate::api::Actor>>,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub locals: Frame,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub carried: Frame,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub task: Frame,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub payload: Frame,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ordinal: Option<u32>,
    #[serde(default, alias = "errand", skip_serializing_if = "is_default")]
    pub detached: bool,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub recalled: Frame,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    pub completed: List<Completion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
pub struct Join {
    pub node: Id,
    /// In order of arrival. In a large instance it is empty, and each track has its place.
    pub tracks: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owed: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
pub struct Wait {
    pub number: u64,
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trigger: usize,
    #[serde(rename = "for")]
    pub awaited: Awaited,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub gathered: Frame,
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: Option<i64>,
}

/// It belongs to the latest version of its process.
#[derive(Serialize, Deserialize)]
pub struct TimerStart {
    pub number: u64,
    pub process: Id,
    pub node: Id,
    pub trigger: usize,
    pub timer: Timer,
}

/// A scope without one is the inside of a process or sub-process.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    AdHoc { started: usize },
    Selecting(Box<Selecting>),
    Iterations(Box<Iterations>),
    Compensation(List<Completion>),
}

#[derive(Serialize, Deserialize)]
pub struct Selecting {
    #[serde(default, skip_serializing_if = "is_default")]
    pub done: bool,
    /// The number of the track that asks what comes next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub asker: Option<u64>,
    /// The name and the items of the output collection, which is then null among the owner's local variables. A large
    /// item is null too, and the id of its value follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collected: Option<(Id, List<Item>)>,
}

pub type Item = (Json, Option<u64>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Iterations {
    pub anchor: u64,
    pub total: u32,
    pub started: u32,
    pub completed: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Json>,
    /// The id of the value that holds the items, if they are large.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items_id: Option<u64>,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    pub outputs: List<OutputElement>,
}

/// An iteration's ordinal and its element. A large element is null here, and the id of its value follows.
#[derive(Serialize, Deserialize)]
pub struct OutputElement(
    pub u32,
    pub Json,
    #[serde(default, skip_serializing_if = "is_default")] pub Option<u64>,
);

#[derive(Serialize, Deserialize)]
pub struct Completion {
    pub node: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub span: usize,
    #[serde(default, skip_serializing_if = "Frame::is_empty")]
    pub data: Frame,
}

/// What a snapshot holds besides its lists. `keys.rs` names the other records of a store.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct EngineRecord {
    pub format: u64,
    pub now: i64,
    pub seed: Option<u64>,
    pub counters: Counters,
}
