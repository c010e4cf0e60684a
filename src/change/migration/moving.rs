//! Moves one instance. The events before `instance.migrated` have the ids of the old version, and those after it the new.

use super::completions::Completions;
use super::joins::Joins;
use super::layout::{Layout, is_placed_by_its_node};
use super::mapping::Mapping;
use super::timers::recompute;
use super::waits::WaitPlan;
use crate::api::{Detail, EventType, Timers};
use crate::change::Refusal;
use crate::model::{Iteration, NodeIx};
use crate::nodes;
use crate::ops::Runtime;
use crate::ops::data::commit::commit_to;
use crate::ops::tokens::cancel::cancel;
use crate::ops::tokens::{endings, waits};
use crate::outbox::Site;
use crate::state::{Awaited, Holder, InstanceKey, Owner, Phase, Role, ScopeKey, State, TrackPlace, WaitKey, WaitPlace};
use rustc_hash::FxHashMap;

pub fn migrate(runtime: &mut Runtime, instance: InstanceKey, mapping: &Mapping, timers: Timers) -> Result<(), Refusal> {
    let (state, mut refusal) = (&runtime.state, Refusal::default());
    let layout = Layout::of(state, instance, mapping, &mut refusal);
    let completions = Completions::of(state, instance, mapping, &mut refusal);
    let started = started_activities(state, &layout, mapping, &mut refusal);
    refusal.into_result()?;
    let plan = WaitPlan::of(state, instance, mapping, &layout);
    let old_scopes = state.scopes_of(instance);
    let mut scopes = Scopes::of(state, &layout);

    for wait in plan.closed {
        waits::cancel(runtime, wait);
    }
    for &track in &layout.dropped {
        cancel(runtime, Owner::Track(track));
    }
    let joins = Joins::take(runtime, &old_scopes, &|scope| scopes.home_of(scope) == scope, mapping);
    leave_removed_scopes(runtime, &layout, &scopes);
    let kept: Vec<WaitKey> = plan.kept.iter().map(|place| place.wait).collect();
    switch_version(runtime, instance, mapping, &layout.places, plan.kept);
    runtime.agenda.arming.extend(plan.armed);

    for (place, &home) in layout.places.iter().zip(&layout.homes).rev() {
        enter_added_scopes(runtime, place, home, &mut scopes, mapping)?;
        adjust(&mut runtime.state, place, mapping);
    }
    for (scope, count) in started {
        match count {
            Some(count) => runtime.state.set_started_activities(scope, count),
            None => runtime.state.start_no_more(scope),
        }
    }
    completions.put_back(&mut runtime.state, &scopes, &mapping.to);
    joins.put_back(runtime, &scopes, mapping);
    if timers == Timers::Recompute {
        for wait in kept {
            recompute(runtime, wait)?;
        }
    }
    for scope in runtime.state.scopes_of(instance) {
        runtime.check_scope_later(scope);
    }
    runtime.agenda.maybe_stuck.push(instance);
    Ok(())
}

/// The scopes that a migration removes and adds.
#[derive(Default)]
pub struct Scopes {
    /// For each dissolved scope, the nearest around it that stays.
    homes: FxHashMap<ScopeKey, ScopeKey>,
    /// By the nearest scope around it that was there before, and by its sub-process.
    added: FxHashMap<(ScopeKey, NodeIx), ScopeKey>,
}

impl Scopes {
    fn of(state: &State, layout: &Layout) -> Self {
        let mut scopes = Self::default();
        for track in layout.dissolved.iter().rev().map(|&track| state.track(track)) {
            let home = scopes.home_of(track.scope);
            scopes.homes.extend(track.inner.map(|inner| (inner, home)));
        }
        scopes
    }

    pub fn home_of(&self, scope: ScopeKey) -> ScopeKey {
        self.homes.get(&scope).copied().unwrap_or(scope)
    }

    pub fn added(&self, home: ScopeKey, container: NodeIx) -> Option<ScopeKey> {
        self.added.get(&(home, container)).copied()
    }

    /// The activation of `container` that has taken the place of an old scope, or has been added within that.
    pub fn find(&self, state: &State, old: ScopeKey, container: Option<NodeIx>) -> Option<ScopeKey> {
        let home = self.home_of(old);
        if state.container_of(home) == container {
            Some(home)
        } else {
            self.added(home, container?)
        }
    }
}

/// A removed sub-process hands its variables to the scope around it, unless a variable of the name can be read there.
fn leave_removed_scopes(runtime: &mut Runtime, layout: &Layout, scopes: &Scopes) {
    for (place, &home) in layout.places.iter().zip(&layout.homes) {
        if runtime.state.track(place.track).scope != home {
            runtime.state.move_into(place.track, home);
        }
    }
    for &key in &layout.dissolved {
        let (state, track) = (&runtime.state, runtime.state.track(key));
        let home = scopes.home_of(track.scope);
        let holder = state.scope(home).owner;
        let holder = holder.map_or(Holder::Process(track.instance), Holder::Activity);
        let reader = Owner::Scope(home);
        let handed = track.locals.filtered(|name, _| state.lookup(reader, name).is_none());
        commit_to(runtime, reader, &handed, holder);
        cancel(runtime, Owner::Track(key));
    }
}

fn switch_version(
    runtime: &mut Runtime,
    instance: InstanceKey,
    mapping: &Mapping,
    tracks: &[TrackPlace],
    waits: Vec<WaitPlace>,
) {
    let Runtime { state, hub, .. } = runtime;
    let keys: Vec<WaitKey> = waits.iter().map(|place| place.wait).collect();
    for &wait in &keys {
        hub.unregister(state, state.wait(wait));
    }
    let held_key = state.instance(instance).held_key();
    state.switch_version(instance, mapping.to.clone(), tracks, waits);
    for &wait in &keys {
        hub.register(state, wait);
        if matches!(state.wait(wait).awaited, Awaited::Message(_)) && mapping.from.recipient() != mapping.to.recipient()
        {
            runtime.agenda.subscriptions.push(wait);
        }
    }
    if let (Some(held), None) = (held_key, runtime.state.instance(instance).held_key()) {
        endings::free_key(runtime, held, runtime.state.chain_of(instance));
    }
    runtime.emit(EventType::InstanceMigrated, Site::Instance(instance), |_| {
        Detail::Migrated {
            process_id: mapping.to.id().to_string(),
            version: mapping.to.number,
            previous_process_id: mapping.from.id().to_string(),
            previous_version: mapping.from.number,
            map: mapping.renamed(),
        }
    });
}

/// The tokens of one scope that go into the same added sub-process share one activation of it.
fn enter_added_scopes(
    runtime: &mut Runtime,
    place: &TrackPlace,
    home: ScopeKey,
    scopes: &mut Scopes,
    mapping: &Mapping,
) -> Result<(), Refusal> {
    if !is_placed_by_its_node(&runtime.state, place.track) {
        return Ok(());
    }
    let kept = runtime.state.container_of(home);
    let containers = mapping.to.containers_of(place.node);
    let added: Vec<NodeIx> = containers.take_while(|&container| Some(container) != kept).collect();
    let mut scope = home;
    for &container in added.iter().rev() {
        scope = match scopes.added(home, container) {
            Some(open) => open,
            None => nodes::open(runtime, &mapping.to, scope, container)?,
        };
        scopes.added.insert((home, container), scope);
    }
    if scope != home {
        runtime.state.move_into(place.track, scope);
    }
    Ok(())
}

/// A loop takes the new maximum, and a token whose choice was closed splits again.
fn adjust(state: &mut State, place: &TrackPlace, mapping: &Mapping) {
    let track = state.track(place.track);
    if track.phase == Phase::Choosing {
        state.begin_leaving(place.track);
        state.make_ready(place.track);
    } else if let Some(inner) = track.inner
        && let Some(iterations) = state.scope(inner).iterations()
    {
        let total = match mapping.to.nodes[place.node].iteration.as_deref() {
            Some(Iteration::Loop(standard)) => standard.maximum.unwrap_or(u32::MAX),
            _ => iterations.total,
        };
        state.set_total_iterations(inner, total);
    }
}

/// An ad-hoc sub-process counts how many of its activities it has started, in the order of the document. This gives
/// that count in the new version, or `None` if it is to start no more.
fn started_activities(
    state: &State,
    layout: &Layout,
    mapping: &Mapping,
    refusal: &mut Refusal,
) -> Vec<(ScopeKey, Option<usize>)> {
    let mut counts = Vec::new();
    for place in &layout.places {
        let track = state.track(place.track);
        let Some(scope) = track.inner.filter(|&inner| !state.scope(inner).starts_no_more()) else {
            continue;
        };
        let Role::AdHoc { started } = state.scope(scope).role else {
            continue;
        };
        let before = mapping.from.nodes[track.node].body.starts();
        let after = mapping.to.nodes[place.node].body.starts();
        let has_started = |new: &NodeIx| before.iter().take(started).any(|&old| mapping.node(old) == Some(*new));
        let count = after.iter().take_while(|new| has_started(new)).count();
        if !after[count..].iter().any(has_started) {
            counts.push((scope, Some(count)));
        } else if started >= before.len() {
            counts.push((scope, None));
        } else {
            let reason = "it starts its activities in turn, and those that have started would no longer come first";
            refusal.add(mapping.incompatible(track.node, place.node, reason));
        }
    }
    counts
}
