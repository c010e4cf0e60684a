//! What every node does before and after its own work.

use super::activities::ad_hoc;
use super::{choice::route_or_ask, iteration};
use crate::model::FlowIx;
use crate::ops::{Fault, Runtime, Token};
use crate::state::{Awaited, Owner, Phase, ScopeKey};

/// Maps the inputs and arms the boundary events, or does neither. Returns whether the work can begin in this step.
pub fn prepare(runtime: &mut Runtime, token: Token<'_>) -> Result<bool, Fault> {
    let Token { track, process, node } = token;
    let record = &runtime.state.tracks[track];
    let (index, works) = (record.node, !record.is_host(node));
    let is_guarded = !node.boundaries.is_empty() && record.ordinal.is_none();
    let mut inputs = (works && !node.data.inputs.is_empty())
        .then(|| runtime.map_inputs(token, &node.data.inputs))
        .transpose()?;
    if is_guarded {
        let shared = inputs.take_if(|_| node.data.shares_inputs);
        let before = shared.map(|inputs| std::mem::replace(&mut runtime.state.tracks[track].locals, inputs));
        let armed = runtime.arm(token.owner(), process, node.boundaries.iter().copied());
        // A retry maps the inputs again, from what was there before.
        before
            .filter(|_| armed.is_err())
            .into_iter()
            .for_each(|before| runtime.state.tracks[track].locals = before);
        armed?;
    }
    let record = &mut runtime.state.tracks[track];
    inputs.into_iter().for_each(|inputs| record.locals.merge(inputs));
    record.phase = Phase::Executing;
    // An activity sends as it begins, so that the answer can reach its boundary.
    if works && !node.sends.is_empty() && node.is_activity() && !send(runtime, token)? {
        return Ok(false);
    }
    if works && runtime.pauses.cover(node) {
        runtime.state.tracks[track].phase = Phase::Paused;
        runtime.open_wait(token.owner(), index, Awaited::Pause);
        return Ok(false);
    }
    // A boundary event whose trigger is already there fires before the work begins.
    if is_guarded {
        runtime.state.make_next(track);
    }
    Ok(!is_guarded)
}

/// Sends along a sketch's message flows. Returns whether the token has survived that.
fn send(runtime: &mut Runtime, token: Token<'_>) -> Result<bool, Fault> {
    let throws = runtime.prepare_throws(token, &token.node.sends)?;
    runtime.throw_all(token.track, throws)?;
    Ok(runtime.state.tracks.contains_key(token.track))
}

/// Commits the node's result, through its output mappings.
pub fn commit(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let Token { track, node, .. } = token;
    if !node.boundaries.is_empty() {
        runtime.close_waits(token.owner());
    }
    let record = &mut runtime.state.tracks[track];
    if node.iteration.is_none() && node.data.outputs.is_empty() && !node.data.keeps_result {
        if !record.payload.is_empty() {
            let result = std::mem::take(&mut record.payload);
            runtime.commit(token.owner(), result);
        }
        return Ok(());
    }
    let (mut frame, scope, ordinal) = (record.payload.clone(), record.scope, record.ordinal);
    let leaving = if record.is_host(node) {
        runtime.admit(token, &frame)?;
        frame.clone()
    } else {
        runtime.map_outputs(token, &frame)?
    };
    if let Some(ordinal) = ordinal {
        frame.merge(leaving.clone());
        let element = iteration::output_element(runtime, token, &frame)?.map(|element| (ordinal, element));
        runtime.state.scopes[scope]
            .iterations_mut()
            .into_iter()
            .for_each(|all| all.outputs.extend(element.clone()));
    }
    let mut kept = std::mem::take(&mut runtime.state.tracks[track].payload);
    kept.0
        .retain(|name, _| ordinal.is_some() && !node.data.hides_result && leaving.get(name).is_none());
    // Outputs pass the node's own variables by, but an iteration's may be meant for its output element.
    let is_output = |name: &str| ordinal.is_none() && node.data.outputs.iter().any(|output| &*output.target[0] == name);
    runtime.commit_each(token.owner(), leaving, &|name| {
        if is_output(name) {
            Owner::Scope(scope)
        } else {
            token.owner()
        }
    });
    // The condition that ends the iterations reads what the outputs have kept in.
    runtime.state.tracks[track].locals.merge(kept);
    Ok(())
}

pub fn leave(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let record = &runtime.state.tracks[token.track];
    if let Some(kind) = token.node.iteration.as_ref().filter(|_| record.ordinal.is_some()) {
        return iteration::finish(runtime, token, kind);
    }
    if !token.node.sends.is_empty() && !token.node.is_activity() && !send(runtime, token)? {
        return Ok(());
    }
    route_or_ask(runtime, token)?.map_or(Ok(()), |flows| leave_by(runtime, token, &flows))
}

pub fn leave_by(runtime: &mut Runtime, token: Token<'_>, flows: &[FlowIx]) -> Result<(), Fault> {
    let (scope, satisfied) = (
        runtime.state.tracks[token.track].scope,
        ad_hoc::satisfied(runtime, token)?,
    );
    runtime.leave(token, flows)?;
    satisfied
        .into_iter()
        .for_each(|settings| ad_hoc::wind_up(runtime, scope, settings));
    Ok(())
}

/// A scope without tokens goes on with what it still has to start, or else completes.
pub fn refill_or_complete(runtime: &mut Runtime, scope: ScopeKey) {
    if !ad_hoc::start_next(runtime, scope) && !runtime.undo_next(scope) {
        runtime.complete_scope(scope);
    }
}
