//! Reports that an instance has ended, or cannot go on.

use super::inbox;
use crate::api::{Detail, Diagnostic, EventType, InstanceSummary, Status};
use crate::ops::{FreedKey, Runtime};
use crate::outbox::{Ended, Site, Volume, view_instance, view_wait};
use crate::state::{Chain, InstanceKey, TrackKey};
use std::rc::Rc;

/// An outcome costs the budget by its size, so that no report gets too large.
const REPORTED_BYTES_PER_STEP: usize = 512;

pub enum Ending {
    Completed,
    Terminated,
    Failed(Diagnostic),
}

/// Removes an instance that holds no token, and returns the track that called it.
pub fn end_instance(runtime: &mut Runtime, key: InstanceKey, ending: Ending) -> Option<TrackKey> {
    let site = Site::Instance(key);
    let (status, error) = match ending {
        Ending::Completed => {
            runtime.emit(EventType::InstanceCompleted, site, |state| Detail::Completed {
                variables: state.instance(key).variables.clone(),
            });
            (Status::Completed, None)
        }
        Ending::Terminated => {
            runtime.emit_plain(EventType::InstanceTerminated, site);
            (Status::Terminated, None)
        }
        Ending::Failed(error) => {
            runtime.emit(EventType::InstanceFailed, site, |_| Detail::Failed {
                error: error.clone(),
            });
            (Status::Failed, Some(Box::new(error)))
        }
    };
    if let Some(trail) = &mut runtime.outbox.trail {
        trail.add_ending(key, status, error.as_deref());
    }
    let summary = runtime.outbox.summarizes.then(|| {
        Box::new(InstanceSummary {
            status: Some(status),
            ended_at: Some(runtime.state.now()),
            ..view_instance(&runtime.state, key, 0)
        })
    });
    let chain = runtime.state.chain_of(key);
    let instance = runtime.state.remove_instance(key)?;
    inbox::discard_addressed_to(runtime, &instance.id);
    if let Some(held) = instance.held_key() {
        free_key(runtime, held, chain);
    }
    let mut volume = Volume::default();
    volume.add(&instance.variables);
    runtime.charge((volume.bytes / REPORTED_BYTES_PER_STEP) as u32);
    runtime.outbox.add_outcome(Ended {
        number: instance.number,
        id: instance.id,
        status,
        variables: instance.variables,
        error,
        summary,
    });
    let caller = instance.caller?;
    runtime
        .state
        .note_cause(runtime.state.track(caller).instance, Some(chain));
    Some(caller)
}

/// Lets the next message with this key start the process.
pub fn free_key(runtime: &mut Runtime, held: (Rc<str>, Rc<str>), chain: Chain) {
    runtime.hub.starts.held_keys.remove(&held);
    let (process_id, key) = held;
    runtime.agenda.freed_keys.push_back(FreedKey { process_id, key, chain });
}

/// Emits `instance.stuck` once, when tokens are left only at joins that cannot fire.
#[inline(always)]
pub fn check_stuck(runtime: &mut Runtime, key: InstanceKey) {
    if runtime.state.has_become_stuck(key) {
        report_stuck(runtime, key);
    }
}

#[cold]
fn report_stuck(runtime: &mut Runtime, key: InstanceKey) {
    let waits = runtime.state.waits_in(key);
    // A join with an incident has said what is wrong, and `retry` may yet free it.
    if waits
        .iter()
        .all(|&wait| !runtime.state.wait(wait).awaited.is_incident())
    {
        runtime.emit(EventType::InstanceStuck, Site::Instance(key), |state| Detail::Stuck {
            waits: waits.iter().map(|&wait| view_wait(state, wait)).collect(),
        });
    }
}
