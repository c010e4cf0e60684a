use super::{ScopeKey, TrackKey};
use crate::api::Diagnostic;
use crate::model::NodeIx;
use std::rc::Rc;

pub struct Wait {
    /// Across the engine; it is the arming order, and the id is made from it.
    pub number: u64,
    pub owner: Owner,
    /// The element that waits.
    pub node: NodeIx,
    pub awaited: Awaited,
}

/// What a wait lives and dies with, and the place from which variables are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Track(TrackKey),
    Scope(ScopeKey),
}

pub enum Awaited {
    Job { job_type: Rc<str>, attempt: u32 },
    User,
    Message(Subscription),
    Join,
    Incident { error: Box<Diagnostic>, resume: Resume },
}

pub struct Subscription {
    pub name: Rc<str>,
    pub key: Option<Rc<str>>,
    /// The key came from its own expression, and not from the instance.
    pub has_own_key: bool,
}

/// What `retry` does.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Resume {
    /// The track repeats its phase.
    Phase,
    /// The job is offered again, under its old number.
    Job { number: u64, attempt: u32 },
    /// The join is checked again.
    Join,
}

impl Awaited {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Job { .. } => "job",
            Self::User => "user",
            Self::Message(_) => "message",
            Self::Join => "join",
            Self::Incident { .. } => "incident",
        }
    }
}
