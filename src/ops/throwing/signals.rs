//! A signal reaches everything that waits for it now, and is then gone.

use crate::api::{Detail, EventType, Publication, Receipt, Variables};
use crate::hub::StartPoint;
use crate::model::Version;
use crate::ops::Runtime;
use crate::ops::catching::fire::fire;
use crate::ops::scopes::instances::{self, Start};
use crate::ops::scopes::start_events;
use crate::outbox::Site;
use crate::state::{Owner, TrackKey};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// Applies every receiver, in arming order. None of them moves on before the last is applied.
pub fn broadcast(runtime: &mut Runtime, name: &Rc<str>, payload: &Variables, thrower: Option<TrackKey>) -> Receipt {
    let waits: Vec<_> = runtime.hub.signals.values(&(name.clone(), None)).collect();
    let mut starts = runtime.hub.starts.signals.get(name).to_vec();
    starts.retain(|(version, point)| !start_events::is_awaited(&runtime.state, waits.iter().copied(), version, *point));
    let mut cause = None;
    if let Some(track) = thrower {
        if name.is_empty() {
            starts.retain(|(version, point)| !would_start_itself(runtime, track, version, *point));
        }
        cause = Some(runtime.state.chain_of(runtime.state.track(track).instance));
        emit_thrown(runtime, track, name, waits.len() + starts.len());
    }
    let outcome = if !waits.is_empty() {
        Publication::Delivered
    } else if !starts.is_empty() {
        Publication::Started
    } else {
        Publication::Unheard
    };
    let mut reached = IndexSet::<_, FxBuildHasher>::default();
    for key in waits {
        let Some(wait) = runtime.state.live_wait(key) else {
            continue;
        };
        let instance = runtime.state.instance_of(wait.owner);
        if reached.insert(runtime.state.instance(instance).id.clone()) {
            runtime.state.note_cause(instance, cause);
        }
        fire(runtime, key, payload.clone());
    }
    for (version, StartPoint { node, trigger }) in starts {
        let start = Start {
            variables: payload.clone(),
            cause,
            at: Some(node),
            trigger: Some(trigger),
            ..Start::default()
        };
        let instance = instances::start(runtime, &version, start);
        reached.insert(runtime.state.instance(instance).id.clone());
    }
    runtime.charge(reached.len() as u32);
    Receipt {
        outcome,
        instance_ids: reached.iter().map(|id| id.to_string()).collect(),
    }
}

/// Throws a signal that stays within its instance, and so starts nothing.
pub fn throw_within_instance(runtime: &mut Runtime, name: &Rc<str>, payload: &Variables, thrower: TrackKey) {
    let instance = runtime.state.track(thrower).instance;
    let waits: Vec<_> = runtime.hub.signals.values(&(name.clone(), Some(instance))).collect();
    emit_thrown(runtime, thrower, name, waits.len());
    for key in waits {
        fire(runtime, key, payload.clone());
    }
}

fn emit_thrown(runtime: &mut Runtime, thrower: TrackKey, name: &str, receivers: usize) {
    runtime.emit(EventType::SignalThrown, Site::Token(thrower), |_| Detail::Thrown {
        name: Some(name.to_string()),
        code: None,
        receivers,
    });
}

/// A sketch's unnamed signals match only by a guess, and nobody means one to start its own path again without end.
fn would_start_itself(runtime: &mut Runtime, thrower: TrackKey, version: &Rc<Version>, point: StartPoint) -> bool {
    if !version.policy.completes_sketches || !Rc::ptr_eq(version, runtime.state.version_of(Owner::Track(thrower))) {
        return false;
    }
    runtime.charge(version.nodes.len() as u32 / 16);
    version.leads_to(point.node, runtime.state.track(thrower).node)
}
