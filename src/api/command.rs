//! What commands take and answer.

use super::{Cause, Diagnostic, ElementInfo, Limits, Variables};
use serde::{Deserialize, Serialize};

/// How an engine behaves.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// Fixes ids and the scripts' `Math.random`. A snapshot's seed wins.
    pub seed: Option<u64>,
    /// What a fault does.
    pub on_fault: OnFault,
    /// What [`Engine::load`](crate::Engine::load) does with damaged records.
    pub on_damaged: OnDamaged,
    /// Bounds on documents, calls and instances.
    pub limits: Limits,
    /// The zone of cron, of timers without an offset, and of FEEL's `now()` and `today()`.
    pub time_zone: crate::TimeZone,
}

/// What a fault does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OnFault {
    /// It fails its instance.
    #[default]
    Fail,
    /// It parks its token as an incident, which [`Engine::retry`](crate::Engine::retry) resumes.
    Incident,
}

/// What [`Engine::load`](crate::Engine::load) does with damaged records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OnDamaged {
    /// It refuses the store.
    #[default]
    Refuse,
    /// It leaves them in the store and loads the rest. [`Engine::set_aside`](crate::Engine::set_aside) lists them.
    SetAside,
}

/// How a document is to be run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeployOptions {
    /// Which tokens an inclusive join waits for.
    pub inclusive_join: InclusiveJoin,
    /// Runs any sketch as far as it makes sense: errors become warnings, and what is not known is asked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simulate: bool,
    /// Only the verifier's own engines have this, and they are never saved.
    #[serde(skip)]
    pub(crate) verify: bool,
}

/// Which tokens an inclusive join waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum InclusiveJoin {
    /// Every token that can reach an incoming flow which has none yet.
    #[default]
    Conservative,
    /// The same, less those that can also reach an incoming flow which has one.
    Standard,
}

/// What a document brought.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Deployment {
    /// Its executable processes.
    pub processes: Vec<ProcessInfo>,
    /// Its decisions and decision services.
    pub decisions: Vec<DecisionInfo>,
    /// What runs, but perhaps not as its author meant.
    pub warnings: Vec<Diagnostic>,
    /// What the document says for a simulation alone. It is there only with `simulate`, and only if there is any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<super::Annotations>,
}

/// A deployed decision.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DecisionInfo {
    /// Its id in the document.
    pub id: String,
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A deployed process.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProcessInfo {
    /// Its id in the document.
    pub id: String,
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// From 1.
    pub version: u32,
    /// Where it can start.
    pub start_events: Vec<StartEventInfo>,
    /// Its flow nodes and sequence flows, at all levels. Listed only in a simulation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<ElementInfo>>,
}

/// Where a process can start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StartEventInfo {
    /// Its id in the document.
    pub id: String,
    /// `none`, `message`, `signal`, `timer`, `condition` or `multiple`.
    pub trigger: &'static str,
}

/// How to start an instance.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct StartOptions {
    /// Its id, which no live instance may have. By default one is made.
    pub id: Option<String>,
    /// The correlation key of subscriptions that have none of their own.
    pub key: Option<String>,
    /// By default the latest.
    pub version: Option<u32>,
    /// Starts there, as if it had fired.
    pub start_event: Option<String>,
}

/// A message for one receiver. In files for Camunda 8, it is for one receiver in each process.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Message {
    /// The message's name in the model, or its id where it has none.
    #[serde(rename = "message")]
    pub name: String,
    /// Matches only subscriptions with this key.
    pub key: Option<String>,
    /// The payload.
    #[serde(skip)]
    pub variables: Variables,
    /// Looks in this instance alone.
    pub instance_id: Option<String>,
    /// Makes a later message with the same id, name and key a duplicate, for its `ttl` and at least an hour.
    pub id: Option<String>,
    /// How many milliseconds it waits for a receiver; by default an hour.
    pub ttl: Option<u64>,
}

/// A signal for everything that waits for it now.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Signal {
    /// The signal's name in the model, or its id where it has none.
    pub name: String,
    /// The payload; each receiver gets its own copy.
    pub variables: Variables,
}

impl Signal {
    /// A signal with this name and no payload.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }
}

impl Message {
    /// A message with this name and nothing else.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }
}

/// What became of a message or signal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Receipt {
    /// What happened.
    pub outcome: Publication,
    /// The instances that it reached or started.
    pub instance_ids: Vec<String>,
}

/// What happened to a message or signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Publication {
    /// A waiting instance took it.
    Delivered,
    /// It made one or more instances.
    Started,
    /// It waits in the inbox.
    Buffered,
    /// A message with its id came before.
    Duplicate,
    /// Nothing took it, and it is gone.
    Unheard,
}

/// Why a job or user task did not succeed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JobError {
    /// Makes it a BPMN error, which goes to the model at once. Without a code the job is retried first.
    pub code: Option<String>,
    /// What went wrong.
    pub message: String,
    /// Handed to the event that catches it.
    pub variables: Variables,
    /// For `job.failed`: the error as the host knows it, and then what led to it.
    pub causes: Vec<Cause>,
}

/// Which waits to list. What is `None` does not narrow the list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct WaitFilter {
    /// Of this instance.
    pub instance_id: Option<String>,
    /// At this element.
    pub element_id: Option<String>,
    /// Of this kind, such as `job` or `user`.
    pub kind: Option<String>,
}
