use super::{Completion, InstanceKey, Roster, ScopeKey, WaitKey};
use crate::api::Variables;
use crate::model::{FlowIx, Node, NodeIx};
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
    /// The instance that the node has called.
    pub child: Option<InstanceKey>,
    /// Set if the track is one iteration of its node. The track around the iterations has none.
    pub ordinal: Option<u32>,
    /// It only holds a compensation that its thrower did not wait for.
    pub errand: bool,
    pub memory: Option<Box<Memory>>,
}

/// What compensation keeps on a track.
#[derive(Default)]
pub struct Memory {
    /// For a handler: the data of the completion that it undoes. It is read before the variables around the track.
    pub recalled: Variables,
    /// Those of the node's inner scope, between that scope's end and the node's own completion.
    pub completed: Vec<Completion>,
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
    /// It has entered; it maps the node's inputs and arms its boundary events.
    Preparing,
    /// It is held before the node's work.
    Paused,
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
    /// It waits to be told which.
    Choosing,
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
            child: None,
            ordinal: None,
            errand: false,
            memory: None,
        }
    }

    /// Whether it stands for all the iterations of its node.
    pub fn is_host(&self, node: &Node) -> bool {
        node.iteration.is_some() && self.ordinal.is_none()
    }

    /// Whether element events tell of it. They tell of each iteration, and not of the whole.
    pub fn is_told_of(&self, node: &Node) -> bool {
        !self.errand && !self.is_host(node)
    }

    pub fn has_entered(&self) -> bool {
        self.phase > Phase::Admitted
    }
}
