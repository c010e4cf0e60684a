//! Everything that a step may read or change.

use crate::api::{Detail, Error, EventType, Limits, OnFault, Variables};
use crate::evaluation::Evaluation;
use crate::hub::Hub;
use crate::memory::MemoryLimit;
use crate::model::{Node, NodeIx, Process, Registry, Sandbox, Version};
use crate::outbox::{Facts, Outbox, Site};
use crate::state::{Chain, InstanceKey, Owner, ScopeKey, State, TrackKey, WaitKey};
use crate::zones::TimeZone;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone)]
pub struct Runtime {
    pub settings: Settings,
    pub registry: Registry,
    pub state: State,
    pub hub: Hub,
    pub sandbox: Sandbox,
    pub outbox: Outbox,
    pub agenda: Agenda,
}

/// What belongs to an engine, and not to its saved state.
#[derive(Clone)]
pub struct Settings {
    pub limits: Limits,
    pub memory: MemoryLimit,
    pub on_fault: OnFault,
    pub time_zone: TimeZone,
    pub pauses: Pauses,
    /// The job types and element ids for which the host has a handler.
    pub served: FxHashSet<String>,
}

impl Settings {
    /// Refuses variables that are too deep or too large, or for which the memory has no room.
    pub fn admit(&self, variables: &Variables) -> Result<(), Error> {
        variables.check(&self.limits)?;
        self.memory.admit_variables(variables)
    }

    /// As `admit`, for a call that brings new work.
    pub fn admit_new_work(&self, variables: &Variables) -> Result<(), Error> {
        variables.check(&self.limits)?;
        self.memory.admit_new_work()
    }
}

/// Where tokens pause.
#[derive(Clone)]
pub enum Pauses {
    Everywhere,
    At(FxHashSet<String>),
}

impl Pauses {
    #[inline(always)]
    pub fn are_set(&self) -> bool {
        !matches!(self, Self::At(ids) if ids.is_empty())
    }

    pub fn cover(&self, node: &Node) -> bool {
        match self {
            Self::Everywhere => true,
            Self::At(ids) => !ids.is_empty() && ids.contains(&*node.place.id),
        }
    }
}

/// What a step or command has set off. It is worked off before the next step, and so is never saved.
#[derive(Clone, Default)]
pub struct Agenda {
    pub arming: VecDeque<Arming>,
    /// New subscriptions, for which the inbox may have something.
    pub subscriptions: Vec<WaitKey>,
    pub conditions: Vec<WaitKey>,
    /// Joins at which a queued token was cancelled.
    pub left_joins: Vec<(ScopeKey, NodeIx)>,
    /// Scopes whose joins or completion must be looked at.
    pub scopes: VecDeque<ScopeKey>,
    pub freed_keys: VecDeque<FreedKey>,
    /// Instances that may have become stuck.
    pub maybe_stuck: Vec<InstanceKey>,
    /// The event that is throwing. If its own throw interrupts it, it still counts as completed.
    pub thrower: Option<TrackKey>,
    /// Tracks that have ended, and whose futures have yet to be told.
    pub ended_tracks: Vec<TrackKey>,
    /// Work beyond the plain step, such as a search, that is yet to be charged to the budget.
    pub effort: u32,
}

impl Agenda {
    /// Whether `settle` would find anything to do.
    #[inline(always)]
    pub fn needs_settling(&self) -> bool {
        let has_events = !(self.arming.is_empty() && self.subscriptions.is_empty() && self.conditions.is_empty());
        let has_scopes = !(self.left_joins.is_empty() && self.scopes.is_empty());
        let has_instances = !(self.freed_keys.is_empty() && self.maybe_stuck.is_empty());
        has_events || has_scopes || has_instances
    }
}

/// A trigger to be armed once the step is over. If that fails, no phase of a track could be repeated, so the trigger
/// gets an incident of its own.
#[derive(Clone)]
pub struct Arming {
    pub owner: Owner,
    pub node: NodeIx,
    pub trigger: usize,
    /// It has fired before, so a condition must turn false before it can fire again.
    pub again: bool,
}

/// An instance that a message with this key had started has ended, so the next such message may start the process.
#[derive(Clone)]
pub struct FreedKey {
    pub process_id: Rc<str>,
    pub key: Rc<str>,
    pub chain: Chain,
}

/// A track at a node, with what stays the same while it is there.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub track: TrackKey,
    pub instance: InstanceKey,
    pub scope: ScopeKey,
    /// Set if the track is one iteration of its node.
    pub ordinal: Option<u32>,
    /// The track works for the ad-hoc sub-process that it is at, from within.
    pub is_part: bool,
    pub process: &'a Process,
    pub node: &'a Node,
    pub index: NodeIx,
}

impl<'a> Token<'a> {
    #[inline(always)]
    pub fn of(state: &State, key: TrackKey, process: &'a Process) -> Self {
        let track = state.track(key);
        Self {
            track: key,
            instance: track.instance,
            scope: track.scope,
            ordinal: track.ordinal,
            is_part: track.is_part,
            process,
            node: &process.nodes[track.node],
            index: track.node,
        }
    }

    pub fn owner(self) -> Owner {
        Owner::Track(self.track)
    }

    /// Whether it stands for all the iterations of its node, and does none of the work itself.
    #[inline(always)]
    pub fn is_host(self) -> bool {
        self.node.iteration.is_some() && self.ordinal.is_none() && !self.is_part
    }
}

impl Runtime {
    pub fn new(limits: Limits, on_fault: OnFault, time_zone: TimeZone, state: State, sandbox: Sandbox) -> Self {
        Self {
            settings: Settings {
                limits,
                memory: MemoryLimit::of(&limits),
                on_fault,
                time_zone,
                pauses: Pauses::At(FxHashSet::default()),
                served: FxHashSet::default(),
            },
            registry: Registry::default(),
            state,
            hub: Hub::default(),
            sandbox,
            outbox: Outbox::default(),
            agenda: Agenda::default(),
        }
    }

    /// A runtime for a state that is only tried out. It has these limits, no deployments and no listener.
    pub fn scratch(&self, state: State, on_fault: OnFault) -> Self {
        let (limits, time_zone) = (self.settings.limits, self.settings.time_zone.clone());
        let mut scratch = Self::new(limits, on_fault, time_zone, state, self.sandbox.clone());
        scratch.hub = Hub::of(&scratch.state, &scratch.registry);
        scratch
    }

    pub fn evaluate(&mut self) -> Evaluation<'_> {
        self.evaluate_with_registry().0
    }

    pub fn evaluate_with_registry(&mut self) -> (Evaluation<'_>, &Registry) {
        let Self {
            state,
            sandbox,
            agenda,
            registry,
            ..
        } = self;
        (
            Evaluation {
                state,
                sandbox,
                effort: &mut agenda.effort,
            },
            registry,
        )
    }

    /// Counts an event, and builds it only if somebody subscribed to its type.
    #[inline(always)]
    pub fn emit<T: Into<Facts>>(&mut self, kind: EventType, site: Site, detail: impl FnOnce(&State) -> T) {
        self.state.count_event();
        if self.outbox.wants(kind) && !self.outbox.add_to_trail(&self.state, kind, site) {
            self.outbox
                .add_event(&self.state, kind, site, detail(&self.state).into());
        }
    }

    /// Emits an event that says no more than its type and place.
    #[inline(always)]
    pub fn emit_plain(&mut self, kind: EventType, site: Site) {
        self.emit(kind, site, |_| Detail::None {});
    }

    /// The process of a track or scope, to be read while the state changes.
    #[inline]
    pub fn version_of(&self, owner: Owner) -> Rc<Version> {
        self.state.version_of(owner).clone()
    }

    /// Charges work to the budget, in steps.
    pub fn charge(&mut self, effort: u32) {
        self.agenda.effort = self.agenda.effort.saturating_add(effort);
    }

    /// Has the scope looked at after the step, if it may then complete or one of its joins may fire.
    #[inline(always)]
    pub fn check_scope_later(&mut self, key: ScopeKey) {
        let scope = self.state.scope(key);
        if scope.tracks.is_empty() || scope.has_watching_joins() {
            self.put_on_agenda(key);
        }
    }

    #[inline(never)]
    fn put_on_agenda(&mut self, key: ScopeKey) {
        if self.agenda.scopes.back() != Some(&key) {
            self.agenda.scopes.push_back(key);
        }
    }
}
