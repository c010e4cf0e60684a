//! Checks that loaded records are ones that the engine could have made, so that no token is silently lost.

use super::require;
use crate::api::Error;
use crate::model::{Kind, Synchronization};
use crate::state::{Awaited, Counters, Ids, Owner, Phase, Resume, Scope, State, Track, TrackKey, Wait};
use rustc_hash::FxHashSet;

pub fn verify(state: &State) -> Result<(), Error> {
    let Counters { instances, waits, evaluations, events, turns, chains } = state.counters;
    let counts = [instances, waits, evaluations, events, turns, chains];
    require(counts.iter().all(|&count| count <= Ids::MAX_EXACT), "a counter is out of range")?;
    let mut queued = FxHashSet::default();
    for instance in state.instances.values() {
        let is_counted = instance.number <= instances
            && instance.chain.number <= chains
            && instance.turn.is_none_or(|turn| turn <= turns)
            && instance.tracks_made <= Ids::MAX_EXACT;
        require(is_counted, "an instance is ahead of the counters")?;
        require(instance.turn.is_some() || instance.ready.is_empty(), "a ready instance has no turn")?;
        require(instance.ready.iter().all(|&track| queued.insert(track)), "a track is ready twice")?;
    }
    for scope in state.scopes.values() {
        verify_scope(state, scope, &mut queued)?;
    }
    for (key, track) in &state.tracks {
        verify_track(state, track, queued.contains(&key))?;
    }
    let mut numbers: FxHashSet<u64> = state.wait_numbers.keys().copied().collect();
    for wait in state.waits.values() {
        require(wait.number <= waits && fits(state, wait), "a wait does not fit its element")?;
        if let Awaited::Incident { resume: Resume::Job { number, .. }, .. } = wait.awaited {
            require(number <= waits && numbers.insert(number), "an incident names a wrong job")?;
        }
    }
    Ok(())
}

fn verify_scope(state: &State, scope: &Scope, queued: &mut FxHashSet<TrackKey>) -> Result<(), Error> {
    require(!scope.tracks.is_empty(), "a scope has no token")?;
    for (&node, join) in &scope.joins {
        let (node, join) = (&state.instances[scope.instance].version.nodes[node], join.borrow());
        let may_be_owed = node.synchronization == Some(Synchronization::Complex);
        let is_sound = node.synchronization.is_some() && !join.is_idle() && (may_be_owed || join.owed.is_empty());
        require(is_sound && join.wait.is_some() == (join.marked() > 0), "a join does not fit its gateway")?;
        require(join.tokens().into_iter().all(|track| queued.insert(track)), "a track is queued twice")?;
    }
    Ok(())
}

/// Exactly one thing must be going to move the track.
fn verify_track(state: &State, track: &Track, is_queued: bool) -> Result<(), Error> {
    require(track.number <= state.instances[track.instance].tracks_made, "a track is ahead of its instance")?;
    let own_waits = || track.waits.values().map(|wait| &state.waits[wait]).filter(|wait| wait.node == track.node);
    let incidents = own_waits().filter(|wait| matches!(wait.awaited, Awaited::Incident { .. })).count();
    let triggers = own_waits().count() - incidents;
    let is_sound = match track.phase {
        Phase::Waiting => !is_queued && incidents == 0 && triggers > 0,
        Phase::Joining => {
            let join = state.scopes[track.scope].joins.get(&track.node);
            is_queued && track.waits.is_empty() && join.is_some()
        }
        _ => usize::from(is_queued) + incidents == 1 && triggers == 0,
    };
    require(is_sound, "a track is neither ready nor waiting")
}

fn fits(state: &State, wait: &Wait) -> bool {
    let node = &state.instances[state.instance_of(wait.owner)].version.nodes[wait.node];
    match (wait.owner, &wait.awaited) {
        (Owner::Scope(scope), Awaited::Join | Awaited::Incident { resume: Resume::Join, .. }) => {
            state.scopes[scope].joins.contains_key(&wait.node)
        }
        (Owner::Track(track), awaited) if state.tracks[track].node == wait.node => matches!(
            (awaited, &node.kind),
            (Awaited::Job { .. } | Awaited::Incident { resume: Resume::Job { .. }, .. }, Kind::Job(_))
                | (Awaited::User, Kind::UserTask)
                | (Awaited::Message(_), Kind::Catch)
                | (Awaited::Incident { resume: Resume::Phase, .. }, _)
        ),
        _ => false,
    }
}
