//! One state of the search: an engine, and the steps that lead on from it.

use super::graph::adds_tokens;
use super::plan::{Channel, Plan, REPEATS, Spot, caught_on};
use super::repeats::Firings;
use crate::api::{Diagnostic, Event, Move, MoveKind, Variables};
use crate::engine::{Engine, token_move, wait_moves};
use crate::hub::Topic;
use crate::model::{Kind, Node, NodeIx, Process, Trigger};
use crate::ops::scopes::instances::{self, Start};
use crate::ops::tokens::inbox;
use crate::state::{Awaited, Owner, Phase, State, TrackKey, Wait, WaitKey};
use std::cell::Ref;

pub struct World {
    pub engine: Engine,
    /// How many of the plan's pools have had their turn to begin. Nothing else happens before all have.
    pub begun: usize,
    pub firings: Firings,
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    /// Where it happens.
    pub spot: Spot,
    /// The answers to what the step asks of the data. The first `settled` of them are not varied any more.
    pub guesses: u32,
    pub settled: u32,
}

#[derive(Clone)]
pub enum Action {
    /// The next pool begins, at this start event.
    Begin(Option<NodeIx>),
    /// The next pool is left for the others to start.
    Skip,
    Turn(TrackKey, Move),
    End(Move),
    /// An incident of a running instance is put right.
    Retry(String),
}

/// What a step has brought about, beyond the next state.
#[derive(Default)]
pub struct Effects {
    pub guesses_asked: u32,
    /// Why an instance has failed.
    pub fault: Option<Diagnostic>,
    /// The messages that nothing could ever receive. They are not kept.
    pub unheard: Vec<Topic>,
    pub events: Vec<Event>,
}

/// Whether, and how, a wait can end.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Outside,
    /// Only another token can end it, or nothing at all.
    Inside,
    /// It has fired as often as is tried at once.
    Spent,
}

impl Step {
    fn new(action: Action, spot: Spot) -> Self {
        Self {
            action,
            spot,
            guesses: 0,
            settled: 0,
        }
    }

    /// The same step again, for each other answer that the data could have given it.
    pub fn with_other_guesses(&self, effects: &Effects) -> impl Iterator<Item = Self> + use<'_> {
        (self.settled..effects.guesses_asked.min(u32::BITS)).map(|position| Self {
            guesses: self.guesses | 1 << position,
            settled: position + 1,
            ..self.clone()
        })
    }
}

impl World {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            begun: 0,
            firings: Firings::default(),
        }
    }

    pub fn fork(&self) -> Self {
        Self {
            engine: self.engine.fork(),
            begun: self.begun,
            firings: self.firings.clone(),
        }
    }

    pub fn state(&self) -> Ref<'_, State> {
        Ref::map(self.engine.runtime(), |runtime| &runtime.state)
    }

    pub fn has_ended(&self, plan: &Plan) -> bool {
        self.begun == plan.pools.len() && self.state().sizes().0 == 0
    }

    /// Every step that can be made at the spots that are meant.
    pub fn steps(&self, plan: &Plan, is_meant: &dyn Fn(Spot) -> bool) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Some(pool) = plan.pools.get(self.begun) {
            let spot = Spot {
                process: pool.process,
                node: NodeIx::MAX,
            };
            steps.extend(pool.starts.iter().map(|&start| Step::new(Action::Begin(start), spot)));
            steps.extend(pool.is_optional.then(|| Step::new(Action::Skip, spot)));
            return steps;
        }
        let state = &*self.state();
        let spot = |owner, node| Spot {
            process: plan.process_of(state, owner),
            node,
        };
        for instance in state.rotation() {
            for track in state.ready_tracks(instance) {
                if is_meant(spot(Owner::Track(track), state.track(track).node)) {
                    steps.push(self.turn_of(plan, track));
                }
            }
        }
        for key in state.all_waits() {
            let wait = state.wait(key);
            if is_meant(spot(wait.owner, wait.node)) && self.source_of(plan, wait) == Source::Outside {
                self.add_endings(plan, key, &mut steps);
            }
        }
        steps
    }

    pub fn turn_of(&self, plan: &Plan, track: TrackKey) -> Step {
        let state = &*self.state();
        let spot = Spot {
            process: plan.process_of(state, Owner::Track(track)),
            node: state.track(track).node,
        };
        Step::new(Action::Turn(track, token_move(state, track)), spot)
    }

    pub fn add_endings(&self, plan: &Plan, key: WaitKey, steps: &mut Vec<Step>) {
        let state = &*self.state();
        let wait = state.wait(key);
        let spot = Spot {
            process: plan.process_of(state, wait.owner),
            node: wait.node,
        };
        if wait.awaited.is_incident() {
            steps.push(Step::new(Action::Retry(state.ids().wait(wait.number)), spot));
        }
        for ending in wait_moves(state, key) {
            if ending.kind != MoveKind::Activate || runs_beside(state, wait) < REPEATS {
                steps.push(Step::new(Action::End(ending), spot));
            }
        }
    }

    pub fn source_of(&self, plan: &Plan, wait: &Wait) -> Source {
        let state = &*self.state();
        let graph = plan.graph_of(state, wait.owner);
        let node = &graph.nodes[wait.node];
        let is_inside = match wait.awaited {
            Awaited::Join => return Source::Inside,
            Awaited::Incident { .. } => return Source::Outside,
            _ if plan.is_open => false,
            Awaited::Message(_) | Awaited::Signal(_) => {
                plan.is_sent(&caught_on(graph, node, &node.triggers[wait.trigger]))
            }
            // A condition that depends on data is awaited as a plain trigger, so this one is constant.
            Awaited::Condition { .. } => true,
            Awaited::Trigger => needs_throw(plan, graph, node),
            _ => false,
        };
        let times = match wait.owner {
            _ if is_inside => return Source::Inside,
            Owner::Track(host) if adds_tokens(node) => self.firings.count(state, state.track(host).scope, wait.node),
            Owner::Scope(scope) if !node.interrupting => {
                let tracks = state.scope(scope).tracks.values();
                tracks
                    .filter(|&track| Some(state.track(track).node) == node.parent)
                    .count()
            }
            _ => 0,
        };
        if times < REPEATS {
            Source::Outside
        } else {
            Source::Spent
        }
    }

    pub fn take(&mut self, plan: &Plan, step: &Step) -> Effects {
        self.engine.runtime_mut().state.replace_guesses(step.guesses);
        let made = match &step.action {
            Action::Begin(at) => {
                self.begun += 1;
                self.engine.command(|runtime| {
                    let start = Start {
                        at: *at,
                        ..Start::default()
                    };
                    instances::start(runtime, &plan.graphs[step.spot.process].version, start);
                    Ok(())
                })
            }
            Action::Skip => {
                self.begun += 1;
                Ok(())
            }
            Action::Turn(track, turn) => {
                let (scope, phase) = {
                    let state = self.state();
                    (state.track(*track).scope, state.track(*track).phase)
                };
                if phase == Phase::Preparing && adds_tokens(plan.node(step.spot)) {
                    self.firings.add(scope, step.spot.node);
                }
                self.engine.step(turn)
            }
            Action::End(ending) => self.engine.step(ending),
            Action::Retry(incident) => self.engine.retry(incident, Variables::default()),
        };
        debug_assert!(made.is_ok(), "a listed step was refused: {made:?}");

        let report = self.engine.run(0);
        let runtime = &mut *self.engine.runtime_mut();
        self.firings.forget_past(plan, &runtime.state);
        let mut effects = Effects {
            guesses_asked: runtime.state.replace_guesses(0).asked,
            fault: report.outcomes.into_iter().find_map(|outcome| outcome.error),
            events: report.events,
            ..Effects::default()
        };
        let inbox = runtime
            .state
            .inbox()
            .iter()
            .filter(|(_, message)| message.copy.is_none());
        let messages: Vec<_> = inbox.map(|(&number, message)| (number, Topic::of(message))).collect();
        for (number, topic) in messages {
            if !plan.awaited.contains(&Channel::Message(topic.clone())) {
                inbox::take(runtime, number);
                effects.unheard.push(topic);
            }
        }
        effects
    }
}

/// How many selected elements are under way in the ad-hoc sub-process that asks for more.
fn runs_beside(state: &State, asking: &Wait) -> usize {
    let Owner::Track(asker) = asking.owner else { return 0 };
    let tracks = state.scope(state.track(asker).scope).tracks.values();
    tracks
        .filter(|&track| track != asker && state.track(track).is_part)
        .count()
}

/// A sketch lets an error or escalation event be fired by hand. Where all that could throw it is in view, only a throw
/// does.
fn needs_throw(plan: &Plan, process: &Process, event: &Node) -> bool {
    let is_for_escalation = event.has(|trigger| matches!(trigger, Trigger::Escalation(_)));
    let is_for_error = event.has(|trigger| matches!(trigger, Trigger::Error(_)));
    if !event.is_catching() || !(is_for_escalation || is_for_error) {
        return false;
    }
    let guarded = match event.kind {
        Kind::BoundaryEvent { .. } => event.host,
        _ => event.parent.and_then(|handler| process.nodes[handler].parent),
    };
    if let Some(guarded) = guarded.map(|guarded| &process.nodes[guarded]) {
        if plan.callee(process, guarded).is_some() {
            return true;
        } else if guarded.body.starts().is_empty() {
            return false;
        }
    }
    let is_out_of_view = |node: &Node| match node.kind {
        Kind::Call(_) => plan.callee(process, node).is_none(),
        _ => node.is_sub_process() && node.body.starts().is_empty(),
    };
    is_for_escalation && !process.nodes.iter().any(is_out_of_view)
}
