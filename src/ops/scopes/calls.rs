//! Starts the child instance of a call activity.

use super::instances::{self, Start};
use crate::api::{Error, Variables};
use crate::model::{NodeIx, Process};
use crate::ops::{Runtime, Token};
use std::rc::Rc;

/// Without a `key` of its own, the child has its caller's.
pub fn call(
    runtime: &mut Runtime,
    token: Token<'_>,
    process_id: &str,
    key: Option<Rc<str>>,
    variables: Variables,
) -> Result<(), Error> {
    let (state, limits) = (&runtime.state, &runtime.settings.limits);
    let parent = state.instance(token.instance);
    if parent.depth >= limits.call_depth {
        return Err(Error::limit("callDepth", limits.call_depth));
    }
    // Calls that branch would fill the memory long before they are too deep.
    if state.instance(parent.outermost).called >= limits.tracks_per_instance.max(1) {
        return Err(Error::limit("tracksPerInstance", limits.tracks_per_instance));
    }
    runtime.settings.memory.admit_growth(0)?;
    let version = runtime.registry.find(process_id, None)?.clone();
    let start = Start {
        key: key.or_else(|| parent.key.clone()),
        variables,
        at: start_event(&version, token.process)?,
        cause: Some(state.chain_of(token.instance)),
        caller: Some(token.track),
        ..Start::default()
    };
    instances::start(runtime, &version, start);
    Ok(())
}

fn start_event(called: &Process, calling: &Process) -> Result<Option<NodeIx>, Error> {
    match called.choose_start(None) {
        Err(_) if calling.policy.starts_anywhere => Ok(called.body.start_events.first().copied()),
        Err(_) => Err(Error::argument(format!(
            "'{}' needs exactly one none start event to be called",
            called.id()
        ))),
        found => found,
    }
}
