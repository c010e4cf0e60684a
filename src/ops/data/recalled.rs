//! A compensation handler reads the data that was recorded with the completion that it undoes. It must not write those
//! old values back, so for each variable that it changes it switches to the present value.

use crate::api::{JsonView, Variables};
use crate::state::{Owner, State, TrackKey};

/// Switches a variable to its present value, and returns whether it was recalled. A variable that has ended with its
/// scope has no present value, and stays recalled.
pub fn prefer_present(state: &mut State, from: Owner, name: &str) -> bool {
    state.recalled(from).next().is_some() && present(state, from, name).is_some() && state.forget_recalled(from, name)
}

/// The present values of the recalled variables, where they differ.
pub fn changed_since(state: &State, from: Owner) -> Variables {
    let mut changed = Variables::default();
    for (name, recalled) in state.recalled(from).flat_map(Variables::views) {
        if let Some(present) = present(state, from, name)
            && present != recalled
        {
            changed.insert(name, present);
        }
    }
    changed
}

/// A process that a handler called hands back what was recalled. This leaves that out of its result.
pub fn without_recalled(state: &State, caller: TrackKey, mut result: Variables) -> Variables {
    for recalled in state.recalled(Owner::Track(caller)) {
        result = result.filtered(|name, value| recalled.view(name) != Some(value));
    }
    result
}

fn present<'a>(state: &'a State, from: Owner, name: &str) -> Option<JsonView<'a>> {
    let local = state
        .ancestry(from)
        .find_map(|track| state.track(track).locals.view(name));
    local.or_else(|| state.instance(state.instance_of(from)).variables.view(name))
}
