//! Makes the steps to a suspect again, on a new engine, and notes the way of each token.

use super::fingerprint::fingerprint;
use super::plan::Plan;
use super::search::{Edge, Search, StateIx};
use super::suspects::Suspect;
use super::world::{Step, World};
use crate::api::{Detail, Event, EventType, Passage};
use crate::state::TrackKey;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

const EVENTS: [EventType; 3] = [
    EventType::TrackStarted,
    EventType::ElementCompleted,
    EventType::FlowTaken,
];

/// One run, up to the state that shows a trouble.
pub struct Run {
    pub world: World,
    pub steps: Vec<Step>,
    pub passages: Vec<Passage>,
    /// For each passage, the one that its token made before.
    earlier: Vec<Option<usize>>,
    /// For each track's id, its latest passage, which may be that of its parent.
    latest: FxHashMap<String, usize>,
}

/// Finds the ways to the states that a search has visited.
pub struct Routes<'a> {
    search: &'a Search,
    /// For each state, the last edge of a shortest way to it.
    shortest: Vec<Option<Edge>>,
    /// For each state, the edge by which the search first came to it.
    first: Vec<Option<Edge>>,
}

impl<'a> Routes<'a> {
    pub fn new(search: &'a Search) -> Self {
        let count = search.fingerprints.len();
        let (mut first, mut leaving) = (vec![None; count], vec![Vec::new(); count]);
        for edge in search.edges.iter().filter(|edge| edge.to != 0) {
            first[edge.to as usize].get_or_insert(*edge);
            leaving[edge.from as usize].push(edge);
        }
        let (mut shortest, mut pending) = (vec![None; count], VecDeque::from([0]));
        while let Some(state) = pending.pop_front() {
            for &edge in &leaving[state as usize] {
                if shortest[edge.to as usize].is_none() {
                    shortest[edge.to as usize] = Some(*edge);
                    pending.push_back(edge.to);
                }
            }
        }
        Self {
            search,
            shortest,
            first,
        }
    }

    /// States that differ only beyond a bound count as one, so the shortest way may not be a run. The first way is.
    pub fn run_to(&self, suspect: &Suspect) -> Run {
        let (run, is_whole) = self.follow(&self.shortest, suspect);
        if is_whole {
            run
        } else {
            self.follow(&self.first, suspect).0
        }
    }

    fn follow(&self, last_edges: &[Option<Edge>], suspect: &Suspect) -> (Run, bool) {
        let plan = &self.search.plan;
        let edge_to = |state: StateIx| last_edges[state as usize];
        let way: Vec<_> = std::iter::successors(edge_to(suspect.state), |edge| edge_to(edge.from)).collect();
        let mut run = Run::new(self.search.initial.fork());
        for edge in way.into_iter().rev() {
            let target = self.search.fingerprints[edge.to as usize];
            if !run.advance(plan, edge, &|world, _| fingerprint(plan, world) == target) {
                return (run, false);
            }
        }
        let is_whole = suspect
            .last
            .is_none_or(|edge| run.advance(plan, edge, &|_, has_effect| has_effect));
        (run, is_whole)
    }
}

impl Run {
    fn new(mut world: World) -> Self {
        world.engine.subscribe(&EVENTS);
        Self {
            world,
            steps: Vec::new(),
            passages: Vec::new(),
            earlier: Vec::new(),
            latest: FxHashMap::default(),
        }
    }

    /// Makes that step at the edge's spot whose outcome is right, and returns whether there is one.
    fn advance(&mut self, plan: &Plan, edge: Edge, is_right: &dyn Fn(&World, bool) -> bool) -> bool {
        let mut candidates = self.world.steps(plan, &|spot| spot == edge.spot);
        while let Some(mut step) = candidates.pop() {
            step.guesses = edge.guesses;
            let before = (!candidates.is_empty()).then(|| self.world.fork());
            let effects = self.world.take(plan, &step);
            if is_right(&self.world, effects.fault.is_some() || !effects.unheard.is_empty()) {
                self.note(plan, edge.spot.process, effects.events);
                self.steps.push(step);
                return true;
            }
            if let Some(before) = before {
                self.world = before;
            }
        }
        false
    }

    fn note(&mut self, plan: &Plan, process: usize, events: Vec<Event>) {
        for event in events {
            let (Some(track), Some(element)) = (event.track_id, event.element_id) else {
                continue;
            };
            match (event.kind, event.detail) {
                (_, Detail::TrackStarted { parent_track_id }) => {
                    if let Some(&passage) = parent_track_id.and_then(|parent| self.latest.get(&parent)) {
                        self.latest.insert(track, passage);
                    }
                }
                (EventType::ElementCompleted, _) => self.pass(track, element),
                (EventType::FlowTaken, _) => {
                    // A parallel event-based gateway, and the track around iterations, leave without completing.
                    let graphs = std::iter::once(&plan.graphs[process]).chain(&plan.graphs);
                    let mut sources = graphs.filter_map(|graph| {
                        let flow = &graph.flows[*graph.flow_ids.get(element.as_str())?];
                        Some(&*graph.nodes[flow.source].place.id)
                    });
                    let source = sources.next().unwrap_or_default();
                    let is_noted = |&passage: &usize| self.passages[passage].element_id == source;
                    let last = self.passages.len().checked_sub(1);
                    if !last.as_ref().is_some_and(is_noted) {
                        self.pass(track, source.into());
                    } else if !self.latest.get(&track).is_some_and(is_noted) {
                        self.latest.extend(last.map(|last| (track, last)));
                    }
                    if let Some(passage) = self.passages.last_mut() {
                        passage.flows.push(element);
                    }
                }
                _ => {}
            }
        }
    }

    fn pass(&mut self, track: String, element_id: String) {
        self.earlier.push(self.latest.insert(track, self.passages.len()));
        self.passages.push(Passage {
            element_id,
            flows: Vec::new(),
        });
    }

    /// The passages of a token and of those that it was split from, the latest first.
    pub fn way_of(&self, track: TrackKey) -> Vec<usize> {
        let latest = self.latest.get(&self.world.state().track_id(track)).copied();
        std::iter::successors(latest, |&passage| self.earlier[passage]).collect()
    }
}
