//! Runs the scripts that listen to a process, node or flow. What each one writes is committed before the next runs.

use crate::api::{ErrorCode, Fault, Json, Variables};
use crate::evaluation::{Context, fault_of};
use crate::model::{Kind, Listener, Moment, ProgramBody, Propagation, Trigger};
use crate::ops::data::commit::commit;
use crate::ops::data::{changes, mappings};
use crate::ops::throwing::errors::{Thrown, throw_error};
use crate::ops::{Runtime, Token};
use bpmn_wasm_sandbox::wire::{EXECUTION, ExecutionUse, Failure};

/// Whether the token goes on. It does not when a listener has thrown an error that the model has caught.
type GoesOn = Result<bool, Fault>;

/// The listeners of the flow that the token has come by.
pub fn on_arrival(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    if let Some(flow) = runtime.state.track(token.track).via {
        let listeners = &token.process.flows[flow].listeners;
        notify_outside_node(runtime, token, listeners, Moment::Take)?;
    }
    Ok(())
}

/// They see the node's inputs as local variables.
pub fn on_start(runtime: &mut Runtime, token: Token<'_>, inputs: &mut Variables) -> GoesOn {
    let Token {
        track, node, process, ..
    } = token;
    let is_outermost = node.parent.is_none();
    if is_outermost && matches!(node.kind, Kind::StartEvent) {
        notify_outside_node(runtime, token, &process.listeners, Moment::Start)?;
    }
    let before = runtime.state.track(track).locals.clone();
    runtime.state.add_locals(track, std::mem::take(inputs));
    let outcome = notify(runtime, token, Moment::Start, &mut Variables::default());
    // A retry maps the inputs again, from what was there before.
    if outcome.is_err() {
        runtime.state.replace_locals(track, before);
    }
    if !outcome? {
        return Ok(false);
    }
    if is_outermost && node.has(|trigger| matches!(trigger, Trigger::Terminate)) {
        notify_outside_node(runtime, token, &process.listeners, Moment::End)?;
    }
    Ok(true)
}

/// Runs the listeners of a node that completes, and `commit_result` at the right point among them.
pub fn on_end(
    runtime: &mut Runtime,
    token: Token<'_>,
    commit_result: fn(&mut Runtime, Token<'_>) -> Result<(), Fault>,
) -> GoesOn {
    let Token { track, node, .. } = token;
    // The arm of an event-based gateway gets its token only now.
    if node.host.is_some() && matches!(node.kind, Kind::Catch) {
        on_arrival(runtime, token)?;
        if !on_start(runtime, token, &mut Variables::default())? {
            return Ok(false);
        }
    }
    let notify_all =
        |runtime: &mut Runtime| -> GoesOn {
            let mut task = runtime.state.track(track).task.clone();
            Ok(notify(runtime, token, Moment::TaskCompleted, &mut task)?
                && notify(runtime, token, Moment::End, &mut task)?)
        };
    // Output mappings read what the listeners have set.
    if !node.data.outputs.is_empty() && !matches!(node.data.result, Propagation::Returned(_)) {
        let goes_on = notify_all(runtime)?;
        if goes_on {
            commit_result(runtime, token)?;
        }
        return Ok(goes_on);
    }
    let result = runtime.state.track(track).payload.clone();
    commit_result(runtime, token)?;
    let outcome = notify_all(runtime);
    // A retry commits the result again.
    if outcome.is_err() {
        runtime.state.set_payload(track, result);
    }
    outcome
}

/// The token is about to end. If it is the last of its instance, that ends too.
pub fn on_last_node(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let is_last = token.node.parent.is_none() && runtime.state.instance(token.instance).tracks == 1;
    if is_last && token.node.link.is_none() {
        notify_outside_node(runtime, token, &token.process.listeners, Moment::End)?;
    }
    Ok(())
}

/// Runs the node's listeners of one moment. `task` describes a user task, and they may change it.
pub fn notify(runtime: &mut Runtime, token: Token<'_>, moment: Moment, task: &mut Variables) -> GoesOn {
    for listener in token.node.listeners.iter().filter(|found| found.moment == moment) {
        match run(runtime, token, listener, task)? {
            None => {}
            Some(Failure::BpmnError {
                code,
                message,
                variables,
            }) => {
                let variables = Variables::from(variables);
                mappings::admit(runtime, token, &variables)?;
                let error = Thrown {
                    code: Some(code),
                    message,
                    variables,
                    otherwise: ErrorCode::ExpressionFailed,
                };
                throw_error(runtime, token.track, error)?;
                return Ok(false);
            }
            Some(failure) => return Err(fault_of(&token.process.programs[listener.script], &failure)),
        }
    }
    Ok(true)
}

/// No event can catch what the listener of a flow or process throws.
fn notify_outside_node(
    runtime: &mut Runtime,
    token: Token<'_>,
    listeners: &[Listener],
    moment: Moment,
) -> Result<(), Fault> {
    for listener in listeners.iter().filter(|found| found.moment == moment) {
        if let Some(failure) = run(runtime, token, listener, &mut Variables::default())? {
            return Err(fault_of(&token.process.programs[listener.script], &failure));
        }
    }
    Ok(())
}

/// Gives the script's failure, unless the policy tolerates that.
fn run(
    runtime: &mut Runtime,
    token: Token<'_>,
    listener: &Listener,
    task: &mut Variables,
) -> Result<Option<Failure>, Fault> {
    let program = &token.process.programs[listener.script];
    let mut result = runtime.state.track(token.track).payload.clone();
    let mut record = Variables::default();
    record.set("event", &*listener.event);
    record.insert("task", Json::of(&*task).view());
    let mut nearest = result.clone();
    if matches!(&program.body, ProgramBody::Code(code) if code.execution != ExecutionUse::Nothing) {
        nearest.insert(EXECUTION, Json::of(&record).view());
    }
    let mut effects = match runtime
        .evaluate()
        .effects(program, Context::with(&nearest, token.owner()))
    {
        Ok(effects) => effects,
        Err(failure) if program.tolerates(&failure) && !matches!(failure, Failure::BpmnError { .. }) => {
            return Ok(None);
        }
        Err(failure) => return Ok(Some(failure)),
    };
    if let Some(name) = &listener.result {
        effects.writes.insert(name, effects.value.view());
    }
    mappings::admit(runtime, token, &effects.writes)?;
    changes::apply(runtime, token, &mut effects)?;
    commit(runtime, token.owner(), &effects.writes);

    // The node's result is yet to be committed, and must not undo this.
    result.merge(effects.writes.filtered(|name, _| nearest.contains(name)));
    if let Some(changes) = effects.changes {
        result = result.filtered(|name, _| !changes.removed.iter().any(|removed| removed == name));
        *task = changes.task;
    }
    runtime.state.set_payload(token.track, result);
    Ok(None)
}
