//! A multi-instance activity runs once for each item of a collection, or a number of times, together or in turn. Each
//! iteration fills its own index of the output. The completion condition cancels those that are left.

use super::{end, start_next};
use crate::api::{Error, Fault, Json, Skip, Variables, parse_number};
use crate::evaluation::{Context, fault_of, wrong_kind};
use crate::model::{ExpressionIx, MultiInstance, ProgramBody};
use crate::nodes::skipped;
use crate::ops::throwing::throws;
use crate::ops::tokens::{cancel, tracks};
use crate::ops::{Runtime, Token};
use crate::state::{Owner, ScopeKey};
use bpmn_wasm_sandbox::wire::Failure;

pub fn begin(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<ScopeKey, Fault> {
    let (total, items) = match size(runtime, token, multi) {
        size if token.process.policy.hides_data => {
            let has_size = multi.collection.is_some() || multi.cardinality.is_some();
            (bounded_total(runtime, size.ok().filter(|_| has_size)), None)
        }
        Err(fault) if token.process.policy.tolerates_unknown => {
            skipped::report(runtime, token, Skip::NoIterations { message: fault.message });
            (1, None)
        }
        size => size?,
    };
    let at_once = if multi.sequential { total.min(1) } else { total };
    // An output list has a place for every iteration from the start.
    let listed = items.as_ref().and_then(|items| items.view().length()).unwrap_or(0);
    let room = if multi.output.is_some() && total as usize > listed {
        total
    } else {
        at_once
    };
    tracks::reserve(runtime, token, room.into())?;
    let scope = runtime.state.add_iterations(token.track, total, items);
    runtime.state.replace_locals(token.track, counters(total, at_once, 0));
    for _ in 0..at_once {
        start_next(runtime, token, scope);
    }
    runtime.charge(at_once);
    Ok(scope)
}

/// Where the data is hidden, an unknown number of iterations is 0, 1 or 2, and a known one is at most 3.
fn bounded_total(runtime: &mut Runtime, known: Option<(u32, Option<Json>)>) -> u32 {
    if let Some((total, _)) = known {
        return total.min(3);
    }
    let is_one = !runtime.state.guess();
    if is_one {
        1
    } else {
        2 * u32::from(runtime.state.guess())
    }
}

/// With both a cardinality and a collection, the cardinality counts.
fn size(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<(u32, Option<Json>), Fault> {
    let (mut total, mut items) = (1, None);
    if let Some(collection) = multi.collection {
        let program = &token.process.programs[collection];
        let list = runtime.evaluate().value(program, token.owner())?;
        if !list.view().is_list() {
            return Err(wrong_kind(program, "a list", list.view()));
        }
        total = list.view().length().unwrap_or(0) as u64;
        items = Some(list);
    }
    if let Some(cardinality) = multi.cardinality {
        let program = &token.process.programs[cardinality];
        let value = runtime.evaluate().value(program, token.owner())?;
        match value.view().as_f64().or_else(|| parse_number(&value.view().as_str()?)) {
            Some(count) if count >= 0.0 && count.fract() == 0.0 => total = count as u64,
            _ => return Err(wrong_kind(program, "a whole number from 0", value.view())),
        }
    }
    match total.try_into() {
        Ok(total) => Ok((total, items)),
        Err(_) => Err(token.node.place.fault(Error::limit(
            "tracksPerInstance",
            runtime.settings.limits.tracks_per_instance,
        ))),
    }
}

/// Each has the standard's name, and a short one that many models use.
fn counters(total: u32, active: u32, completed: u32) -> Variables {
    Variables::of_counts(&[
        ("numberOfInstances", total),
        ("numberOfActiveInstances", active),
        ("numberOfCompletedInstances", completed),
        ("numberOfTerminatedInstances", 0),
        ("nrOfInstances", total),
        ("nrOfActiveInstances", active),
        ("nrOfCompletedInstances", completed),
    ])
}

/// Shows the counts of a scope's iterations in its host's variables. A standard loop has none.
pub fn update_counters(runtime: &mut Runtime, key: ScopeKey) {
    let scope = runtime.state.scope(key);
    if let (Some(all), Some(host)) = (scope.iterations(), scope.owner)
        && runtime.state.node_of(host).multi_instance().is_some()
    {
        let counts = counters(all.total, all.started - all.completed, all.completed);
        runtime.state.replace_locals(host, counts);
    }
}

/// Adds the element of a completing iteration to the output. Its place stays null if the iteration has not set it.
pub fn collect_output(
    runtime: &mut Runtime,
    token: Token<'_>,
    ordinal: u32,
    result: &Variables,
    leaving: &Variables,
) -> Result<(), Fault> {
    let Some((_, element)) = token.node.multi_instance().and_then(|multi| multi.output.as_ref()) else {
        return Ok(());
    };
    let program = &token.process.programs[*element];
    let mut readable = result.clone();
    readable.merge_from(leaving);
    match runtime
        .evaluate()
        .attempt(program, Context::with(&readable, token.owner()))
    {
        Ok(value) => {
            tracks::reserve_memory(runtime, token, 0)?;
            runtime.state.add_output_element(token.scope, ordinal, value);
        }
        Err(failure) if matches!(failure, Failure::Unset { .. }) || program.tolerates(&failure) => {}
        Err(failure) => return Err(fault_of(program, &failure)),
    }
    Ok(())
}

pub fn finish(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<(), Fault> {
    let scope = runtime.state.scope(token.scope);
    let (Some(all), Some(host)) = (scope.iterations(), scope.owner) else {
        return Ok(());
    };
    let completed = all.completed + 1;
    let mut after = counters(all.total, all.started - completed, completed);
    // Building the list for each iteration costs its length, so only a condition that reads it gets it.
    if let (Some((name, _)), Some(condition)) = (&multi.output, multi.completion)
        && let ProgramBody::Code(code) = &token.process.programs[condition].body
        && code.reads.overlaps(&[name.to_string()])
    {
        after.insert(name, all.output_list().view());
        runtime.charge(all.total);
    }
    let holds = |runtime: &mut Runtime, condition: Option<ExpressionIx>, without_one: bool| match condition {
        Some(condition) => runtime
            .evaluate()
            .holds(&token.process.programs[condition], Context::with(&after, token.owner())),
        None => Ok(without_one),
    };
    let is_over = holds(runtime, multi.completion, false)?;
    let mut thrown = Vec::new();
    for behaviour in &multi.behaviours {
        if (completed == 1 || !behaviour.only_first) && holds(runtime, behaviour.condition, true)? {
            thrown.extend(throws::prepare(runtime, token, &behaviour.triggers)?);
        }
    }

    end(runtime, token);
    if is_over {
        cancel::cancel(runtime, Owner::Scope(token.scope));
    } else {
        start_next(runtime, token, token.scope);
    }
    update_counters(runtime, token.scope);
    // Only messages, signals and escalations are thrown here, and none of those can fail.
    throws::throw_prepared(runtime, host, thrown)
}
