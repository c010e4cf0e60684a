use serde::{Deserialize, Serialize};

/// One thing that can happen next. [`Engine::step`](crate::Engine::step) makes it happen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Move {
    /// What happens.
    pub kind: MoveKind,
    /// Where it happens. The timer of a start event has no instance yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_id: Option<String>,
    /// The element at which the token is, or that waits.
    pub element_id: String,
    /// The token, unless a whole scope waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<String>,
    /// The wait that it ends. A ready token has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_id: Option<String>,
    /// When the timer is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<i64>,
    /// The error's code. An error without one is for an event that catches all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The flows that are chosen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<String>,
}

/// The kinds of [`Move`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MoveKind {
    /// A ready token takes its turn.
    #[default]
    Token,
    /// A paused token begins its work.
    Pause,
    /// A timer fires, whether or not it is due. The clock stays as it is.
    Timer,
    /// A job or user task is completed, or an awaited event comes, with no variables.
    Wait,
    /// A job or user task throws an error that something catches.
    Error,
    /// An open choice is made.
    Choice,
    /// An ad-hoc sub-process that asks what comes next is told to start the element. A `Wait` tells it that it is done.
    Activate,
}
