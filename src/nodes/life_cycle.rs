//! What every node does before and after its own work.
//!
//! Every step passes through here, and most nodes have no mapping, boundary event or listener. So the checks for those
//! are inlined into the step, and the work that they guard is kept out of it.

use super::activities::{ad_hoc, selection};
use super::split::{split, takes_every_flow};
use super::{iteration, listeners};
use crate::api::{Fault, Variables};
use crate::model::{FlowIx, Node, Propagation};
use crate::ops::catching::arm;
use crate::ops::data::commit::commit_each;
use crate::ops::data::mappings;
use crate::ops::scopes::completion;
use crate::ops::throwing::{compensation, throws};
use crate::ops::tokens::{tracks, waits};
use crate::ops::{Runtime, Token};
use crate::state::{Awaited, Owner, ScopeKey};

/// Maps the inputs and arms the boundary events, or does neither. Returns false if a listener has sent the token away.
#[inline(always)]
pub fn set_up(runtime: &mut Runtime, token: Token<'_>) -> Result<bool, Fault> {
    let Token { track, node, .. } = token;
    let does_the_work = !token.is_host();
    let mut inputs = Variables::default();
    if does_the_work && !(node.data.inputs.is_empty() && node.data.passed.is_empty()) {
        inputs = mappings::inputs(runtime, token)?;
    }
    if does_the_work && token.process.has_listeners && !listeners::on_start(runtime, token, &mut inputs)? {
        return Ok(false);
    }
    if has_boundaries(token) {
        arm_boundaries(runtime, token, &inputs)?;
    }
    if !inputs.is_empty() {
        runtime.state.add_locals(track, inputs);
    }
    runtime.state.begin_work(track);
    Ok(true)
}

fn has_boundaries(token: Token<'_>) -> bool {
    !token.node.boundaries.is_empty() && token.ordinal.is_none()
}

/// Sets the node up, and returns whether its work can begin in this step.
#[inline(always)]
pub fn prepare(runtime: &mut Runtime, token: Token<'_>) -> Result<bool, Fault> {
    let node = token.node;
    let has_inputs = !(node.data.inputs.is_empty() && node.data.passed.is_empty());
    let has_events = !(node.boundaries.is_empty() && node.sends.is_empty());
    if has_inputs || has_events || token.process.has_listeners || runtime.settings.pauses.are_set() {
        return make_preparations(runtime, token);
    }
    runtime.state.begin_work(token.track);
    Ok(true)
}

#[inline(never)]
fn make_preparations(runtime: &mut Runtime, token: Token<'_>) -> Result<bool, Fault> {
    if !set_up(runtime, token)? {
        return Ok(false);
    }
    let Token { track, node, .. } = token;
    let does_the_work = !token.is_host();
    // An activity sends as it begins, so that the answer can reach its boundary.
    if does_the_work && !node.sends.is_empty() && node.is_activity() && !throws::throw(runtime, token, &node.sends)? {
        return Ok(false);
    }
    if does_the_work && runtime.settings.pauses.cover(node) {
        runtime.state.pause(track);
        waits::open(runtime, token.owner(), token.index, Awaited::Pause);
        return Ok(false);
    }
    // A boundary event whose trigger is already there fires before the work begins.
    if has_boundaries(token) {
        runtime.state.make_next(track);
    }
    Ok(!has_boundaries(token))
}

fn arm_boundaries(runtime: &mut Runtime, token: Token<'_>, inputs: &Variables) -> Result<(), Fault> {
    let boundaries = token.node.boundaries.iter().copied();
    if !token.node.data.boundaries_read_inputs || inputs.is_empty() {
        return arm::arm(runtime, token, boundaries);
    }
    let before = runtime.state.track(token.track).locals.clone();
    runtime.state.add_locals(token.track, inputs.clone());
    let armed = arm::arm(runtime, token, boundaries);
    // A retry maps the inputs again, from what was there before.
    if armed.is_err() {
        runtime.state.replace_locals(token.track, before);
    }
    armed
}

/// Commits the node's result, through its output mappings.
#[inline(always)]
pub fn commit(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let node = token.node;
    let has_result = !runtime.state.track(token.track).payload.is_empty();
    if has_result || !passes_result_whole(node) || !node.boundaries.is_empty() || node.compensation.is_some() {
        return commit_result(runtime, token);
    }
    Ok(())
}

#[inline(always)]
fn passes_result_whole(node: &Node) -> bool {
    node.iteration.is_none() && node.data.outputs.is_empty() && matches!(node.data.result, Propagation::Whole)
}

#[inline(never)]
fn commit_result(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let Token {
        track,
        node,
        scope,
        ordinal,
        ..
    } = token;
    if token.is_part {
        return Ok(());
    }
    if !node.boundaries.is_empty() {
        waits::cancel_all(runtime, token.owner());
    }
    // Its completion is recorded, with a copy of the variables.
    if node.compensation.is_some() {
        tracks::reserve_memory(runtime, token, 0)?;
    }
    if passes_result_whole(node) {
        if !runtime.state.track(track).payload.is_empty() {
            let result = runtime.state.take_payload(track);
            commit_each(runtime, token.owner(), &result, &|_| token.owner());
        }
        return Ok(());
    }

    // The result stays in the track until nothing can fail any more, so that a retry finds it.
    let result = runtime.state.track(track).payload.clone();
    let leaving = if token.is_host() {
        mappings::admit(runtime, token, &result)?;
        result.clone()
    } else {
        mappings::outputs(runtime, token, &result)?
    };
    if let Some(ordinal) = ordinal {
        iteration::collect_output(runtime, token, ordinal, &result, &leaving)?;
    }
    runtime.state.take_payload(track);

    // Outputs pass the node's own variables by, but an iteration's may be meant for its output element.
    let is_output = |name: &str| ordinal.is_none() && node.data.all_outputs().any(|output| &*output.target[0] == name);
    commit_each(runtime, token.owner(), &leaving, &|name| {
        if is_output(name) {
            Owner::Scope(scope)
        } else {
            token.owner()
        }
    });
    // The condition that ends the iterations can read the part of the result that has not left.
    if ordinal.is_some() && !matches!(node.data.result, Propagation::Returned(_)) {
        runtime
            .state
            .add_locals(track, result.filtered(|name, _| !leaving.contains(name)));
    }
    Ok(())
}

#[inline(always)]
pub fn leave(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let node = token.node;
    if runtime.state.selecting(token.scope).is_some() {
        return selection::finish(runtime, token);
    }
    if let Some(kind) = &node.iteration
        && token.ordinal.is_some()
    {
        return iteration::finish(runtime, token, kind);
    }
    if !node.sends.is_empty() && !node.is_activity() && !throws::throw(runtime, token, &node.sends)? {
        return Ok(());
    }
    leave_by_conditions(runtime, token)
}

/// The token stays if the conditions leave a choice open.
pub fn leave_by_conditions(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    if takes_every_flow(token) {
        return leave_by(runtime, token, &token.node.outgoing);
    }
    match split(runtime, token)? {
        Some(flows) => leave_by(runtime, token, &flows),
        None => Ok(()),
    }
}

pub fn leave_by(runtime: &mut Runtime, token: Token<'_>, flows: &[FlowIx]) -> Result<(), Fault> {
    if flows.is_empty() && token.process.has_listeners {
        listeners::on_last_node(runtime, token)?;
    }
    let satisfied = ad_hoc::satisfied(runtime, token)?;
    tracks::leave(runtime, token, flows)?;
    if let Some(settings) = satisfied {
        ad_hoc::wind_up(runtime, token.scope, settings);
    }
    Ok(())
}

/// A scope without tokens goes on with what it still has to start, or else completes.
pub fn refill_or_complete(runtime: &mut Runtime, scope: ScopeKey) {
    if !ad_hoc::start_next(runtime, scope)
        && !selection::ask_host(runtime, scope)
        && !compensation::undo_next(runtime, scope)
    {
        completion::complete(runtime, scope);
    }
}
