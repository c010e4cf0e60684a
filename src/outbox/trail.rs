//! What a simulation has to know of its engine, as rows of small numbers. `pkg/src/simulate/world/trail.ts` reads them.
//!
//! An event names things by their ids, and costs several times as much as the step that makes it. A row names an
//! instance, a track or a wait by its slot in the state, which the next record gets once this one has ended. It names an
//! element by its place among the nodes, and then the flows, of its process.

use super::Site;
use crate::api::{Diagnostic, EventType, Status};
use crate::model::{FlowIx, Process, Version};
use crate::state::{Awaited, InstanceKey, State, Wait, WaitKey};
use rustc_hash::FxHashMap;
use slotmap::Key;
use std::rc::Rc;

const NONE: i32 = -1;

/// The first number of a row. Each comment lists the numbers that follow.
enum Row {
    /// The instance, its process, and the instance that has called it.
    Started,
    /// The instance, and its status. If it has failed, the next of the `failures` says why.
    Ended,
    /// The instance.
    Stuck,
    /// The instance, the node and the track.
    Entered,
    /// The instance and the track, which has completed an activity.
    Completed,
    /// The instance and the track, which was interrupted in an activity.
    Cancelled,
    /// The instance and the flow.
    FlowTaken,
    /// The instance, the node, the track, the wait, its kind, the iteration, and a count of elements on offer, which
    /// then follow.
    Opened,
    /// The wait, whose trigger has come.
    Resolved,
    /// The wait, which was cancelled.
    Withdrawn,
}

#[derive(Clone, Copy)]
enum WaitKind {
    Pause,
    ChoiceOfOne,
    ChoiceOfSeveral,
    /// An ad-hoc sub-process asks which element to start.
    Selection,
    Timer,
    Condition,
    /// A message, a signal, or an event that says no more than that it comes.
    Trigger,
    Join,
    Other,
}

#[derive(Clone, Default)]
pub struct Trail {
    pub numbers: Vec<i32>,
    pub failures: Vec<Diagnostic>,
    /// The number of each process, by the address of its version.
    processes: FxHashMap<usize, i32>,
    /// The key that each slot had last.
    instances: Vec<InstanceKey>,
    waits: Vec<WaitKey>,
}

impl Trail {
    /// The events that are to be subscribed to. Only an event log needs the departures from activities.
    pub fn event_types(tells_departures: bool) -> Vec<EventType> {
        use EventType::*;
        let mut types = vec![InstanceStarted, InstanceStuck, ElementEntered, FlowTaken];
        if tells_departures {
            types.extend([ElementCompleted, ElementCancelled]);
        }
        types
    }

    /// No other version may be deployed while it is kept.
    pub fn of(versions: &[Rc<Version>]) -> Self {
        let addresses = versions.iter().map(|version| Rc::as_ptr(version).addr());
        Self {
            processes: addresses.zip(0..).collect(),
            ..Self::default()
        }
    }

    pub fn instance_in(&self, slot: usize) -> InstanceKey {
        self.instances.get(slot).copied().unwrap_or_default()
    }

    pub fn wait_in(&self, slot: usize) -> WaitKey {
        self.waits.get(slot).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn add_event(&mut self, state: &State, kind: EventType, site: Site) {
        match (site, kind) {
            (Site::Token(key), EventType::ElementEntered) => {
                let track = state.track(key);
                self.add([Row::Entered as i32, slot(track.instance), track.node as i32, slot(key)]);
            }
            (Site::Token(key), _) if !state.node_of(key).is_activity() => {}
            (Site::Token(key), _) => {
                let is_completed = kind == EventType::ElementCompleted;
                let row = if is_completed { Row::Completed } else { Row::Cancelled };
                self.add([row as i32, slot(state.track(key).instance), slot(key)]);
            }
            (Site::Flow(track, flow), _) => {
                let instance = state.track(track).instance;
                let flow = place_of_flow(&state.instance(instance).version, flow);
                self.add([Row::FlowTaken as i32, slot(instance), flow]);
            }
            (Site::Instance(key), EventType::InstanceStarted) => self.add_start(state, key),
            (Site::Instance(key), _) => self.add([Row::Stuck as i32, slot(key)]),
            _ => debug_assert!(false, "only the events that have a row are subscribed to"),
        }
    }

    fn add_start(&mut self, state: &State, key: InstanceKey) {
        let instance = state.instance(key);
        let process = self.processes.get(&Rc::as_ptr(&instance.version).addr());
        let process = process.copied().unwrap_or(NONE);
        let caller = instance.caller.map_or(NONE, |track| slot(state.track(track).instance));
        remember(&mut self.instances, key);
        self.add([Row::Started as i32, slot(key), process, caller]);
    }

    pub fn add_ending(&mut self, key: InstanceKey, status: Status, error: Option<&Diagnostic>) {
        self.failures.extend(error.cloned());
        let status = match status {
            Status::Completed => 0,
            Status::Terminated => 1,
            Status::Failed => 2,
        };
        self.add([Row::Ended as i32, slot(key), status]);
    }

    pub fn add_opening(&mut self, state: &State, key: WaitKey) {
        let wait = state.wait(key);
        let kind = kind_of(state, key);
        remember(&mut self.waits, key);
        self.add([
            Row::Opened as i32,
            slot(state.instance_of(wait.owner)),
            wait.node as i32,
            wait.owner.track().map_or(NONE, slot),
            slot(key),
            kind as i32,
            state.iteration_of(wait.owner).map_or(NONE, |ordinal| ordinal as i32),
            0,
        ]);
        if matches!(
            kind,
            WaitKind::ChoiceOfOne | WaitKind::ChoiceOfSeveral | WaitKind::Selection
        ) {
            let first_offer = self.numbers.len();
            self.add_offers(state, wait);
            self.numbers[first_offer - 1] = (self.numbers.len() - first_offer) as i32;
        }
    }

    fn add_offers(&mut self, state: &State, wait: &Wait) {
        let process = state.version_of(wait.owner);
        let node = &process.nodes[wait.node];
        if let Awaited::Choice { flows, .. } = &wait.awaited {
            for &flow in &node.outgoing {
                if flows.contains(&process.flows[flow].place.id) {
                    self.numbers.push(place_of_flow(process, flow));
                }
            }
        } else {
            for &element in node.body.starts() {
                self.numbers.push(element as i32);
            }
        }
    }

    pub fn add_closing(&mut self, key: WaitKey, is_resolved: bool) {
        let row = if is_resolved { Row::Resolved } else { Row::Withdrawn };
        self.add([row as i32, slot(key)]);
    }

    #[inline(always)]
    fn add<const LENGTH: usize>(&mut self, row: [i32; LENGTH]) {
        self.numbers.extend_from_slice(&row);
    }
}

/// The id of each element of a process, in the order of their places.
pub fn element_ids(process: &Process) -> impl Iterator<Item = &str> {
    let nodes = process.nodes.iter().map(|node| &node.place);
    let flows = process.flows.iter().map(|flow| &flow.place);
    nodes.chain(flows).map(|place| &*place.id)
}

/// The id of the element with this place, or an empty one.
pub fn element_id(process: &Process, place: usize) -> &str {
    match process.nodes.get(place) {
        Some(node) => &node.place.id,
        None => process
            .flows
            .get(place - process.nodes.len())
            .map_or("", |flow| &flow.place.id),
    }
}

fn place_of_flow(process: &Process, flow: FlowIx) -> i32 {
    (process.nodes.len() + flow) as i32
}

/// The lower half of a key is its slot.
#[inline(always)]
fn slot(key: impl Key) -> i32 {
    key.data().as_ffi() as i32
}

fn remember<K: Key>(keys: &mut Vec<K>, key: K) {
    let index = slot(key) as usize;
    if keys.len() <= index {
        keys.resize(index + 1, K::default());
    }
    keys[index] = key;
}

fn kind_of(state: &State, key: WaitKey) -> WaitKind {
    match state.wait(key).awaited {
        Awaited::Pause => WaitKind::Pause,
        Awaited::Choice { multiple: false, .. } => WaitKind::ChoiceOfOne,
        Awaited::Choice { multiple: true, .. } => WaitKind::ChoiceOfSeveral,
        Awaited::Trigger if state.asker_at(key).is_some() => WaitKind::Selection,
        Awaited::Timer(_) | Awaited::Backoff { .. } => WaitKind::Timer,
        Awaited::Condition { .. } => WaitKind::Condition,
        Awaited::Message(_) | Awaited::Signal(_) | Awaited::Trigger => WaitKind::Trigger,
        Awaited::Join => WaitKind::Join,
        Awaited::Job { .. } | Awaited::User(_) | Awaited::Incident { .. } => WaitKind::Other,
    }
}
