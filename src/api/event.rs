use super::{Diagnostic, Variables, Wait};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Something that happened. It serializes to the object that JavaScript listeners get.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    #[serde(rename = "type")]
    pub kind: EventType,
    /// Counts every event, those that nobody subscribed to as well.
    pub seq: u64,
    /// The engine's time.
    pub time: i64,
    /// Where it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_id: Option<String>,
    /// The flow node, or the sequence flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    /// The element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_name: Option<String>,
    /// The element's XML tag, such as `serviceTask`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<&'static str>,
    /// The token's track.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<String>,
    /// The ordinal, from 0, of the nearest iteration around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iteration: Option<u32>,
    /// The run of a flow node that it belongs to, named by the `seq` of the event with which that run began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activation_id: Option<u64>,
    /// The run of the sub-process, iterated activity or call activity around that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_activation_id: Option<u64>,
    /// Who made it happen, if the command said so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<Actor>,
    /// The values of `variables.changed`.
    #[serde(flatten)]
    pub written: Option<Written>,
    /// What else this type of event says.
    #[serde(flatten)]
    pub detail: Detail,
}

/// Who gave a command, and why. The engine checks no permission.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Actor {
    /// A person or a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// In their words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// What a commit has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// The new values, whole.
    pub variables: Variables,
    /// The names among them that belong to an activity, and not to the process.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local: Vec<String>,
}

/// An error in the host's terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Cause {
    /// Its kind, such as `TypeError`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its own code, such as `ECONNREFUSED`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// What went wrong.
    pub message: String,
}

/// A rule of a decision table that matched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MatchedRule {
    /// The decision that was being evaluated: the one that was asked for, or one that it requires.
    pub decision_id: String,
    /// Its place in its table, from 1.
    pub number: usize,
    /// Its id in the document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// Why a simulation has passed over the work of an activity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Skip {
    /// Its script is prose, or does not compile.
    Unusable,
    /// Its script reads a variable that is not set.
    Unset {
        /// The variable's name.
        variable: String,
    },
    /// The process or decision that it calls is not deployed.
    NotDeployed {
        /// The id that it calls.
        called: String,
    },
    /// Its collection or cardinality gave nothing usable, so it runs once in place of its iterations.
    NoIterations {
        /// What was wrong.
        message: String,
    },
}

/// The types of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it, and docs/api.md has the table")]
pub enum EventType {
    #[serde(rename = "instance.started")]
    InstanceStarted,
    #[serde(rename = "instance.completed")]
    InstanceCompleted,
    #[serde(rename = "instance.terminated")]
    InstanceTerminated,
    #[serde(rename = "instance.failed")]
    InstanceFailed,
    #[serde(rename = "instance.stuck")]
    InstanceStuck,
    #[serde(rename = "element.entered")]
    ElementEntered,
    #[serde(rename = "element.completed")]
    ElementCompleted,
    #[serde(rename = "element.cancelled")]
    ElementCancelled,
    #[serde(rename = "flow.taken")]
    FlowTaken,
    #[serde(rename = "track.started")]
    TrackStarted,
    #[serde(rename = "track.merged")]
    TrackMerged,
    #[serde(rename = "track.ended")]
    TrackEnded,
    #[serde(rename = "wait.opened")]
    WaitOpened,
    #[serde(rename = "wait.closed")]
    WaitClosed,
    #[serde(rename = "variables.changed")]
    VariablesChanged,
    #[serde(rename = "condition.evaluated")]
    ConditionEvaluated,
    #[serde(rename = "message.thrown")]
    MessageThrown,
    #[serde(rename = "message.buffered")]
    MessageBuffered,
    #[serde(rename = "message.delivered")]
    MessageDelivered,
    #[serde(rename = "message.dropped")]
    MessageDropped,
    #[serde(rename = "signal.thrown")]
    SignalThrown,
    #[serde(rename = "error.thrown")]
    ErrorThrown,
    #[serde(rename = "escalation.thrown")]
    EscalationThrown,
    #[serde(rename = "compensation.thrown")]
    CompensationThrown,
    #[serde(rename = "engine.restored")]
    EngineRestored,
    #[serde(rename = "iterations.started")]
    IterationsStarted,
    #[serde(rename = "iterations.completed")]
    IterationsCompleted,
    #[serde(rename = "iterations.cancelled")]
    IterationsCancelled,
    #[serde(rename = "job.failed")]
    JobFailed,
    #[serde(rename = "task.assigned")]
    TaskAssigned,
    #[serde(rename = "decision.evaluated")]
    DecisionEvaluated,
    #[serde(rename = "work.skipped")]
    WorkSkipped,
    #[serde(rename = "instance.migrated")]
    InstanceMigrated,
    #[serde(rename = "instance.modified")]
    InstanceModified,
    #[serde(rename = "element.skipped")]
    ElementSkipped,
}

/// What an [`Event`] says beyond its type and place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the table in docs/api.md")]
pub enum Detail {
    None {},
    #[non_exhaustive]
    Started {
        process_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_instance_id: Option<String>,
        version: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<String>,
        variables: Variables,
    },
    Completed {
        variables: Variables,
    },
    Failed {
        error: Diagnostic,
    },
    Stuck {
        waits: Vec<Wait>,
    },
    TrackStarted {
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_track_id: Option<String>,
    },
    TrackMerged {
        survivor_track_id: String,
    },
    TrackEnded {
        reason: &'static str,
    },
    WaitOpened {
        wait: Box<Wait>,
    },
    WaitClosed {
        wait_id: String,
        reason: &'static str,
    },
    Changed {
        paths: Vec<String>,
    },
    Evaluated {
        expression: String,
        result: bool,
    },
    #[non_exhaustive]
    Message {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<&'static str>,
    },
    #[non_exhaustive]
    Sent {
        name: String,
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<String>,
        variables: Variables,
        receivers: usize,
    },
    #[non_exhaustive]
    Thrown {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        receivers: usize,
    },
    #[non_exhaustive]
    JobFailed {
        job_id: String,
        job_type: String,
        attempt: u32,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        causes: Vec<Cause>,
        #[serde(skip_serializing_if = "Option::is_none")]
        next_attempt_at: Option<i64>,
    },
    #[non_exhaustive]
    TaskAssigned {
        wait_id: String,
        assignee: Option<String>,
        previous_assignee: Option<String>,
    },
    #[non_exhaustive]
    Migrated {
        process_id: String,
        version: u32,
        previous_process_id: String,
        previous_version: u32,
        map: BTreeMap<String, String>,
    },
    #[non_exhaustive]
    Modified {
        cancel: Vec<String>,
        start_before: Vec<String>,
        start_after: Vec<String>,
    },
    #[non_exhaustive]
    Decided {
        decision_id: String,
        rules: Vec<MatchedRule>,
        variables: Variables,
    },
    Skipped(Skip),
}
