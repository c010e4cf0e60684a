//! Visits the states depth first, and finds their strongly connected components on the way, as Tarjan does.
//!
//! Every run leads into a component that nothing leaves. The model is sound if each of those is an end.

use super::fingerprint::fingerprint;
use super::graph::Nodes;
use super::plan::{Plan, Spot};
use super::reduction::Reduction;
use super::survey::{Excess, pile_of_messages, survey};
use super::suspects::{Suspects, Trouble};
use super::world::{Action, Step, World};
use crate::api::{Diagnostic, ErrorCode};
use crate::state::{InstanceKey, Phase};
use rustc_hash::FxHashMap;

/// After the first error, so many more states are searched for others.
const STATES_AFTER_ERROR: usize = 2_000;
/// The states that the search will come back to may hold so many records in all, which is about 150 MB.
const HELD_RECORDS: usize = 400_000;

/// The number of a state, in the order of the first visits.
pub type StateIx = u32;

/// A step between two states, with what is needed to make it again.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: StateIx,
    pub to: StateIx,
    pub spot: Spot,
    pub guesses: u32,
}

/// A state whose steps are being tried.
struct Frame {
    state: StateIx,
    /// It is given up with the last step, and is then no longer needed.
    world: Option<World>,
    /// The steps that are left, the next one last.
    steps: Vec<Step>,
    /// The oldest state of an unfinished component that it leads to.
    low: StateIx,
    /// How many edges there were before its first.
    first_edge: usize,
    /// It tries the steps of a state that an earlier frame had reduced.
    is_repeat: bool,
    /// Its steps are those of one token.
    is_reduced: bool,
    /// The next three also cover the states after it in the same component.
    has_unreduced: bool,
    has_exit: bool,
    excess: Option<Excess>,
}

pub struct Search {
    pub plan: Plan,
    pub initial: World,
    pub reduction: Option<Reduction>,
    /// With this, the search only asks whether that instance can end, and goes on through unsafe states.
    pub watched: Option<InstanceKey>,
    pub fingerprints: Vec<u64>,
    pub edges: Vec<Edge>,
    pub suspects: Suspects,
    /// For each process, the nodes that have run.
    pub ran: Vec<Nodes>,
    /// The bounds that the search has met.
    pub excesses: Vec<Excess>,
    pub has_reached_end: bool,
    /// The search has stopped early, or some state could only go on beyond a bound.
    pub is_cut_short: bool,
    max_states: usize,
    known: FxHashMap<u64, StateIx>,
    /// For each state, whether its component is finished.
    is_finished: Vec<bool>,
    unfinished: Vec<StateIx>,
    frames: Vec<Frame>,
    held_records: usize,
    /// The world that last closed a cycle, with its state.
    last_in_cycle: Option<(StateIx, World)>,
}

fn records_in(world: &World) -> usize {
    let (instances, tracks, waits) = world.state().sizes();
    8 + 3 * instances + tracks + waits
}

impl Search {
    pub fn new(plan: Plan, initial: World, max_states: usize) -> Self {
        Self {
            reduction: Some(Reduction::new(&plan)),
            ran: plan.graphs.iter().map(|graph| Nodes::none(graph)).collect(),
            plan,
            initial,
            watched: None,
            fingerprints: Vec::new(),
            edges: Vec::new(),
            suspects: Suspects::default(),
            excesses: Vec::new(),
            has_reached_end: false,
            is_cut_short: false,
            max_states,
            known: FxHashMap::default(),
            is_finished: Vec::new(),
            unfinished: Vec::new(),
            frames: Vec::new(),
            held_records: 0,
            last_in_cycle: None,
        }
    }

    /// Makes up to so many steps, and returns whether the search is over.
    pub fn run(&mut self, budget: u32) -> bool {
        if self.fingerprints.is_empty() {
            let world = self.initial.fork();
            self.open(fingerprint(&self.plan, &world), world);
        }
        for _ in 0..budget {
            let Some(frame) = self.frames.last_mut() else { break };
            match frame.steps.pop() {
                Some(step) => self.make(step),
                None => self.close(),
            }
            if self.watched.is_some() && self.has_reached_end {
                self.frames.clear();
            } else if self.held_records > HELD_RECORDS {
                self.stop();
            }
        }
        self.frames.is_empty()
    }

    pub fn stop(&mut self) {
        self.is_cut_short |= !self.frames.is_empty() || self.fingerprints.is_empty();
        self.frames.clear();
    }

    fn make(&mut self, step: Step) {
        let Some(frame) = self.frames.last_mut() else { return };
        // Of the steps that a reduction picks, only those of an iteration ask the data, and so may be made again.
        let is_last = frame.steps.is_empty() && frame.is_reduced && self.plan.node(step.spot).iteration.is_none();
        let mut world = match frame.world.take_if(|_| is_last) {
            Some(world) => {
                self.held_records -= records_in(&world);
                world
            }
            None => frame.world.as_ref().unwrap_or(&self.initial).fork(),
        };
        let effects = world.take(&self.plan, &step);
        debug_assert!(!is_last || effects.guesses_asked == 0);
        frame.steps.extend(step.with_other_guesses(&effects));
        if let Action::Turn(track, _) = step.action {
            let state = world.state();
            if state
                .live_track(track)
                .is_none_or(|track| track.phase != Phase::Joining)
            {
                self.ran[step.spot.process].insert(step.spot.node);
            }
        }

        let pile = pile_of_messages(&self.plan, &world.state());
        self.excesses.extend(pile.filter(|pile| !self.excesses.contains(pile)));

        let hash = fingerprint(&self.plan, &world);
        let known = self.known.get(&hash).copied();
        let is_over_limit = |fault: &Diagnostic| fault.code == ErrorCode::LimitExceeded.as_str();
        let is_full = known.is_none() && self.fingerprints.len() >= self.max_states;
        if is_full || effects.fault.as_ref().is_some_and(is_over_limit) {
            return self.stop();
        }
        let edge = Edge {
            from: frame.state,
            to: known.unwrap_or(self.fingerprints.len() as StateIx),
            spot: step.spot,
            guesses: step.guesses,
        };
        let has_failed = self.suspects.add_effects(&self.plan, edge, effects);
        if has_failed {
            frame.has_exit = true;
            return self.note_error();
        }
        self.edges.push(edge);
        match known {
            Some(state) if self.is_finished[state as usize] => frame.has_exit = true,
            Some(state) => {
                frame.low = frame.low.min(state);
                self.last_in_cycle = Some((state, world));
            }
            None => self.open(hash, world),
        }
    }

    /// Visits a new state.
    fn open(&mut self, hash: u64, world: World) {
        let state = self.fingerprints.len() as StateIx;
        let found = survey(&self.plan, &world, &mut self.ran);
        let collision = found.collision.filter(|_| self.watched.is_none());
        if let (Some(excess), None, Some(frame)) = (found.excess, collision, self.frames.last_mut()) {
            // The state is not kept, so each step that leads to it is seen to end at the bound.
            self.edges.pop();
            frame.excess = Some(excess);
            if !self.excesses.contains(&excess) {
                self.excesses.push(excess);
            }
            if let Excess::Recursion(call) = excess {
                self.suspects.note_recursion(frame.state, call);
            }
            return;
        }
        self.known.insert(hash, state);
        self.fingerprints.push(hash);
        self.is_finished.push(true);

        let has_ended = match self.watched {
            Some(instance) => world.state().live_instance(instance).is_none(),
            None => world.has_ended(&self.plan),
        };
        if let Some(collision) = collision {
            let process = collision.process;
            let node = self.plan.graphs[process].merge_before(collision.flow);
            self.suspects.add(state, Trouble::Unsafe(Spot { process, node }));
            self.note_error();
        } else if has_ended {
            self.has_reached_end = true;
            self.suspects.add_leftovers(&self.plan, state, &world);
        } else {
            self.is_finished[state as usize] = false;
            self.unfinished.push(state);
            let reduction = self.reduction.as_mut().filter(|_| world.begun == self.plan.pools.len());
            let reduced = reduction.and_then(|reduction| reduction.steps(&self.plan, &world));
            return self.push(state, world, reduced, false);
        }
        if let Some(frame) = self.frames.last_mut() {
            frame.has_exit = true;
        }
    }

    fn push(&mut self, state: StateIx, world: World, reduced: Option<Vec<Step>>, is_repeat: bool) {
        let is_reduced = reduced.is_some();
        let mut steps = reduced.unwrap_or_else(|| world.steps(&self.plan, &|_| true));
        steps.reverse();
        self.held_records += records_in(&world);
        self.frames.push(Frame {
            state,
            world: Some(world),
            steps,
            low: state,
            first_edge: self.edges.len(),
            is_repeat,
            is_reduced,
            has_unreduced: !is_reduced,
            has_exit: false,
            excess: None,
        });
    }

    /// Leaves a state whose steps have all been tried.
    fn close(&mut self) {
        let Some(mut frame) = self.frames.pop() else { return };
        let own_world = frame.world.take();
        self.held_records -= own_world.as_ref().map_or(0, records_in);
        let is_root = frame.low == frame.state && !frame.is_repeat;
        if is_root && !frame.has_exit {
            let in_cycle = self.last_in_cycle.take().filter(|(state, _)| *state >= frame.state);
            let in_cycle = in_cycle.filter(|(state, _)| !self.is_finished[*state as usize]);
            let inside = in_cycle.or(own_world.map(|world| (frame.state, world)));
            match inside {
                // A token that goes round in circles must not keep the others from ever moving.
                Some((state, world)) if !frame.has_unreduced => {
                    self.frames.push(frame);
                    return self.push(state, world, None, true);
                }
                Some((state, world)) if frame.excess.is_none() => self.note_dead_end(&frame, state, &world),
                _ => self.is_cut_short |= !matches!(frame.excess, Some(Excess::Recursion(_))),
            }
        }
        if is_root {
            while let Some(state) = self.unfinished.pop_if(|state| *state >= frame.state) {
                self.is_finished[state as usize] = true;
            }
        }
        let Some(parent) = self.frames.last_mut() else { return };
        if is_root {
            parent.has_exit = true;
        } else {
            parent.low = parent.low.min(frame.low);
            parent.has_exit |= frame.has_exit;
            parent.excess = parent.excess.or(frame.excess);
            parent.has_unreduced |= frame.has_unreduced;
        }
    }

    /// Notes a component that is no end, and that nothing leaves. `world` is in one of its states.
    fn note_dead_end(&mut self, root: &Frame, state: StateIx, world: &World) {
        let movers = self.edges[root.first_edge..].iter().map(|edge| edge.spot).collect();
        self.suspects.add_dead_end(&self.plan, state, world, movers);
        self.note_error();
    }

    fn note_error(&mut self) {
        if self.watched.is_none() {
            self.max_states = self.max_states.min(self.fingerprints.len() + STATES_AFTER_ERROR);
        }
    }
}
