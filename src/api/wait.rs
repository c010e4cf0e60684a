use super::{Diagnostic, Variables};
use serde::{Deserialize, Serialize};

/// Something that a live instance waits for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Wait {
    /// Names it to `complete`, `fail` and `retry`.
    pub id: String,
    /// The instance that waits.
    pub instance_id: String,
    /// The element that waits.
    pub element_id: String,
    /// The element's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_name: Option<String>,
    /// When it was opened. Format 1 did not store that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<i64>,
    /// The token that waits, unless a whole scope does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<String>,
    /// The ordinal, from 0, of the nearest iteration around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iteration: Option<u32>,
    /// What it waits for.
    #[serde(flatten)]
    pub kind: WaitKind,
}

/// What a [`Wait`] waits for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the table in docs/api.md")]
pub enum WaitKind {
    /// A handler's result.
    #[non_exhaustive]
    Job {
        #[serde(rename = "type")]
        job_type: String,
        variables: Variables,
    },
    /// A person.
    #[non_exhaustive]
    User {
        variables: Variables,
        #[serde(flatten)]
        assigned: Assigned,
    },
    /// A message.
    #[non_exhaustive]
    Message {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<String>,
    },
    /// A signal.
    #[non_exhaustive]
    Signal { name: String },
    /// A time: that of a timer event, or of a failed job's next attempt.
    #[non_exhaustive]
    Timer { due: i64 },
    /// A condition to turn true.
    #[non_exhaustive]
    Condition { expression: String },
    /// Tokens on the `missing` incoming flows.
    #[non_exhaustive]
    Join {
        arrived: Vec<String>,
        missing: Vec<String>,
        /// It changes as other tokens move, so the waits in events do not have it.
        #[serde(skip_serializing_if = "Option::is_none")]
        lacks: Option<Lack>,
    },
    /// In a simulation, a `choose` among these outgoing flows.
    #[non_exhaustive]
    Choice {
        flows: Vec<String>,
        multiple: bool,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        unanswered: Vec<Unanswered>,
    },
    /// In a simulation, the `complete` of an event that cannot fire by itself.
    Trigger,
    /// In an ad-hoc sub-process with nothing to do: an `activate` of one of these elements, or the `complete` that
    /// ends it. Its kind is `trigger` too.
    #[non_exhaustive]
    #[serde(rename = "trigger")]
    AdHoc { elements: Vec<String> },
    /// The `complete` that lets a paused token begin its work.
    Pause,
    /// A `retry`.
    #[non_exhaustive]
    Incident { error: Diagnostic },
}

/// What a join still waits for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lack {
    /// The incoming flows on which it awaits a token. Only a parallel join awaits one that no token can reach.
    pub flows: Vec<String>,
    /// How many more tokens it needs. A join that waits for whichever can still come has no such number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// At a complex join, the condition that must be true besides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

impl Lack {
    /// A `count` of 0 stands for none.
    pub(crate) fn new(count: usize, flows: Vec<String>) -> Self {
        Self {
            flows,
            count: (count > 0).then_some(count),
            condition: None,
        }
    }
}

/// Who is to do a user task, by when, and with which form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Assigned {
    /// The one who has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// The groups whose members may take it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidate_groups: Vec<String>,
    /// Those who may take it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidate_users: Vec<String>,
    /// The form's key, id or address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form_key: Option<String>,
    /// When it should be done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<i64>,
    /// When somebody should look at it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<i64>,
    /// The higher, the more urgent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
}

/// A condition that left a choice open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", try_from = "UnansweredFields")]
#[non_exhaustive]
pub struct Unanswered {
    /// The sequence flow that it stands on.
    pub flow_id: String,
    /// Its text.
    pub expression: String,
    /// Why it gave neither true nor false.
    #[serde(flatten)]
    pub reason: NoAnswer,
}

/// To read a flattened field, serde would bring in a second reader that builds a tree.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UnansweredFields {
    flow_id: String,
    expression: String,
    reason: String,
    variable: Option<String>,
    message: Option<String>,
}

impl TryFrom<UnansweredFields> for Unanswered {
    type Error = &'static str;

    fn try_from(fields: UnansweredFields) -> Result<Self, Self::Error> {
        let reason = match (&*fields.reason, fields.variable, fields.message) {
            ("null", ..) => NoAnswer::Null,
            ("notBoolean", ..) => NoAnswer::NotBoolean,
            ("unusable", ..) => NoAnswer::Unusable,
            ("unset", Some(variable), _) => NoAnswer::Unset { variable },
            ("failed", _, Some(message)) => NoAnswer::Failed { message },
            _ => return Err("a condition has no known reason for giving no answer"),
        };
        Ok(Self {
            flow_id: fields.flow_id,
            expression: fields.expression,
            reason,
        })
    }
}

/// Why a condition gave neither true nor false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "reason", rename_all = "camelCase")]
#[non_exhaustive]
pub enum NoAnswer {
    /// It gave null.
    Null,
    /// It gave some other value.
    NotBoolean,
    /// It is prose, or does not compile.
    Unusable,
    /// It reads a variable that is not set.
    Unset {
        /// The variable's name.
        variable: String,
    },
    /// It failed.
    Failed {
        /// What went wrong.
        message: String,
    },
}
