use super::{InstanceKey, Roster, ScopeKey, WaitKey};
use crate::api::Variables;
use crate::model::{FlowIx, NodeIx};
use serde::{Deserialize, Serialize};

/// One token's thread of execution. Its future owns nothing that is not here.
pub struct Track {
    pub instance: InstanceKey,
    pub scope: ScopeKey,
    /// Within the instance, from 1.
    pub number: u64,
    pub node: NodeIx,
    /// The flow that it came by.
    pub via: Option<FlowIx>,
    pub phase: Phase,
    /// The variables that belong to this activation of the node.
    pub locals: Variables,
    /// What the node has produced or received, and commits when it completes.
    pub payload: Variables,
    pub waits: Roster<u64, WaitKey>,
    /// The scope within the node.
    pub inner: Option<ScopeKey>,
}

/// What a track does next at its node. A fault leaves the phase as it is, so that `retry` repeats just that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// It is on the incoming flow.
    Arriving,
    /// It is queued at a join.
    Joining,
    /// A join has fired with it as the survivor.
    Admitted,
    /// It has entered, and arms the node's boundary events.
    Preparing,
    /// It does the node's work.
    Executing,
    /// It has let the other tracks go first, and throws.
    Throwing,
    /// It awaits the node's trigger.
    Waiting,
    /// It commits.
    Completing,
    /// It chooses outgoing flows.
    Leaving,
}

impl Track {
    pub fn new(instance: InstanceKey, scope: ScopeKey, number: u64, node: NodeIx) -> Self {
        Self {
            instance,
            scope,
            number,
            node,
            via: None,
            phase: Phase::Arriving,
            locals: Variables::default(),
            payload: Variables::default(),
            waits: Roster::Empty,
            inner: None,
        }
    }

    /// Whether `element.entered` was emitted for its node.
    pub fn has_entered(&self) -> bool {
        self.phase > Phase::Admitted
    }
}
