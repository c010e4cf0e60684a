//! What the commands take that change a live instance.

use super::Variables;
use serde::Deserialize;
use std::collections::BTreeMap;

/// How instances move to another version.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Migration {
    /// The process to move to. By default each instance stays with its own.
    pub process_id: Option<String>,
    /// By default the latest.
    pub version: Option<u32>,
    /// The new ids of flow nodes and sequence flows. `None` says that an element has no counterpart. Any element that is
    /// left out goes to the one with the same id.
    pub map: BTreeMap<String, Option<String>>,
    /// What becomes of the timers that stay.
    pub timers: Timers,
    /// Gives the same answer, and changes nothing.
    pub dry_run: bool,
    /// Moves an instance even if it could then never end.
    pub force: bool,
}

/// What a migration does with the timers that stay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Timers {
    /// They keep their due time.
    #[default]
    Keep,
    /// They follow the new model, counted from when they were armed.
    Recompute,
}

/// Which tokens of an instance to cancel, and where to start new ones.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Modification {
    /// The ids of waits, flow nodes or sequence flows whose tokens are cancelled.
    pub cancel: Vec<String>,
    /// The ids of flow nodes or sequence flows that each get a new token.
    pub start_before: Vec<String>,
    /// The ids of flow nodes that a new token leaves, without running them.
    pub start_after: Vec<String>,
    /// Where a sub-process is active several times, the id of a wait in the activation that is meant.
    pub within: Option<String>,
    /// They are committed before any token starts.
    #[serde(skip)]
    pub variables: Variables,
    /// Gives the same answer, and changes nothing.
    pub dry_run: bool,
    /// Makes the change even if the instance could then never end.
    pub force: bool,
}
