//! A fault fails its instance, or parks its token as an incident.

use super::endings::{self, Ending};
use super::{cancel, waits};
use crate::api::{Diagnostic, Fault, OnFault};
use crate::model::NodeIx;
use crate::ops::Runtime;
use crate::state::{Awaited, Owner, Resume, TrackKey};

pub fn raise(runtime: &mut Runtime, owner: Owner, node: NodeIx, error: Fault, resume: Resume) {
    if runtime.settings.on_fault == OnFault::Incident {
        waits::open(runtime, owner, node, Awaited::Incident { error, resume });
        return;
    }
    fail(runtime, owner, &error);
}

/// Each caller of a failed instance fails with the same fault.
pub fn fail(runtime: &mut Runtime, owner: Owner, error: &Diagnostic) {
    let mut failing = Some(owner);
    while let Some(culprit) = failing {
        let instance = runtime.state.instance_of(culprit);
        cancel::cancel_for_fault(runtime, runtime.state.root_of(instance), culprit.track());
        failing = endings::end_instance(runtime, instance, Ending::Failed(error.clone())).map(Owner::Track);
    }
}

/// Raises the fault of a track that was waiting for its work to be done.
pub fn raise_at_work(runtime: &mut Runtime, track: TrackKey, error: Fault, resume: Resume) {
    runtime.state.begin_work(track);
    raise(
        runtime,
        Owner::Track(track),
        runtime.state.track(track).node,
        error,
        resume,
    );
}
