//! All that decides whether an instance can end, as a list of numbers. Ids, variables and times stay out.

use crate::state::{Completion, InstanceKey, Log, Owner, Role, ScopeKey, State, TrackKey};
use std::rc::Rc;

pub type Position = Vec<usize>;

/// It stands after each list, so that no two positions read alike.
const END: usize = usize::MAX;

/// The position covers the instances that it has called. It names a version by its address, so whoever keeps the
/// position must keep the versions too.
pub fn position_of(state: &State, top: InstanceKey) -> Position {
    let (mut position, mut pending) = (Position::new(), vec![top]);
    while let Some(instance) = pending.pop() {
        position.push(Rc::as_ptr(&state.instance(instance).version).addr());
        for scope in state.scopes_of(instance) {
            add_scope(&mut position, state, scope);
            for track in state.scope(scope).tracks.values() {
                add_track(&mut position, state, track);
                pending.extend(state.track(track).child);
            }
            position.push(END);
        }
    }
    position
}

fn add_scope(position: &mut Position, state: &State, key: ScopeKey) {
    let scope = state.scope(key);
    match &scope.role {
        Role::Body => position.push(0),
        Role::AdHoc { started } => position.extend_from_slice(&[1, *started]),
        Role::Selecting(selecting) => position.extend_from_slice(&[2, selecting.is_done.into()]),
        Role::Iterations(all) => position.extend_from_slice(&[3, all.total as usize, all.started as usize]),
        Role::Compensation(due) => {
            position.push(4);
            add_completions(position, due);
        }
    }
    add_completions(position, &scope.completed);
    for (_, join) in scope.joins() {
        position.extend(&join.owed);
    }
    position.push(END);
    add_waits(position, state, Owner::Scope(key));
}

fn add_track(position: &mut Position, state: &State, key: TrackKey) {
    let track = state.track(key);
    let via = track.via.filter(|_| !track.has_entered());
    position.extend_from_slice(&[
        track.node,
        via.unwrap_or(END),
        track.phase as usize,
        track.detached.into(),
        track.inner.is_some().into(),
        track.child.is_some().into(),
    ]);
    match &track.compensable {
        Some(compensable) => add_completions(position, &compensable.completed),
        None => position.push(END),
    }
    add_waits(position, state, Owner::Track(key));
}

fn add_waits(position: &mut Position, state: &State, owner: Owner) {
    for wait in state.waits_of(owner).values() {
        let wait = state.wait(wait);
        position.extend_from_slice(&[wait.node, wait.trigger, wait.awaited.is_incident().into()]);
    }
    position.push(END);
}

fn add_completions(position: &mut Position, completions: &Log<Completion>) {
    for completion in completions.iter() {
        position.extend_from_slice(&[completion.node, completion.span]);
    }
    position.push(END);
}
