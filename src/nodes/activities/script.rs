//! A script task runs its script. What that writes is committed when the task completes; what it throws is an error.

use crate::api::{ErrorCode, Variables};
use crate::model::{ExpressionIx, Program, ProgramBody};
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Thrown, Token, Vantage};
use bpmn_wasm_sandbox::wire::{Effects, Failure};
use std::rc::Rc;

pub fn execute(
    runtime: &mut Runtime,
    token: Token<'_>,
    script: ExpressionIx,
    result: Option<&Rc<str>>,
) -> Result<Progress, Fault> {
    let program = &token.process.programs[script];
    result
        .into_iter()
        .for_each(|name| _ = runtime.prefer_present(token.owner(), name));
    let outcome = run_on_present_values(runtime, token, program);
    let admit = |runtime: &Runtime, variables: Variables| {
        variables
            .check(&runtime.options.limits)
            .map(|()| variables)
            .map_err(|error| program.place.fault(error))
    };
    let (code, message, variables) = match outcome {
        Ok(Effects { value, writes }) => {
            let mut writes = Variables::from(writes);
            writes.0.extend(result.map(|name| (name.clone(), Rc::new(value))));
            runtime.state.tracks[token.track].payload = admit(runtime, writes)?;
            return Ok(Progress::Done);
        }
        Err(Failure::Unset { .. }) if program.lenient => return Ok(Progress::Done),
        Err(failure @ Failure::Exhausted { .. }) => return Err(runtime.fault_of(program, &failure)),
        Err(Failure::BpmnError {
            code,
            message,
            variables,
        }) => (Some(code), message, admit(runtime, variables.into())?),
        Err(failure) => (
            None,
            runtime.error_of(&program.text, &failure).message,
            Variables::default(),
        ),
    };
    runtime.throw_error(
        token.track,
        Thrown {
            code,
            message,
            variables,
            otherwise: ErrorCode::ExpressionFailed,
        },
    )?;
    Ok(Progress::Gone)
}

/// Changing a recalled variable would lose what was written since, so a compensation handler works on the present value
/// of each that it changes. Outside a handler this is one plain run.
fn run_on_present_values(runtime: &mut Runtime, token: Token<'_>, program: &Program) -> Result<Effects, Failure> {
    let owner = token.owner();
    let switches = |runtime: &mut Runtime, outcome: &Result<Effects, Failure>| {
        let written = outcome.iter().flat_map(|effects| effects.writes.keys());
        written.filter(|name| runtime.prefer_present(owner, name)).count() > 0
    };
    // To set a variable back to its recalled value is a change only of the present one.
    let present = runtime.changed_since_recalled(owner);
    if !present.is_empty() {
        let trial = run(runtime, Vantage::with(&present, owner), program);
        switches(runtime, &trial);
    }
    loop {
        let outcome = run(runtime, owner.into(), program);
        if !switches(runtime, &outcome) {
            return outcome;
        }
    }
}

fn run(runtime: &mut Runtime, vantage: Vantage<'_>, program: &Program) -> Result<Effects, Failure> {
    match &program.body {
        ProgramBody::Code(code) => runtime.run_code(code, vantage),
        _ => runtime.try_evaluate(program, vantage).map(|value| Effects {
            value: (*value).clone(),
            ..Effects::default()
        }),
    }
}
