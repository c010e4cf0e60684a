use super::{Roster, ScopeKey, TrackKey, WaitKey};
use crate::api::Variables;
use crate::model::Version;
use std::{cell::Cell, collections::VecDeque, rc::Rc};

pub struct Instance {
    pub id: Rc<str>,
    /// Its place in the order of starts.
    pub number: u64,
    pub version: Rc<Version>,
    pub key: Option<Rc<str>>,
    /// A message with that key started it, so no other such message starts the process while it lives.
    pub holds_key: bool,
    pub variables: Variables,
    /// The track at the call activity that started it, and how many calls deep that makes it.
    pub caller: Option<TrackKey>,
    pub depth: u32,
    /// Shared by all instances under one outermost caller, so its count of references is their number.
    pub family: Option<Rc<()>>,
    pub root: ScopeKey,
    /// Tracks that can move, in the order of their turns. Keys of cancelled tracks are skipped when they come up.
    pub ready: VecDeque<TrackKey>,
    /// Tracks about to throw a signal. They get a turn only when no other is ready.
    pub throwers: VecDeque<TrackKey>,
    /// Its ticket in the rotation, if it is in there.
    pub turn: Option<u64>,
    pub tracks_made: u64,
    pub chain: Rc<Chain>,
    /// `instance.stuck` was emitted, and nothing has moved since.
    pub stuck: bool,
    /// When a cycle last fired. A token that loops back within that millisecond waits for the next occurrence.
    pub cycle_fired: Option<i64>,
    /// Waits that a commit may end, oldest first.
    pub watchers: Roster<u64, WaitKey>,
    /// Cached: its live tracks, and how many of them only wait for other tokens of the instance.
    pub tracks: u32,
    pub passive_tracks: u32,
}

/// Steps since the last outside input.
pub struct Chain {
    pub number: u64,
    pub steps: Cell<u32>,
}

impl Instance {
    /// The depth and the family of an instance that this one calls.
    pub fn descent(&mut self) -> (u32, Option<Rc<()>>) {
        (self.depth + 1, Some(self.family.get_or_insert_default().clone()))
    }

    pub fn track_id(&self, number: u64) -> String {
        format!("{}:{number}", self.id)
    }

    /// Its process id and key, if it keeps other messages with that key from starting the process.
    pub fn held_key(&self) -> Option<(Rc<str>, Rc<str>)> {
        self.key
            .clone()
            .filter(|key| self.holds_key && !key.is_empty())
            .map(|key| (self.version.id().clone(), key))
    }

    pub fn new(id: Rc<str>, number: u64, version: Rc<Version>, chain: Rc<Chain>) -> Self {
        Self {
            id,
            number,
            version,
            key: None,
            holds_key: false,
            variables: Variables::default(),
            caller: None,
            depth: 0,
            family: None,
            root: ScopeKey::default(),
            ready: VecDeque::new(),
            throwers: VecDeque::new(),
            turn: None,
            tracks_made: 0,
            chain,
            stuck: false,
            cycle_fired: None,
            watchers: Roster::Empty,
            tracks: 0,
            passive_tracks: 0,
        }
    }
}
