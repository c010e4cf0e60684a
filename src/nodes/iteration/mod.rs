//! An iterated activity has one track for the whole, which holds the boundary events, and within it one for each
//! iteration. Those run the activity as if it did not iterate.

mod multi_instance;
mod standard_loop;

use crate::api::Variables;
use crate::model::Iteration;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use crate::state::{Iterations, Phase, Role, ScopeKey, TrackKey, next};
use serde_json::Value;
use std::rc::Rc;

pub use multi_instance::output_element;

pub fn begin(runtime: &mut Runtime, token: Token<'_>, iteration: &Iteration) -> Result<Progress, Fault> {
    match iteration {
        Iteration::Loop(standard) => standard_loop::begin(runtime, token, standard),
        Iteration::Multi(multi) => multi_instance::begin(runtime, token, multi),
    }?;
    Ok(Progress::Waiting)
}

/// Ends one iteration, and starts the next if there is one.
pub fn finish(runtime: &mut Runtime, token: Token<'_>, iteration: &Iteration) -> Result<(), Fault> {
    match iteration {
        Iteration::Loop(standard) => standard_loop::finish(runtime, token, standard),
        Iteration::Multi(multi) => multi_instance::finish(runtime, token, multi),
    }
}

fn open(runtime: &mut Runtime, host: TrackKey, total: u32, items: Option<Rc<Value>>) -> ScopeKey {
    let anchor = next(&mut runtime.state.counters.waits);
    let iterations = Iterations {
        anchor,
        total,
        started: 0,
        completed: 0,
        items,
        outputs: Vec::new(),
    };
    let scope = runtime.state.add_scope(host, Role::Iterations(Box::new(iterations)));
    runtime.touch(scope);
    scope
}

fn counter(ordinal: u32) -> Variables {
    let mut locals = Variables::default();
    locals.set("loopCounter", ordinal);
    locals
}

/// Starts the next iteration, unless all have started.
fn start_next(runtime: &mut Runtime, token: Token<'_>, key: ScopeKey) {
    let scope = &runtime.state.scopes[key];
    let (Some(all), Some(host)) = (scope.iterations().filter(|all| all.started < all.total), scope.owner) else {
        return;
    };
    let mut locals = counter(all.started + token.node.multi_instance().map_or(0, |multi| multi.first_counter));
    if let (Some(name), Some(items)) = (
        token.node.multi_instance().and_then(|multi| multi.item.as_ref()),
        &all.items,
    ) {
        locals
            .0
            .insert(name.clone(), Rc::new(items[all.started as usize].clone()));
    }
    if let Some(name) = token.node.multi_instance().and_then(|multi| multi.output_item.as_ref()) {
        locals.0.entry(name.clone()).or_insert_with(|| Rc::new(Value::Null));
    }
    let track = runtime.spawn(key, runtime.state.tracks[host].node, Some(host));
    let track = &mut runtime.state.tracks[track];
    (track.phase, track.locals) = (Phase::Admitted, locals);
}

fn end(runtime: &mut Runtime, token: Token<'_>, scope: ScopeKey) {
    runtime.complete_element(token);
    runtime.end_track(token.track, "ended");
    runtime.state.scopes[scope]
        .iterations_mut()
        .into_iter()
        .for_each(|all| all.completed += 1);
}
