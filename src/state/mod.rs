//! The records of everything that runs. A snapshot is a copy of them.
//!
//! Other modules only read the records. Each change goes through a method of `State`, which keeps the phases, counts and
//! indexes true and marks what a store has to write. No method here knows a rule of BPMN.
//!
//! The module is compiled for size, so the few methods that every step calls many times are marked to be inlined.
//!
//! A key says where a record lies, and differs after a restore. Whatever decides an order uses the saved numbers instead.

mod chains;
mod changes;
mod compensation;
mod counters;
mod due_dates;
mod excerpt;
mod guesses;
mod index;
mod instance;
mod invariants;
mod join;
mod log;
mod lookup;
mod mail;
mod relocation;
mod roster;
mod schedule;
mod scope;
mod selection;
mod track;
mod variables;
mod wait;

pub use chains::Chain;
pub use changes::{Changes, Record, VARIABLES_PER_RECORD};
pub use compensation::Completion;
pub use counters::{Counters, Ids};
pub use guesses::Guesses;
pub use index::Facet;
pub use instance::Instance;
pub use join::{Join, Witness};
pub use log::{Chunk, Log};
pub use mail::{CopyFor, Envelope, SeenId};
pub use relocation::{TakenJoin, TrackPlace, WaitPlace};
pub use roster::Roster;
pub use scope::{Iterations, Role, Scope};
pub use selection::Selecting;
pub use track::{Compensable, Phase, Track};
pub use variables::Holder;
pub use wait::{Awaited, Owner, Resume, Subscription, Timer, TimerStart, Wait};

use rustc_hash::FxHashMap;
use slotmap::{SlotMap, new_key_type};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

new_key_type! {
    pub struct InstanceKey;
    pub struct ScopeKey;
    pub struct TrackKey;
    pub struct WaitKey;
}

type Tracks = SlotMap<TrackKey, Box<Track>>;

/// A clone shares only what never changes, and so runs on alone.
#[derive(Clone)]
pub struct State {
    now: i64,
    ids: Ids,
    counters: Counters,
    /// The records are boxed, because a table doubles as it grows and a WebAssembly memory never shrinks.
    instances: SlotMap<InstanceKey, Box<Instance>>,
    scopes: SlotMap<ScopeKey, Box<Scope>>,
    tracks: Tracks,
    waits: SlotMap<WaitKey, Box<Wait>>,
    instance_ids: FxHashMap<Rc<str>, InstanceKey>,
    wait_numbers: FxHashMap<u64, WaitKey>,
    chains: FxHashMap<u64, chains::SharedCount>,
    /// The instances that have ready tracks, in the order of their turns.
    rotation: VecDeque<InstanceKey>,
    /// An empty queue of ready tracks. It goes from instance to instance, so that one at rest keeps no room for turns.
    spare_queue: VecDeque<TrackKey>,
    /// The messages that wait for a receiver, by their number in the order of arrival.
    inbox: BTreeMap<u64, Envelope>,
    /// The ids that make a message a duplicate, each with the time until which it does.
    message_ids: BTreeMap<u64, SeenId>,
    /// By a number that orders them among the waits.
    timer_starts: BTreeMap<u64, TimerStart>,
    /// `None` unless a store takes the changes.
    changes: Option<Box<Changes>>,
    /// `None` until a query needs it.
    index: Option<Box<index::Index>>,
    /// In a debug build, the instances that have changed since their invariants were last checked.
    unchecked: Vec<InstanceKey>,
    guesses: Guesses,
}

impl State {
    pub fn new(now: i64, ids: Ids, counters: Counters) -> Self {
        Self {
            now,
            ids,
            counters,
            instances: SlotMap::default(),
            scopes: SlotMap::default(),
            tracks: SlotMap::default(),
            waits: SlotMap::default(),
            instance_ids: FxHashMap::default(),
            wait_numbers: FxHashMap::default(),
            chains: FxHashMap::default(),
            rotation: VecDeque::new(),
            spare_queue: VecDeque::new(),
            inbox: BTreeMap::new(),
            message_ids: BTreeMap::new(),
            timer_starts: BTreeMap::new(),
            changes: None,
            index: None,
            unchecked: Vec::new(),
            guesses: Guesses::default(),
        }
    }

    /// Makes room for so many instances, each with a track and a wait, so that the tables need not double on the way.
    pub fn reserve(&mut self, instances: usize) {
        self.instances.reserve(instances);
        self.scopes.reserve(instances);
        self.tracks.reserve(instances);
        self.waits.reserve(instances);
        self.instance_ids.reserve(instances);
        self.wait_numbers.reserve(instances);
        self.chains.reserve(instances);
    }

    /// The time, in milliseconds since 1970.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// The time so many milliseconds from now, or else the last that a snapshot can hold.
    pub fn time_after(&self, milliseconds: i64) -> i64 {
        self.now.saturating_add(milliseconds).min(Ids::MAX_EXACT as i64)
    }

    /// The time is kept within what a snapshot can hold.
    pub fn set_time(&mut self, now: i64) {
        self.now = now.clamp(-(Ids::MAX_EXACT as i64), Ids::MAX_EXACT as i64);
    }
}
