use super::{InstanceKey, Join, Roster, TrackKey, WaitKey};
use crate::api::Variables;
use crate::model::NodeIx;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// One activation of a process or of a node that holds tokens.
pub struct Scope {
    pub instance: InstanceKey,
    /// The track at that node; the process has none.
    pub owner: Option<TrackKey>,
    pub role: Role,
    pub tracks: Roster<u64, TrackKey>,
    pub waits: Roster<u64, WaitKey>,
    /// The joins that hold or are owed a token.
    pub joins: BTreeMap<NodeIx, RefCell<Join>>,
    /// Those of them that depend on where the other tokens are.
    pub watching: BTreeSet<NodeIx>,
    /// What can yet be undone, oldest first.
    pub completed: Vec<Completion>,
}

pub enum Role {
    /// The inside of a process or sub-process.
    Body,
    /// The same, where so many of the activities have been started.
    AdHoc { started: usize },
    /// Its tracks are the iterations of its owner's activity.
    Iterations(Box<Iterations>),
    /// It runs one handler at a time, for these completions from the last to the first.
    Compensation(Vec<Completion>),
}

/// Saved as it is.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Iterations {
    /// The place of all its waits among others, taken from their numbers.
    pub anchor: u64,
    /// How many there are to be, unless a loop condition ends them.
    pub total: u32,
    pub started: u32,
    pub completed: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Rc<Value>>,
    /// The output elements so far, with their ordinals.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<(u32, Rc<Value>)>,
}

impl Iterations {
    /// An iteration that did not complete leaves null at its index.
    pub fn into_list(self) -> Vec<Value> {
        let mut list = vec![Value::Null; self.total as usize];
        for (ordinal, element) in self.outputs {
            list[ordinal as usize] = Rc::unwrap_or_clone(element);
        }
        list
    }
}

/// One completion of an activity. In a list it follows the `span` completions from within it, so that nesting needs no
/// recursion.
pub struct Completion {
    pub node: NodeIx,
    pub span: usize,
    /// What the activity could read as it completed.
    pub data: Variables,
}

impl Scope {
    pub fn new(instance: InstanceKey, owner: Option<TrackKey>, role: Role) -> Self {
        Self {
            instance,
            owner,
            role,
            tracks: Roster::Empty,
            waits: Roster::Empty,
            joins: BTreeMap::new(),
            watching: BTreeSet::new(),
            completed: Vec::new(),
        }
    }

    pub fn is_body(&self) -> bool {
        matches!(self.role, Role::Body | Role::AdHoc { .. })
    }

    pub fn iterations(&self) -> Option<&Iterations> {
        if let Role::Iterations(iterations) = &self.role {
            Some(iterations)
        } else {
            None
        }
    }

    pub fn iterations_mut(&mut self) -> Option<&mut Iterations> {
        if let Role::Iterations(iterations) = &mut self.role {
            Some(iterations)
        } else {
            None
        }
    }
}
