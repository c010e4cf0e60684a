//! Checks that loaded records are ones that the engine could have made, so that no token is silently lost.

use super::require;
use crate::api::Error;
use crate::model::{Kind, Node, Synchronization, Trigger};
use crate::state::{Awaited, Counters, Ids, Owner, Phase, Resume, Role, Scope, State, Track, TrackKey, Wait};
use rustc_hash::FxHashSet;

/// More places in an output list than this would not fit in memory.
const MAX_OUTPUTS: u32 = 1 << 24;

pub fn verify(state: &State) -> Result<(), Error> {
    let Counters {
        instances,
        waits,
        evaluations,
        events,
        turns,
        chains,
        messages,
        dropped_messages,
    } = state.counters;
    let counts = [
        instances,
        waits,
        evaluations,
        events,
        turns,
        chains,
        messages,
        dropped_messages,
    ];
    require(
        counts.iter().all(|&count| count <= Ids::MAX_EXACT),
        "a counter is out of range",
    )?;
    let mut queued = FxHashSet::default();
    for instance in state.instances.values() {
        require(instance.tracks_made <= Ids::MAX_EXACT, "a counter is out of range")?;
        let is_counted = instance.number <= instances
            && instance.chain.number <= chains
            && instance.turn.is_none_or(|turn| turn <= turns);
        require(is_counted, "an instance is ahead of the counters")?;
        for &track in instance.ready.iter().chain(&instance.throwers) {
            let is_sound = instance.turn.is_some() && state.tracks[track].phase != Phase::Joining;
            require(is_sound && queued.insert(track), "a track cannot be ready")?;
        }
    }
    for scope in state.scopes.values() {
        verify_scope(state, scope, &mut queued)?;
    }
    for (key, track) in &state.tracks {
        verify_track(state, track, queued.contains(&key))?;
    }
    verify_waits(state)?;
    let is_sound = state
        .mail
        .inbox
        .keys()
        .all(|number| *number <= messages && !state.mail.ids.contains_key(number));
    require(
        is_sound && state.mail.ids.keys().all(|&number| number <= messages),
        "a message has a wrong number",
    )
}

fn verify_scope(state: &State, scope: &Scope, queued: &mut FxHashSet<TrackKey>) -> Result<(), Error> {
    let has_incident = scope.waits.values().any(|wait| state.waits[wait].awaited.is_incident());
    require(!scope.tracks.is_empty() || has_incident, "a scope has no token")?;
    require(fits_owner(state, scope), "a scope does not fit its element")?;
    for (&node, join) in &scope.joins {
        let (node, join) = (&state.instances[scope.instance].version.nodes[node], join.borrow());
        let may_be_owed = node.synchronization == Some(Synchronization::Complex);
        let is_sound = node.synchronization.is_some() && !join.is_idle() && (may_be_owed || join.owed.is_empty());
        require(
            is_sound && join.wait.is_some() == (join.marked() > 0),
            "a join does not fit its gateway",
        )?;
        require(
            join.tokens().into_iter().all(|track| queued.insert(track)),
            "a track is queued twice",
        )?;
    }
    Ok(())
}

fn fits_owner(state: &State, scope: &Scope) -> bool {
    let Some(key) = scope.owner else {
        return matches!(scope.role, Role::Body);
    };
    let (owner, node) = (&state.tracks[key], state.node_of(key));
    match &scope.role {
        Role::Iterations(all) => {
            let live = scope.tracks.values().count() as u64;
            let is_counted = u64::from(all.completed) + live == u64::from(all.started)
                && all.started <= all.total
                && all.anchor <= state.counters.waits;
            let is_listed = all
                .items
                .as_ref()
                .is_some_and(|items| items.as_array().is_some_and(|items| items.len() >= all.total as usize));
            let has_room = node.multi_instance().is_none_or(|multi| multi.output.is_none())
                || is_listed
                || all.total <= MAX_OUTPUTS;
            let is_begun = |ordinal: u32| ordinal < all.started;
            owner.is_host(node)
                && is_counted
                && has_room
                && all.outputs.iter().all(|output| is_begun(output.0))
                && scope.tracks.values().map(|track| &state.tracks[track]).all(|track| {
                    track.node == owner.node && track.ordinal.is_some_and(is_begun) && track.phase >= Phase::Admitted
                })
        }
        _ if owner.is_host(node) => false,
        Role::Body => matches!(node.kind, Kind::SubProcess | Kind::EventSubProcess),
        Role::AdHoc { .. } => matches!(node.kind, Kind::AdHoc(_)),
        Role::Compensation(_) => matches!(node.kind, Kind::Throw | Kind::EndEvent),
    }
}

/// Exactly one thing must be going to move the track.
fn verify_track(state: &State, track: &Track, is_queued: bool) -> Result<(), Error> {
    let instance = &state.instances[track.instance];
    let node = &instance.version.nodes[track.node];
    require(track.number <= instance.tracks_made, "a track is ahead of its instance")?;
    let scope = &state.scopes[track.scope];
    let is_at_home = !scope.is_body() || node.parent == state.container_of(track.scope);
    require(
        is_at_home && track.ordinal.is_some() == scope.iterations().is_some(),
        "a track is in the wrong scope",
    )?;
    let holds_compensation = track
        .inner
        .is_some_and(|inner| matches!(state.scopes[inner].role, Role::Compensation(_)));
    let may_call = matches!(node.kind, Kind::Call(_)) && !track.is_host(node) && track.inner.is_none();
    require(
        (!track.errand || holds_compensation) && (track.child.is_none() || may_call),
        "a track does not fit its element",
    )?;
    let holds_tokens = track.inner.is_some() || track.child.is_some();
    let (mut parked, mut awaited, mut held, mut guards) = (0, 0, 0, 0);
    for wait in track.waits.values().map(|wait| &state.waits[wait]) {
        match wait.awaited {
            _ if node.boundaries.contains(&wait.node) => guards += 1,
            Awaited::Incident {
                resume: Resume::Phase | Resume::Job { .. },
                ..
            } => parked += 1,
            Awaited::Pause if track.phase != Phase::Paused => return require(false, "a track is not at its pause"),
            Awaited::Choice { .. } if track.phase != Phase::Choosing => {
                return require(false, "a track is not at its choice");
            }
            Awaited::Pause | Awaited::Choice { .. } => held += 1,
            _ => awaited += 1,
        }
    }
    let is_sound = match track.phase {
        Phase::Waiting if holds_tokens => !is_queued && parked + awaited == 0,
        _ if holds_tokens || (track.ordinal.is_some() && guards > 0) || (track.is_host(node) && awaited > 0) => false,
        Phase::Waiting => {
            !is_queued && parked == 0 && awaited > 0 && (awaited == 1 || !matches!(node.kind, Kind::Job(_)))
        }
        Phase::Paused => !is_queued && (held, parked + awaited) == (1, 0),
        Phase::Choosing => !is_queued && (held, parked + awaited + guards) == (1, 0) && track.ordinal.is_none(),
        Phase::Joining => is_queued && track.waits.is_empty(),
        phase => {
            let may_be_guarded = matches!(phase, Phase::Executing | Phase::Throwing);
            usize::from(is_queued) + parked == 1 && awaited == 0 && (guards == 0 || may_be_guarded)
        }
    };
    require(is_sound, "a track is neither ready nor waiting")
}

fn verify_waits(state: &State) -> Result<(), Error> {
    let mut numbers: FxHashSet<u64> = state.wait_numbers.keys().copied().collect();
    let mut is_free = |number| number <= state.counters.waits && numbers.insert(number);
    for wait in state.waits.values() {
        require(
            wait.number <= state.counters.waits && fits(state, wait),
            "a wait does not fit its element",
        )?;
        if let Awaited::Incident {
            resume: Resume::Job { number, .. },
            ..
        }
        | Awaited::Backoff { job: number, .. } = wait.awaited
        {
            require(is_free(number), "a wait names a wrong job")?;
        }
    }
    for (&number, start) in &state.timer_starts {
        let is_timer = matches!(
            start.version.nodes[start.node].triggers.get(start.trigger),
            Some(Trigger::Timer(_))
        );
        let is_sound = is_timer && start.version.body.start_events.contains(&start.node);
        require(is_sound && is_free(number), "a timer start does not fit its element")?;
    }
    Ok(())
}

fn fits(state: &State, wait: &Wait) -> bool {
    let process = &state.instances[state.instance_of(wait.owner)].version;
    let node = &process.nodes[wait.node];
    match (wait.owner, &wait.awaited) {
        (
            Owner::Scope(scope),
            Awaited::Join
            | Awaited::Incident {
                resume: Resume::Join, ..
            },
        ) => state.scopes[scope].joins.contains_key(&wait.node),
        (Owner::Scope(scope), _) => {
            state.scopes[scope].is_body()
                && process.body_of(state.container_of(scope)).handlers.contains(&wait.node)
                && is_trigger(node, wait)
        }
        (Owner::Track(track), awaited) if state.tracks[track].node == wait.node => match (awaited, &node.kind) {
            (
                Awaited::Job { .. }
                | Awaited::Backoff { .. }
                | Awaited::Incident {
                    resume: Resume::Job { .. },
                    ..
                },
                kind,
            ) => {
                matches!(kind, Kind::Job(_))
            }
            (Awaited::User(_), Kind::UserTask(_))
            | (Awaited::Pause | Awaited::Choice { .. }, _)
            | (
                Awaited::Incident {
                    resume: Resume::Phase, ..
                },
                _,
            ) => true,
            (_, kind) => {
                matches!(kind, Kind::Catch | Kind::StartEvent | Kind::EventGateway { .. }) && is_trigger(node, wait)
            }
        },
        (Owner::Track(track), _) => {
            let at = state.tracks[track].node;
            let is_arm = matches!(process.nodes[at].kind, Kind::EventGateway { .. })
                && process.targets(at).any(|arm| arm == wait.node);
            (is_arm || process.nodes[at].boundaries.contains(&wait.node)) && is_trigger(node, wait)
        }
    }
}

fn is_trigger(node: &Node, wait: &Wait) -> bool {
    match (&wait.awaited, node.triggers.get(wait.trigger)) {
        (
            Awaited::Incident {
                resume: Resume::Arm { trigger },
                ..
            },
            _,
        ) => node.triggers.get(*trigger).is_some_and(Trigger::is_awaited),
        (Awaited::Trigger, Some(Trigger::Manual | Trigger::Timer(_) | Trigger::Condition { .. }))
        | (Awaited::Message(_), Some(Trigger::Message(_)))
        | (Awaited::Signal(_), Some(Trigger::Signal(_)))
        | (Awaited::Timer(_), Some(Trigger::Timer(_)))
        | (Awaited::Condition { .. }, Some(Trigger::Condition { .. })) => true,
        _ => false,
    }
}
