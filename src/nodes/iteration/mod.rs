//! An iterated activity has one track for the whole, which holds the boundary events, and within it one for each
//! iteration. Those run the activity as if it did not iterate.

mod multi_instance;
mod standard_loop;

use crate::api::{Fault, JsonView, Variables};
use crate::model::Iteration;
use crate::nodes::Progress;
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};
use crate::state::{ScopeKey, TrackKey};

pub use multi_instance::collect_output;

pub fn begin(runtime: &mut Runtime, token: Token<'_>, iteration: &Iteration) -> Result<Progress, Fault> {
    let scope = match iteration {
        Iteration::Loop(standard) => standard_loop::begin(runtime, token, standard)?,
        Iteration::Multi(multi) => multi_instance::begin(runtime, token, multi)?,
    };
    runtime.check_scope_later(scope);
    Ok(Progress::Waiting)
}

/// Gives the host its first iteration, which is not ready. A loop goes on from there, and a multi-instance has no other.
pub fn begin_with_one(runtime: &mut Runtime, host: Token<'_>, iteration: &Iteration) -> Option<TrackKey> {
    let total = match iteration {
        Iteration::Loop(standard) => standard.maximum.unwrap_or(u32::MAX).max(1),
        Iteration::Multi(_) => 1,
    };
    let scope = runtime.state.add_iterations(host.track, total, None);
    let first = add_next(runtime, host, scope);
    multi_instance::update_counters(runtime, scope);
    first
}

/// An iteration that is cancelled by itself counts as completed, with no output, so that the others can finish.
pub fn count_cancelled(runtime: &mut Runtime, scope: ScopeKey) {
    runtime.state.count_completed_iteration(scope);
    multi_instance::update_counters(runtime, scope);
}

/// Ends one iteration, and starts the next if there is one.
pub fn finish(runtime: &mut Runtime, token: Token<'_>, iteration: &Iteration) -> Result<(), Fault> {
    match iteration {
        Iteration::Loop(standard) => standard_loop::finish(runtime, token, standard),
        Iteration::Multi(multi) => multi_instance::finish(runtime, token, multi),
    }
}

fn counter(ordinal: u32) -> Variables {
    Variables::of_counts(&[("loopCounter", ordinal)])
}

/// Starts the next iteration, unless all have started.
fn start_next(runtime: &mut Runtime, token: Token<'_>, key: ScopeKey) {
    if let Some(track) = add_next(runtime, token, key) {
        runtime.state.make_ready(track);
    }
}

fn add_next(runtime: &mut Runtime, token: Token<'_>, key: ScopeKey) -> Option<TrackKey> {
    let scope = runtime.state.scope(key);
    let all = scope.iterations().filter(|all| all.started < all.total)?;
    let multi = token.node.multi_instance();
    let mut locals = counter(all.started + multi.map_or(0, |multi| multi.first_counter));
    if let Some(multi) = multi {
        if let (Some(name), Some(items)) = (&multi.item, &all.items) {
            locals.insert(name, items.view().item(all.started as usize).unwrap_or(JsonView::NULL));
        }
        if let Some(name) = &multi.output_item
            && !locals.contains(name)
        {
            locals.insert(name, JsonView::NULL);
        }
    }
    let track = tracks::add(runtime, key, token.index, scope.owner);
    runtime.state.replace_locals(track, locals);
    Some(track)
}

fn end(runtime: &mut Runtime, token: Token<'_>) {
    tracks::complete_element(runtime, token);
    tracks::end(runtime, token.track, "ended");
    runtime.state.count_completed_iteration(token.scope);
}
