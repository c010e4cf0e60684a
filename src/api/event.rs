use super::{Diagnostic, Variables, Wait};
use serde::{Deserialize, Serialize};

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
    /// What else this type of event says.
    #[serde(flatten)]
    pub detail: Detail,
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
}
