use super::{Diagnostic, Event, InstanceSummary, Variables};
use indexmap::IndexMap;
use serde::Serialize;

/// What the host has to act on since the last report.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Those subscribed to, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// Work to do, then to `complete` or `fail`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jobs: Vec<Job>,
    /// The ids of jobs whose results are no longer wanted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cancelled_jobs: Vec<String>,
    /// The instances that ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// How much of the budget was used.
    #[serde(skip)]
    pub spent: u32,
    /// The budget ran out or the report is full, and another `run` has work to do.
    #[serde(skip)]
    pub unfinished: bool,
}

/// Work for the host.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Job {
    /// The wait's id. It is the same after a retry or a restore, so it serves as an idempotency key.
    pub id: String,
    /// Which handler is meant.
    #[serde(rename = "type")]
    pub job_type: String,
    /// The instance that waits for it.
    pub instance_id: String,
    /// The element that waits for it.
    pub element_id: String,
    /// From 1.
    pub attempt: u32,
    /// The ordinal, from 0, of the nearest iteration around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iteration: Option<u32>,
    /// All that the element can read.
    pub variables: Variables,
    /// Fixed settings from the model.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) headers: IndexMap<String, String>,
}

impl Job {
    /// Fixed settings from the model.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// How an instance ended.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// The instance.
    pub instance_id: String,
    /// How it ended.
    pub status: Status,
    /// Its last variables.
    pub variables: Variables,
    /// The fault, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Diagnostic>,
    /// It is there after [`Engine::summarize_outcomes`](crate::Engine::summarize_outcomes).
    #[serde(skip)]
    pub summary: Option<Box<InstanceSummary>>,
}

/// The ways in which an instance ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    /// Its last token ended.
    Completed,
    /// It was cancelled, or reached a terminate end event.
    Terminated,
    /// It met a fault.
    Failed,
}

/// A live instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstanceInfo {
    /// Its id.
    pub id: String,
    /// Its process.
    pub process_id: String,
    /// The version that it runs on.
    pub version: u32,
    /// The instance whose call activity started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_instance_id: Option<String>,
}

/// Sizes of what an engine holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stats {
    /// Live instances.
    pub instances: usize,
    /// Their tracks.
    pub tracks: usize,
    /// What they wait for.
    pub waits: usize,
    /// Due times: timer events, timer starts and retries.
    pub timers: usize,
    /// Messages that wait for a receiver.
    pub inbox: usize,
    /// Messages that expired or found the inbox full.
    pub dropped_messages: u64,
}
