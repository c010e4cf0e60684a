//! What holds of the records between any two steps, so that no token is silently lost.
//!
//! Loading checks it, because a store may be damaged. A debug build also checks it after every step and command.

use super::{
    Awaited, Counters, Ids, InstanceKey, Iterations, Owner, Phase, Resume, Role, Scope, State, Track, TrackKey, Wait,
};
use crate::model::{Kind, Node, Synchronization, Trigger};
use rustc_hash::FxHashSet;

/// The error says which invariant is broken.
type Checked = Result<(), &'static str>;

/// More places in an output list than this would not fit in memory.
const MAX_OUTPUTS: u32 = 1 << 24;
/// A debug build checks an instance with more records than this only at some steps, so that it stays in linear time.
const CHECKED_AT_EVERY_STEP: u64 = 64;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl State {
    /// Panics in a debug build if an instance that has changed breaks an invariant.
    pub fn debug_check(&mut self) {
        if !cfg!(debug_assertions) {
            return;
        }
        for key in std::mem::take(&mut self.unchecked) {
            let Some(instance) = self.instances.get(key) else {
                continue;
            };
            let size = u64::from(instance.tracks).max(instance.tracks_made / 16);
            if (size <= CHECKED_AT_EVERY_STEP || self.counters.turns.is_multiple_of(size.next_power_of_two()))
                && let Err(broken) = self.check_instance(key)
            {
                panic!("the state of the instance '{}' is broken: {broken}", instance.id);
            }
        }
    }

    /// Checks all that belongs to no single instance.
    pub fn check_engine(&self) -> Checked {
        let Counters {
            instances,
            waits,
            evaluations,
            events,
            turns,
            chains,
            messages,
            dropped_messages,
        } = self.counters;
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
        require(
            self.ids.seed().is_some() || self.waits.is_empty(),
            "it has waits and no seed",
        )?;

        let mut reserved = FxHashSet::default();
        let mut is_free = |number| {
            (1..=waits).contains(&number) && !self.wait_numbers.contains_key(&number) && reserved.insert(number)
        };
        for wait in self.waits.values() {
            if let Some(number) = wait.awaited.failed_job() {
                require(is_free(number), "a wait names a wrong job")?;
            }
        }
        for (&number, start) in &self.timer_starts {
            let trigger = start.version.nodes[start.node].triggers.get(start.trigger);
            let fits =
                matches!(trigger, Some(Trigger::Timer(_))) && start.version.body.start_events.contains(&start.node);
            require(fits && is_free(number), "a timer start does not fit its element")?;
        }
        for number in self.inbox.keys() {
            require(
                *number <= messages && !self.message_ids.contains_key(number),
                "a message has a wrong number",
            )?;
        }
        require(
            self.message_ids.keys().all(|&number| number <= messages),
            "a message has a wrong number",
        )
    }

    pub fn check_instance(&self, key: InstanceKey) -> Checked {
        let (instance, counters) = (&self.instances[key], &self.counters);
        require(instance.tracks_made <= Ids::MAX_EXACT, "a counter is out of range")?;
        let is_counted = instance.number <= counters.instances
            && instance.chain <= counters.chains
            && instance.turn.is_none_or(|turn| turn <= counters.turns);
        require(is_counted, "an instance is ahead of the counters")?;

        let mut queued = FxHashSet::default();
        for &key in instance.ready.iter().chain(&instance.throwers) {
            if let Some(track) = self.tracks.get(key) {
                let may_move = instance.turn.is_some() && track.phase != Phase::Joining;
                require(may_move && queued.insert(key), "a track cannot be ready")?;
            }
        }
        let (mut tracks, mut passive_tracks) = (0, 0);
        for scope in self.scopes_of(key) {
            require(
                !self.scopes[scope].tracks.is_empty() || self.has_incident(Owner::Scope(scope)),
                "a scope has no token",
            )?;
            check_scope(self, &self.scopes[scope], &mut queued)?;
            require(
                self.selecting(scope).is_none() || self.parts_fit(scope),
                "a track does not fit its ad-hoc sub-process",
            )?;
            check_waits(self, Owner::Scope(scope))?;
            for key in self.scopes[scope].tracks.values() {
                let track = &self.tracks[key];
                check_track(self, track, queued.contains(&key))?;
                check_waits(self, Owner::Track(key))?;
                tracks += 1;
                passive_tracks += u32::from(track.phase == Phase::Joining || track.inner.is_some());
            }
        }
        require(
            (tracks, passive_tracks) == (instance.tracks, instance.passive_tracks),
            "tracks are miscounted",
        )
    }
}

fn check_scope(state: &State, scope: &Scope, queued: &mut FxHashSet<TrackKey>) -> Checked {
    require(fits_owner(state, scope), "a scope does not fit its element")?;
    for (node, join) in scope.joins() {
        let synchronization = state.instances[scope.instance].version.nodes[node].synchronization;
        let may_be_owed = synchronization == Some(Synchronization::Complex);
        let fits = synchronization.is_some() && !join.is_idle() && (may_be_owed || join.owed.is_empty());
        require(
            fits && join.wait.is_some() == (join.marked() > 0),
            "a join does not fit its gateway",
        )?;
        for track in join.tokens() {
            require(state.tracks.contains_key(track), "a join holds a track that has ended")?;
            require(queued.insert(track), "a track is queued twice")?;
        }
    }
    Ok(())
}

fn fits_owner(state: &State, scope: &Scope) -> bool {
    let Some(key) = scope.owner else {
        return matches!(scope.role, Role::Body);
    };
    let (owner, node) = (&state.tracks[key], state.node_of(key));
    match &scope.role {
        Role::Iterations(iterations) => {
            let is_iteration = |key| {
                let track = &state.tracks[key];
                let has_begun = track.ordinal.is_some_and(|ordinal| ordinal < iterations.started);
                track.node == owner.node && has_begun && track.phase >= Phase::Admitted
            };
            owner.is_host(node)
                && iterations.anchor <= state.counters.waits
                && counts_fit(iterations, scope.tracks.values().count(), node)
                && scope.tracks.values().all(is_iteration)
        }
        _ if owner.is_host(node) => false,
        role if owner.is_part => matches!(role, Role::Body),
        // Format 1 simulated an ad-hoc sub-process with a selection as a plain one.
        Role::Body => matches!(node.kind, Kind::SubProcess | Kind::EventSubProcess) || node.selection().is_some(),
        Role::Selecting(_) => node.selection().is_some(),
        Role::AdHoc { .. } => matches!(node.kind, Kind::AdHoc(_)),
        Role::Compensation(_) => matches!(node.kind, Kind::Throw | Kind::EndEvent),
    }
}

fn counts_fit(iterations: &Iterations, live: usize, node: &Node) -> bool {
    let &Iterations {
        total,
        started,
        completed,
        ..
    } = iterations;
    let listed = iterations
        .items
        .as_ref()
        .and_then(|items| items.view().length())
        .unwrap_or(0);
    let has_output = node.multi_instance().is_some_and(|multi| multi.output.is_some());
    let has_room = !has_output || listed >= total as usize || total <= MAX_OUTPUTS;
    u64::from(completed) + live as u64 == u64::from(started)
        && started <= total
        && has_room
        && iterations.outputs.iter().all(|(ordinal, _)| *ordinal < started)
}

/// Exactly one thing must be going to move the track.
fn check_track(state: &State, track: &Track, is_queued: bool) -> Checked {
    let instance = &state.instances[track.instance];
    let node = &instance.version.nodes[track.node];
    require(track.number <= instance.tracks_made, "a track is ahead of its instance")?;

    let scope = &state.scopes[track.scope];
    let is_inside = node.parent == state.container_of(track.scope);
    let is_at_home = match scope.role {
        Role::Selecting(_) => track.is_part || (is_inside && matches!(node.kind, Kind::EventSubProcess)),
        _ => !scope.is_body() || is_inside,
    };
    require(
        is_at_home && track.ordinal.is_some() == scope.iterations().is_some(),
        "a track is in the wrong scope",
    )?;

    let holds_compensation = track
        .inner
        .is_some_and(|inner| matches!(state.scopes[inner].role, Role::Compensation(_)));
    let may_call = matches!(node.kind, Kind::Call(_)) && !track.is_host(node) && track.inner.is_none();
    require(
        !track.detached || holds_compensation,
        "a track does not fit its element",
    )?;
    require(track.child.is_none() || may_call, "a track does not fit its element")?;

    let (mut incidents, mut triggers, mut holds, mut boundaries) = (0, 0, 0, 0);
    for wait in track.waits.values() {
        let wait = &state.waits[wait];
        match wait.awaited {
            _ if node.boundaries.contains(&wait.node) => boundaries += 1,
            Awaited::Incident {
                resume: Resume::Phase | Resume::Job { .. },
                ..
            } => incidents += 1,
            Awaited::Pause if track.phase != Phase::Paused => return Err("a track is not at its pause"),
            Awaited::Choice { .. } if track.phase != Phase::Choosing => return Err("a track is not at its choice"),
            Awaited::Pause | Awaited::Choice { .. } => holds += 1,
            _ => triggers += 1,
        }
    }
    let holds_tokens = track.inner.is_some() || track.child.is_some();
    let will_move = match track.phase {
        Phase::Waiting if holds_tokens => !is_queued && incidents + triggers == 0,
        _ if holds_tokens => false,
        _ if track.ordinal.is_some() && boundaries > 0 => false,
        _ if track.is_host(node) && triggers > 0 => false,
        Phase::Waiting if matches!(node.kind, Kind::Job(_) | Kind::Script { .. }) => {
            !is_queued && incidents == 0 && triggers == 1
        }
        Phase::Waiting => !is_queued && incidents == 0 && triggers > 0,
        Phase::Paused => !is_queued && holds == 1 && incidents + triggers == 0,
        Phase::Choosing => {
            !is_queued && holds == 1 && incidents + triggers + boundaries == 0 && track.ordinal.is_none()
        }
        Phase::Joining => is_queued && track.waits.is_empty(),
        Phase::Executing | Phase::Throwing => usize::from(is_queued) + incidents == 1 && triggers == 0,
        _ => usize::from(is_queued) + incidents == 1 && triggers + boundaries == 0,
    };
    require(will_move, "a track is neither ready nor waiting")
}

fn check_waits(state: &State, owner: Owner) -> Checked {
    for wait in state.waits_of(owner).values() {
        let wait = &state.waits[wait];
        require(
            (1..=state.counters.waits).contains(&wait.number) && fits(state, wait),
            "a wait does not fit its element",
        )?;
    }
    Ok(())
}

fn fits(state: &State, wait: &Wait) -> bool {
    let process = state.version_of(wait.owner);
    let node = &process.nodes[wait.node];
    if let Awaited::Choice { flows, certain, .. } = &wait.awaited {
        let outgoing: FxHashSet<_> = node
            .outgoing
            .iter()
            .map(|&flow| &process.flows[flow].place.id)
            .collect();
        if flows.is_empty() || !flows.iter().chain(certain).all(|flow| outgoing.contains(flow)) {
            return false;
        }
    }
    match (wait.owner, &wait.awaited) {
        (
            Owner::Scope(scope),
            Awaited::Join
            | Awaited::Incident {
                resume: Resume::Join, ..
            },
        ) => {
            let join = state.scopes[scope].join(wait.node);
            join.is_some_and(|join| join.wait == state.find_wait(wait.number))
        }
        (Owner::Scope(scope), _) => {
            state.scopes[scope].is_body()
                && !state.is_run(scope)
                && process.body_of(state.container_of(scope)).handlers.contains(&wait.node)
                && is_trigger(node, wait)
        }
        (Owner::Track(track), _) if state.tracks[track].is_part => {
            state.tracks[track].node == wait.node && fits_part(node, wait)
        }
        (_, Awaited::Trigger) if process.policy.hides_data && matches!(node.kind, Kind::Pass | Kind::Call(_)) => true,
        (Owner::Track(track), _) if state.tracks[track].node == wait.node => fits_own_node(node, wait),
        (Owner::Track(track), _) => {
            let at = state.tracks[track].node;
            let is_gateway = matches!(process.nodes[at].kind, Kind::EventGateway { .. });
            let is_arm = is_gateway && process.targets(at).any(|arm| arm == wait.node);
            (is_arm || process.nodes[at].boundaries.contains(&wait.node)) && is_trigger(node, wait)
        }
    }
}

fn fits_part(node: &Node, wait: &Wait) -> bool {
    match &wait.awaited {
        Awaited::Trigger
        | Awaited::Incident {
            resume: Resume::Phase, ..
        } => true,
        awaited => node.job().is_some() && (matches!(awaited, Awaited::Job { .. }) || awaited.failed_job().is_some()),
    }
}

fn fits_own_node(node: &Node, wait: &Wait) -> bool {
    match &wait.awaited {
        Awaited::Job { .. }
        | Awaited::Backoff { .. }
        | Awaited::Incident {
            resume: Resume::Job { .. },
            ..
        } => {
            matches!(node.kind, Kind::Job(_) | Kind::Script { otherwise: Some(_), .. })
        }
        Awaited::User(_) => matches!(node.kind, Kind::UserTask(_)),
        Awaited::Pause
        | Awaited::Choice { .. }
        | Awaited::Incident {
            resume: Resume::Phase, ..
        } => true,
        _ => matches!(node.kind, Kind::Catch | Kind::StartEvent | Kind::EventGateway { .. }) && is_trigger(node, wait),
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
