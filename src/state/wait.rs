use super::{ScopeKey, TrackKey};
use crate::api::{Assigned, Diagnostic, Variables};
use crate::model::NodeIx;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub struct Wait {
    /// Across the engine; it is the arming order, and the id is made from it.
    pub number: u64,
    pub owner: Owner,
    /// The element that waits.
    pub node: NodeIx,
    /// Which of the element's triggers it is for.
    pub trigger: usize,
    pub awaited: Awaited,
    /// What the earlier triggers of a parallel multiple event brought.
    pub gathered: Option<Box<Variables>>,
}

/// What a wait lives and dies with, and the place from which variables are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Track(TrackKey),
    Scope(ScopeKey),
}

/// Saved as it is, so a change here is a change of the snapshot format.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Awaited {
    Job {
        job_type: Rc<str>,
        attempt: u32,
    },
    /// The pause before a failed job is offered again, under its old number.
    Backoff {
        due: i64,
        job: u64,
        attempt: u32,
    },
    User(Box<Assigned>),
    Message(Subscription),
    Signal(Rc<str>),
    Timer(Timer),
    /// `held` is what it last gave; it fires when that turns true.
    Condition {
        held: bool,
    },
    /// The ids of the outgoing flows to choose from, and of those that are taken anyway.
    Choice {
        flows: Vec<Rc<str>>,
        certain: Vec<Rc<str>>,
        multiple: bool,
    },
    Trigger,
    Pause,
    Join,
    Incident {
        error: Box<Diagnostic>,
        resume: Resume,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Subscription {
    pub name: Rc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Rc<str>>,
    /// The key came from its own expression, and not from the instance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_key: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timer {
    pub armed: i64,
    pub due: i64,
    /// The text of its cycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<Rc<str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quartz: bool,
}

/// What `retry` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Resume {
    /// The track repeats its phase.
    Phase,
    /// The job is offered again, under its old number.
    Job { number: u64, attempt: u32 },
    /// The join is checked again.
    Join,
    /// The trigger is armed again.
    Arm { trigger: usize },
}

impl Timer {
    /// Its cycle had ended before it was armed.
    pub fn is_over(&self) -> bool {
        self.cycle.is_some() && self.due < self.armed
    }
}

impl Wait {
    pub fn new(number: u64, owner: Owner, node: NodeIx, awaited: Awaited) -> Self {
        Self {
            number,
            owner,
            node,
            trigger: 0,
            awaited,
            gathered: None,
        }
    }
}

impl Awaited {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Job { .. } => "job",
            Self::User(_) => "user",
            Self::Message(_) => "message",
            Self::Signal(_) => "signal",
            Self::Timer(_) | Self::Backoff { .. } => "timer",
            Self::Condition { .. } => "condition",
            Self::Choice { .. } => "choice",
            Self::Trigger => "trigger",
            Self::Pause => "pause",
            Self::Join => "join",
            Self::Incident { .. } => "incident",
        }
    }

    pub fn due(&self) -> Option<i64> {
        match *self {
            Self::Timer(Timer { due, .. }) | Self::Backoff { due, .. } => Some(due),
            _ => None,
        }
    }

    pub fn is_incident(&self) -> bool {
        matches!(self, Self::Incident { .. })
    }
}
