//! What can happen next, for whoever explores a model or drives it step by step.

use super::waits::find_wait;
use super::{Engine, ad_hoc, find_instance};
use crate::api::{AdHocAnswer, Error, JobError, Move, MoveKind, Variables};
use crate::model::{Kind, Node};
use crate::nodes;
use crate::ops::throwing::clock::{self, Armed};
use crate::ops::throwing::errors::catchable_codes;
use crate::state::{Awaited, Owner, State, TrackKey, WaitKey};
use rustc_hash::FxHashSet;

impl Engine {
    /// Everything that can happen next: first what [`Engine::run`] would do, if anything, and the other ready tokens,
    /// then the paused tokens, and then the other waits, oldest first.
    ///
    /// Tokens that are paused in one of the `held` elements are left out, and a signal does not wait for them.
    pub fn moves(&self, held: &[&str]) -> Vec<Move> {
        let runtime = &mut *self.executor.runtime().borrow_mut();
        let due = clock::next_to_fire(runtime);
        let state = &runtime.state;
        let mut moves = Vec::from_iter(due.map(|timer| timer_move(state, timer)));
        for instance in state.rotation() {
            for track in state.ready_tracks(instance) {
                moves.push(token_move(state, track));
            }
        }
        let waits = state.all_waits();
        add_pauses(state, &waits, held, &mut moves);
        for &wait in waits.iter().filter(|&&wait| due != Some(Armed::Wait(wait))) {
            add_endings(state, wait, &mut moves);
        }
        let starts = state.timer_starts().keys().map(|&number| Armed::Start(number));
        moves.extend(
            starts
                .filter(|&timer| due != Some(timer))
                .map(|timer| timer_move(state, timer)),
        );
        moves
    }

    /// Makes one of the [`Engine::moves`], and no more. `run(0)` then reports it.
    pub fn step(&mut self, chosen: &Move) -> Result<(), Error> {
        let wait_id = chosen.wait_id.as_deref().unwrap_or_default();
        match chosen.kind {
            MoveKind::Token => {
                let track = find_ready_track(&self.runtime().state, chosen)?;
                self.runtime_mut().state.begin_turn_of(track);
                self.executor.take_turn(track);
                Ok(())
            }
            MoveKind::Timer => self.command(|runtime| {
                clock::fire_timer(runtime, find_timer(&runtime.state, wait_id)?);
                Ok(())
            }),
            MoveKind::Wait if self.is_asked_at(wait_id) => {
                let answer = AdHocAnswer {
                    done: true,
                    ..AdHocAnswer::default()
                };
                self.answer(wait_id, answer)
            }
            MoveKind::Activate => {
                let activate = vec![(chosen.element_id.clone(), Variables::default())];
                self.answer(
                    wait_id,
                    AdHocAnswer {
                        activate,
                        ..AdHocAnswer::default()
                    },
                )
            }
            MoveKind::Pause | MoveKind::Wait => self.complete(wait_id, Variables::default()),
            MoveKind::Error => {
                // A failure without a code would be retried first. No event names the empty code.
                let code = chosen.code.clone().unwrap_or_default();
                self.fail(
                    wait_id,
                    JobError {
                        code: Some(code),
                        ..JobError::default()
                    },
                )
            }
            MoveKind::Choice => self.choose(wait_id, &Vec::from_iter(chosen.flows.iter().map(String::as_str))),
        }
    }

    fn is_asked_at(&self, wait_id: &str) -> bool {
        let state = &self.runtime().state;
        state
            .wait_with_id(wait_id)
            .is_some_and(|wait| state.asker_at(wait).is_some())
    }

    fn answer(&mut self, wait_id: &str, answer: AdHocAnswer) -> Result<(), Error> {
        self.command(|runtime| {
            let wait = find_wait(runtime, wait_id, "step", |_| true)?;
            match runtime.state.asker_at(wait) {
                Some(asker) => ad_hoc::answer(runtime, asker, wait, answer),
                None => Err(Error::argument(format!(
                    "'{wait_id}' is no wait of an ad-hoc sub-process"
                ))),
            }
        })
    }
}

/// The move of a ready token.
pub fn token_move(state: &State, track: TrackKey) -> Move {
    move_at(state, MoveKind::Token, Owner::Track(track), state.node_of(track))
}

/// The moves that end one wait.
pub fn wait_moves(state: &State, wait: WaitKey) -> Vec<Move> {
    let mut moves = Vec::new();
    match state.wait(wait).awaited {
        Awaited::Pause => moves.push(wait_move(state, MoveKind::Pause, wait)),
        _ => add_endings(state, wait, &mut moves),
    }
    moves
}

fn move_at(state: &State, kind: MoveKind, owner: Owner, node: &Node) -> Move {
    Move {
        kind,
        instance_id: Some(state.instance(state.instance_of(owner)).id.to_string()),
        element_id: node.place.id.to_string(),
        track_id: owner.track().map(|track| state.track_id(track)),
        ..Move::default()
    }
}

fn node_of_wait(state: &State, key: WaitKey) -> &Node {
    let wait = state.wait(key);
    &state.version_of(wait.owner).nodes[wait.node]
}

fn wait_move(state: &State, kind: MoveKind, key: WaitKey) -> Move {
    let wait = state.wait(key);
    let place = move_at(state, kind, wait.owner, node_of_wait(state, key));
    Move {
        wait_id: Some(state.ids().wait(wait.number)),
        due: wait.awaited.due(),
        ..place
    }
}

fn timer_move(state: &State, timer: Armed) -> Move {
    let number = match timer {
        Armed::Wait(wait) => return wait_move(state, MoveKind::Timer, wait),
        Armed::Start(number) => number,
    };
    let start = &state.timer_starts()[&number];
    Move {
        kind: MoveKind::Timer,
        element_id: start.version.nodes[start.node].place.id.to_string(),
        wait_id: Some(state.ids().wait(number)),
        due: Some(start.timer.due),
        ..Move::default()
    }
}

/// As without pauses, a signal is thrown only once the other tokens of its instance wait. Tokens at throw events come
/// last, so that those which go on together with them reach their catch events first.
fn add_pauses(state: &State, waits: &[WaitKey], held: &[&str], moves: &mut Vec<Move>) {
    let instance_of = |wait: WaitKey| state.instance_of(state.wait(wait).owner);
    let (mut first, mut last, mut busy) = (Vec::new(), Vec::new(), FxHashSet::default());
    for &wait in waits {
        let node = node_of_wait(state, wait);
        if !matches!(state.wait(wait).awaited, Awaited::Pause) || held.contains(&&*node.place.id) {
            continue;
        }
        if !node.throws_signal() {
            busy.insert(instance_of(wait));
        }
        let is_throw_event = node.is_event() && matches!(node.kind, Kind::Throw | Kind::EndEvent | Kind::Job(_));
        if is_throw_event {
            last.push(wait)
        } else {
            first.push(wait)
        }
    }
    for wait in first.into_iter().chain(last) {
        if !(node_of_wait(state, wait).throws_signal() && busy.contains(&instance_of(wait))) {
            moves.push(wait_move(state, MoveKind::Pause, wait));
        }
    }
}

/// Adds each way in which a wait can end from outside.
fn add_endings(state: &State, key: WaitKey, moves: &mut Vec<Move>) {
    let wait = state.wait(key);
    if state.asker_at(key).is_some() {
        for element_id in state.version_of(wait.owner).selectable_ids(wait.node) {
            moves.push(Move {
                element_id,
                ..wait_move(state, MoveKind::Activate, key)
            });
        }
    }
    match &wait.awaited {
        Awaited::Timer(_) | Awaited::Backoff { .. } => moves.push(wait_move(state, MoveKind::Timer, key)),
        Awaited::Message(_) | Awaited::Signal(_) | Awaited::Condition { .. } | Awaited::Trigger => {
            moves.push(wait_move(state, MoveKind::Wait, key));
        }
        Awaited::Job { .. } | Awaited::User(_) => {
            moves.push(wait_move(state, MoveKind::Wait, key));
            for code in wait
                .owner
                .track()
                .map(|track| catchable_codes(state, track))
                .unwrap_or_default()
            {
                moves.push(Move {
                    code: code.map(String::from),
                    ..wait_move(state, MoveKind::Error, key)
                });
            }
        }
        choice @ Awaited::Choice { .. } => {
            for outcome in nodes::choice_outcomes(state.version_of(wait.owner), node_of_wait(state, key), choice) {
                let flows = outcome.iter().map(|id| id.to_string()).collect();
                moves.push(Move {
                    flows,
                    ..wait_move(state, MoveKind::Choice, key)
                });
            }
        }
        Awaited::Pause | Awaited::Join | Awaited::Incident { .. } => {}
    }
}

fn find_ready_track(state: &State, chosen: &Move) -> Result<TrackKey, Error> {
    let instance = find_instance(state, chosen.instance_id.as_deref().unwrap_or_default())?;
    let id = chosen.track_id.as_deref().unwrap_or_default();
    let number = id.rsplit(':').next().and_then(|digits| digits.parse().ok());
    let is_meant = |&track: &TrackKey| Some(state.track(track).number) == number && state.track_id(track) == id;
    let found = state.ready_tracks(instance).into_iter().find(is_meant);
    found.ok_or_else(|| Error::not_found("ready token", id))
}

fn find_timer(state: &State, id: &str) -> Result<Armed, Error> {
    match (state.wait_with_id(id), state.ids().wait_number(id)) {
        (Some(wait), _) if state.wait(wait).awaited.due().is_some() => Ok(Armed::Wait(wait)),
        (None, Some(number)) if state.timer_starts().contains_key(&number) => Ok(Armed::Start(number)),
        _ => Err(Error::not_found("armed timer", id)),
    }
}
