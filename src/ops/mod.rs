//! What nodes share: commit, arm, throw, cancel, reachability. Operations change records and queue work; they never
//! run a node, so nothing here recurses.

mod arm;
mod calls;
mod cancel;
mod chains;
mod commit;
mod compensation;
mod conditions;
mod decisions;
mod emit;
mod errors;
mod evaluate;
mod faults;
mod fire;
mod inbox;
mod instances;
mod jobs;
mod mappings;
mod messages;
mod reach;
mod scopes;
mod signals;
mod starts;
mod throws;
mod timers;
mod tracks;
mod view;
mod waits;

pub use arm::Arming;
pub use errors::Thrown;
pub use evaluate::{Vantage, as_text, tolerates, wrong_kind};
pub use inbox::HOUR;
pub use instances::Start;
pub use messages::Route;
pub use reach::Search;

use crate::api::{Diagnostic, Event, Options, Outcome};
use crate::hub::Hub;
use crate::model::{Node, Process, Registry, Sandbox, Version};
use crate::state::{Chain, Ids, InstanceKey, Owner, ScopeKey, State, TrackKey, WaitKey};
use rustc_hash::FxHashSet;
use std::{cell::OnceCell, collections::VecDeque, rc::Rc};

/// Why a token cannot go on.
pub type Fault = Box<Diagnostic>;

/// Everything that a step may read or change.
pub struct Runtime {
    pub options: Options,
    pub now: i64,
    pub registry: Registry,
    pub state: State,
    pub hub: Hub,
    pub sandbox: Sandbox,
    pub outbox: Outbox,
    pub agenda: Agenda,
    pub pauses: Pauses,
    /// The names for which the host has a handler. A simulation passes over other jobs.
    pub served: FxHashSet<String>,
    /// The event that is throwing. If its own throw interrupts it, it still counts as completed.
    pub thrower: Option<TrackKey>,
    /// Tracks that are gone, while their futures may not know it yet.
    pub retired: Vec<TrackKey>,
    /// Work beyond the plain step, such as searches, to be charged to the budget.
    pub effort: u32,
    pub ids: OnceCell<Ids>,
    /// That of the last evaluation outside any instance. It is not saved.
    pub aside_seed: Option<u64>,
    /// Some hosts have entropy only while they serve a request, so the seed is drawn when first needed.
    pub entropy: Box<dyn Fn() -> u64>,
}

/// Where tokens pause.
pub enum Pauses {
    Everywhere,
    At(FxHashSet<String>),
}

impl Pauses {
    pub fn cover(&self, node: &Node) -> bool {
        match self {
            Self::Everywhere => true,
            Self::At(ids) => !ids.is_empty() && ids.contains(&*node.place.id),
        }
    }
}

/// What a step or command has set off, to be settled before the next. Empty between steps, so never saved.
#[derive(Default)]
pub struct Agenda {
    pub arming: VecDeque<Arming>,
    /// New subscriptions, for which the inbox may have something.
    pub subscriptions: Vec<WaitKey>,
    pub conditions: Vec<WaitKey>,
    /// The process, key and chain of instances that a message with that key had started, and that have ended.
    pub freed_keys: VecDeque<(Rc<str>, Rc<str>, Rc<Chain>)>,
    /// Scopes whose joins or completion must be looked at.
    pub scopes: VecDeque<ScopeKey>,
    /// Instances that may have become stuck.
    pub stirred: Vec<InstanceKey>,
}

/// What the next report will hold.
#[derive(Default)]
pub struct Outbox {
    /// A bit for each type of event that somebody subscribed to.
    pub wanted: u32,
    pub events: Vec<Event>,
    pub jobs: Vec<WaitKey>,
    pub cancelled_jobs: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

/// A track and the node that it is at.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub track: TrackKey,
    pub process: &'a Process,
    pub node: &'a Node,
}

impl Token<'_> {
    pub fn owner(self) -> Owner {
        Owner::Track(self.track)
    }
}

impl Runtime {
    pub fn new(options: Options, sandbox: Sandbox, entropy: Box<dyn Fn() -> u64>) -> Self {
        Self {
            options,
            now: 0,
            registry: Registry::default(),
            state: State::default(),
            hub: Hub::default(),
            sandbox,
            outbox: Outbox::default(),
            agenda: Agenda::default(),
            pauses: Pauses::At(FxHashSet::default()),
            served: FxHashSet::default(),
            thrower: None,
            retired: Vec::new(),
            effort: 0,
            ids: OnceCell::new(),
            aside_seed: None,
            entropy,
        }
    }

    pub fn ids(&self) -> &Ids {
        self.ids
            .get_or_init(|| Ids::new(self.options.seed.unwrap_or_else(&self.entropy)))
    }

    pub fn version(&self, instance: InstanceKey) -> Rc<Version> {
        self.state.instances[instance].version.clone()
    }

    pub fn version_of(&self, owner: Owner) -> Rc<Version> {
        self.version(self.state.instance_of(owner))
    }

    /// Notes that a token of the scope has moved or died.
    pub fn touch(&mut self, key: ScopeKey) {
        let scope = &self.state.scopes[key];
        if (scope.tracks.is_empty() || !scope.watching.is_empty()) && self.agenda.scopes.back() != Some(&key) {
            self.agenda.scopes.push_back(key);
        }
    }
}
