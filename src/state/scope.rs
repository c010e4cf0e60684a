use super::{InstanceKey, Join, Roster, TrackKey, WaitKey};
use crate::model::NodeIx;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// One activation of a process or of an activity that holds tokens.
pub struct Scope {
    pub instance: InstanceKey,
    /// The track at the activity; the process has none.
    pub owner: Option<TrackKey>,
    pub tracks: Roster<u64, TrackKey>,
    pub waits: Roster<u64, WaitKey>,
    /// The joins that hold or are owed a token.
    pub joins: BTreeMap<NodeIx, RefCell<Join>>,
    /// Those of them that depend on where the other tokens are.
    pub watching: BTreeSet<NodeIx>,
}

impl Scope {
    pub fn new(instance: InstanceKey, owner: Option<TrackKey>) -> Self {
        Self {
            instance,
            owner,
            tracks: Roster::Empty,
            waits: Roster::Empty,
            joins: BTreeMap::new(),
            watching: BTreeSet::new(),
        }
    }
}
