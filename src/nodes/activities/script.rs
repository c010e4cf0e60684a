//! A script task runs its script. What that writes is committed when the task completes; what it throws is an error.

use crate::api::{ErrorCode, Variables};
use crate::model::{ExpressionIx, Program, ProgramBody};
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Thrown, Token};
use bpmn_wasm_sandbox::wire::{Effects, Failure};
use std::rc::Rc;

pub fn execute(
    runtime: &mut Runtime,
    token: Token<'_>,
    script: ExpressionIx,
    result: Option<&Rc<str>>,
) -> Result<Progress, Fault> {
    let program = &token.process.programs[script];
    let mut outcome = run(runtime, token, program);
    // Changing a recalled variable would lose what was written since, so a handler then works on the present value.
    while let Ok(Effects { writes, .. }) = &outcome
        && writes.keys().filter(|name| runtime.prefer_present(token.owner(), name)).count() > 0
    {
        outcome = run(runtime, token, program);
    }
    let admit = |runtime: &Runtime, variables: Variables| {
        variables.check(&runtime.options.limits).map(|()| variables).map_err(|error| program.place.fault(error))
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
        Err(Failure::BpmnError { code, message, variables }) => {
            (Some(code), message, admit(runtime, variables.into())?)
        }
        Err(failure) => (None, runtime.error_of(&program.text, &failure).message, Variables::default()),
    };
    runtime.throw_error(token.track, Thrown { code, message, variables, otherwise: ErrorCode::ExpressionFailed })?;
    Ok(Progress::Gone)
}

fn run(runtime: &mut Runtime, token: Token<'_>, program: &Program) -> Result<Effects, Failure> {
    match &program.body {
        ProgramBody::Code(code) => runtime.run_code(code, token.owner().into()),
        _ => runtime
            .try_evaluate(program, token.owner().into())
            .map(|value| Effects { value: (*value).clone(), ..Effects::default() }),
    }
}
