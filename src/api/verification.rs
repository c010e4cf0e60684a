use super::{Diagnostic, InclusiveJoin};
use serde::{Deserialize, Serialize};

/// What a [`Verifier`](crate::Verifier) explores, and how far.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Explores only this process and those that it calls. Without it, all pools run together.
    pub process: Option<String>,
    /// Which tokens an inclusive join waits for.
    pub inclusive_join: InclusiveJoin,
    /// The search is cut short after so many states. The default is 100,000.
    pub max_states: Option<u32>,
}

/// What a search has found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the model is sound.
    pub verdict: Verdict,
    /// Errors first, and then warnings.
    pub findings: Vec<Finding>,
    /// What the verdict takes for granted.
    pub assumptions: Vec<Diagnostic>,
    /// How many states were visited.
    pub states: u32,
}

/// Whether every run can end properly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// No run has an error, under the assumptions.
    Sound,
    /// A finding is an error.
    Unsound,
    /// The search was cut short before it found an error.
    Unknown,
}

/// One cause of trouble.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What goes wrong.
    pub kind: FindingKind,
    /// The message, and the element to look at first.
    pub diagnostic: Diagnostic,
    /// The ids of all the elements concerned.
    pub elements: Vec<String>,
    /// The nodes passed on the way there, in order. An element that never runs has no trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Passage>>,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum FindingKind {
    /// Tokens remain, and nothing can happen.
    Deadlock,
    /// Tokens go on moving, but no end can be reached.
    Livelock,
    /// Two tokens of one activation can be on one flow.
    Unsafe,
    /// Nothing catches an error end event.
    Uncaught,
    /// A thrown message is left over.
    Unreceived,
    /// An element never runs.
    Dead,
}

impl FindingKind {
    /// Whether it makes the model unsound. The other kinds are warnings.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Deadlock | Self::Livelock | Self::Unsafe)
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Deadlock => "DEADLOCK",
            Self::Livelock => "LIVELOCK",
            Self::Unsafe => "UNSAFE",
            Self::Uncaught => "UNCAUGHT",
            Self::Unreceived => "UNRECEIVED",
            Self::Dead => "DEAD",
        }
    }
}

/// A token's passage through one node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Passage {
    /// The node.
    pub element_id: String,
    /// The sequence flows that it took.
    pub flows: Vec<String>,
}
