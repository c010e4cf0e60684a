//! Works out which waits of an instance stay, which close, and which triggers are armed. Nothing is changed here.
//!
//! A trigger stays if its event does, on the same activity or scope, and still waits for the same thing. One that stays
//! and has no wait has come already, and is not armed again.

use super::layout::Layout;
use super::mapping::Mapping;
use crate::model::{ExpressionIx, Kind, NodeIx, Process, Trigger};
use crate::ops::Arming;
use crate::state::{
    Awaited, InstanceKey, Owner, Phase, Resume, ScopeKey, State, Track, TrackPlace, Wait, WaitKey, WaitPlace,
};

/// An event, and the index of one of its triggers.
type EventTrigger = (NodeIx, usize);

#[derive(Default)]
pub struct WaitPlan {
    pub kept: Vec<WaitPlace>,
    pub closed: Vec<WaitKey>,
    pub armed: Vec<Arming>,
}

impl WaitPlan {
    /// It leaves out the waits of joins, and those of the sub-processes that are dissolved.
    pub fn of(state: &State, instance: InstanceKey, mapping: &Mapping, layout: &Layout) -> Self {
        let mut plan = Self::default();
        plan.add_scope(state, state.instance(instance).root, None, mapping);
        for &TrackPlace { track: key, node, .. } in layout.places.iter().rev() {
            let track = state.track(key);
            let before = awaited_events(&mapping.from, track, track.node);
            let after = awaited_events(&mapping.to, track, node);
            for wait in plan.add_triggers(state, Owner::Track(key), mapping, &before, &after) {
                plan.add_own_wait(wait, state.wait(wait), node, mapping);
            }
            if let Some(inner) = track
                .inner
                .filter(|&inner| state.scope(inner).is_body() && !track.is_part)
            {
                plan.add_scope(state, inner, Some(node), mapping);
            }
        }
        plan
    }

    fn add_scope(&mut self, state: &State, scope: ScopeKey, container: Option<NodeIx>, mapping: &Mapping) {
        if !is_interrupted(state, scope, &mapping.from) {
            let before = &mapping.from.body_of(state.container_of(scope)).handlers;
            let after = &mapping.to.body_of(container).handlers;
            self.add_triggers(state, Owner::Scope(scope), mapping, before, after);
        }
    }

    /// Gives the owner's waits that are for no trigger.
    fn add_triggers(
        &mut self,
        state: &State,
        owner: Owner,
        mapping: &Mapping,
        before: &[NodeIx],
        after: &[NodeIx],
    ) -> Vec<WaitKey> {
        let mut unclaimed = triggers_of(&mapping.to, after);
        let mut pairs = Vec::new();
        for old in triggers_of(&mapping.from, before) {
            if let Some(found) = unclaimed.iter().position(|&new| is_same_trigger(mapping, old, new)) {
                pairs.push((old, unclaimed.remove(found)));
            }
        }
        for (node, trigger) in unclaimed {
            self.armed.push(Arming {
                owner,
                node,
                trigger,
                again: false,
            });
        }

        let mut others = Vec::new();
        for key in state.waits_of(owner).values() {
            let wait = state.wait(key);
            let Some(old) = trigger_of(wait).filter(|_| before.contains(&wait.node)) else {
                others.push(key);
                continue;
            };
            match pairs.iter().find(|pair| pair.0 == old) {
                Some(&(_, new)) => self.keep(key, wait, new, mapping),
                None => self.closed.push(key),
            }
        }
        others
    }

    /// A choice is made anew, among the flows of the new version.
    fn add_own_wait(&mut self, key: WaitKey, wait: &Wait, node: NodeIx, mapping: &Mapping) {
        if matches!(wait.awaited, Awaited::Choice { .. }) {
            self.closed.push(key);
        } else {
            self.keep(key, wait, (node, 0), mapping);
        }
    }

    fn keep(&mut self, key: WaitKey, wait: &Wait, (node, mut trigger): EventTrigger, mapping: &Mapping) {
        let mut awaited = mapping.awaited_at(wait, node);
        if let Awaited::Incident { resume, .. } = &mut awaited {
            match resume {
                Resume::Arm { trigger: retried } => *retried = std::mem::take(&mut trigger),
                Resume::Job { .. } if mapping.to.nodes[node].open_job().is_none() => *resume = Resume::Phase,
                _ => {}
            }
        }
        self.kept.push(WaitPlace {
            wait: key,
            node,
            trigger,
            awaited,
        });
    }
}

/// The events that a track at this node of the process has armed.
fn awaited_events(process: &Process, track: &Track, index: NodeIx) -> Vec<NodeIx> {
    let (node, mut events) = (&process.nodes[index], Vec::new());
    if !track.is_activation() || !(Phase::Paused..=Phase::Waiting).contains(&track.phase) {
        return events;
    }
    if track.ordinal.is_none() {
        events.extend(&node.boundaries);
    }
    if track.phase == Phase::Waiting && track.inner.is_none() {
        match node.kind {
            Kind::Catch | Kind::StartEvent => events.push(index),
            Kind::EventGateway { .. } => events.extend(process.targets(index)),
            _ => {}
        }
    }
    events
}

/// An event sub-process that has interrupted its scope has closed the scope's waits for good.
fn is_interrupted(state: &State, key: ScopeKey, process: &Process) -> bool {
    let scope = state.scope(key);
    let interrupts = |track| {
        let node = state.node_of(track);
        let mut starts = node.body.start_events.iter();
        matches!(node.kind, Kind::EventSubProcess) && starts.any(|&start| process.nodes[start].interrupting)
    };
    let is_armed = scope.waits.values().any(|wait| trigger_of(state.wait(wait)).is_some());
    !is_armed && scope.tracks.values().any(interrupts)
}

fn triggers_of(process: &Process, events: &[NodeIx]) -> Vec<EventTrigger> {
    let mut triggers = Vec::new();
    for &event in events {
        triggers.extend((0..process.nodes[event].triggers.len()).map(|trigger| (event, trigger)));
    }
    triggers
}

fn trigger_of(wait: &Wait) -> Option<EventTrigger> {
    match wait.awaited {
        Awaited::Message(_) | Awaited::Signal(_) | Awaited::Timer(_) | Awaited::Condition { .. } | Awaited::Trigger => {
            Some((wait.node, wait.trigger))
        }
        Awaited::Incident {
            resume: Resume::Arm { trigger },
            ..
        } => Some((wait.node, trigger)),
        _ => None,
    }
}

/// Any timer counts as the same, because the plan says what becomes of its due time.
fn is_same_trigger(mapping: &Mapping, old: EventTrigger, new: EventTrigger) -> bool {
    let (before, after) = (&mapping.from.nodes[old.0], &mapping.to.nodes[new.0]);
    if mapping.node(old.0) != Some(new.0) || before.parallel_multiple != after.parallel_multiple {
        return false;
    }
    let reads_alike =
        |old: &ExpressionIx, new: &ExpressionIx| mapping.from.programs[*old].text == mapping.to.programs[*new].text;
    match (&before.triggers[old.1], &after.triggers[new.1]) {
        (Trigger::Message(old), Trigger::Message(new)) => {
            reads_alike(&old.name, &new.name)
                && old.key.len() == new.key.len()
                && old.key.iter().zip(&new.key).all(|(old, new)| reads_alike(old, new))
        }
        (Trigger::Signal(old), Trigger::Signal(new)) => reads_alike(&old.name, &new.name),
        (Trigger::Condition { condition: old, .. }, Trigger::Condition { condition: new, .. }) => reads_alike(old, new),
        (Trigger::Timer(_), Trigger::Timer(_)) | (Trigger::Manual, Trigger::Manual) => true,
        _ => false,
    }
}
