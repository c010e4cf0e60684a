//! A multi-instance activity runs once for each item of a collection, or a number of times, together or in turn. Each
//! iteration fills its own index of the output. The completion condition cancels those that are left.

use super::{end, open, start_next};
use crate::api::{Error, Variables};
use crate::model::{MultiInstance, ProgramBody};
use crate::ops::{Fault, Runtime, Token, Vantage, tolerates, wrong_kind};
use crate::state::{Owner, ScopeKey};
use bpmn_wasm_sandbox::wire::Failure;
use serde_json::Value;
use std::rc::Rc;

pub fn begin(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<(), Fault> {
    let (total, items) = match size(runtime, token, multi) {
        Err(_) if token.process.options.simulate => (1, None),
        size => size?,
    };
    let at_once = if multi.sequential { total.min(1) } else { total };
    // An output list has a place for every iteration from the start.
    let listed = items.as_deref().and_then(Value::as_array).map_or(0, Vec::len);
    let room = if multi.output.is_some() && total as usize > listed {
        total
    } else {
        at_once
    };
    runtime.reserve_tracks(
        runtime.state.tracks[token.track].instance,
        room.into(),
        &token.node.place,
    )?;
    let scope = open(runtime, token.track, total, items);
    runtime.state.tracks[token.track].locals = counters(total, at_once, 0);
    (0..at_once).for_each(|_| start_next(runtime, token, scope));
    runtime.effort = runtime.effort.saturating_add(at_once);
    Ok(())
}

/// With both a cardinality and a collection, the cardinality counts.
fn size(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<(u32, Option<Rc<Value>>), Fault> {
    let (mut total, mut items) = (1, None);
    if let Some(program) = multi.collection.map(|collection| &token.process.programs[collection]) {
        let list = runtime.evaluate(program, token.owner())?;
        total = list
            .as_array()
            .ok_or_else(|| wrong_kind(program, "a list", &list))?
            .len() as u64;
        items = Some(list);
    }
    if let Some(program) = multi
        .cardinality
        .map(|cardinality| &token.process.programs[cardinality])
    {
        let count = runtime.evaluate(program, token.owner())?;
        let whole = count
            .as_f64()
            .or_else(|| count.as_str()?.parse().ok())
            .filter(|count| *count >= 0.0 && count.fract() == 0.0);
        total = whole.ok_or_else(|| wrong_kind(program, "a whole number from 0", &count))? as u64;
    }
    let too_many = |_| {
        token.node.place.fault(Error::limit(
            "tracksPerInstance",
            runtime.options.limits.tracks_per_instance,
        ))
    };
    Ok((total.try_into().map_err(too_many)?, items))
}

/// In the standard's spelling and in Camunda 7's.
fn counters(total: u32, active: u32, completed: u32) -> Variables {
    let mut counters = Variables::default();
    let names = [
        "numberOfInstances",
        "numberOfActiveInstances",
        "numberOfCompletedInstances",
        "numberOfTerminatedInstances",
    ];
    let short = ["nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"];
    for (name, count) in names
        .into_iter()
        .zip([total, active, completed, 0])
        .chain(short.into_iter().zip([total, active, completed]))
    {
        counters.set(name, count);
    }
    counters
}

/// What a completing iteration adds to the output; `frame` is its result. It is null if the iteration has not set it.
pub fn output_element(runtime: &mut Runtime, token: Token<'_>, frame: &Variables) -> Result<Option<Rc<Value>>, Fault> {
    let Some((_, element)) = token.node.multi_instance().and_then(|multi| multi.output.as_ref()) else {
        return Ok(None);
    };
    let program = &token.process.programs[*element];
    match runtime.try_evaluate(program, Vantage::with(frame, token.owner())) {
        Ok(value) => Ok(Some(value)),
        Err(failure) if matches!(failure, Failure::Unset { .. }) || tolerates(program, &failure) => Ok(None),
        Err(failure) => Err(runtime.fault_of(program, &failure)),
    }
}

pub fn finish(runtime: &mut Runtime, token: Token<'_>, multi: &MultiInstance) -> Result<(), Fault> {
    let key = runtime.state.tracks[token.track].scope;
    let scope = &runtime.state.scopes[key];
    let (Some(all), Some(host)) = (scope.iterations(), scope.owner) else {
        return Ok(());
    };
    let completed = all.completed + 1;
    let mut after = counters(all.total, all.started - completed, completed);
    // Building the list for each iteration costs its length, so only a condition that reads it gets it.
    if let (Some((name, _)), Some(condition)) = (&multi.output, multi.completion)
        && matches!(&token.process.programs[condition].body, ProgramBody::Code(code) if code.reads.overlaps(&[name.to_string()]))
    {
        after.set(name, all.clone().into_list());
        runtime.effort = runtime.effort.saturating_add(all.total);
    }
    let holds = |runtime: &mut Runtime, condition: usize| {
        runtime.test(&token.process.programs[condition], Vantage::with(&after, token.owner()))
    };
    let is_over = multi
        .completion
        .map_or(Ok(false), |condition| holds(runtime, condition))?;
    let mut throws = Vec::new();
    for behaviour in multi
        .behaviours
        .iter()
        .filter(|behaviour| completed == 1 || !behaviour.only_first)
    {
        if behaviour
            .condition
            .map_or(Ok(true), |condition| holds(runtime, condition))?
        {
            throws.extend(runtime.prepare_throws(token, &behaviour.triggers)?);
        }
    }
    end(runtime, token, key);
    if is_over {
        runtime.cancel(Owner::Scope(key), None);
    } else {
        start_next(runtime, token, key);
    }
    publish_counters(runtime, key);
    // Only messages, signals and escalations are thrown here, and none of those can fail.
    runtime.throw_all(host, throws)
}

fn publish_counters(runtime: &mut Runtime, key: ScopeKey) {
    let scope = &runtime.state.scopes[key];
    if let (Some(all), Some(host)) = (scope.iterations(), scope.owner) {
        runtime.state.tracks[host].locals = counters(all.total, all.started - all.completed, all.completed);
    }
}
