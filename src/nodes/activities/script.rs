//! A script task runs its script. What that writes is committed when the task completes; what it throws is an error.

use crate::api::{ErrorCode, Variables};
use crate::model::{ExpressionIx, ProgramBody};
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
    let outcome = match &program.body {
        ProgramBody::Code(code) => runtime.run_code(code, token.owner().into()),
        ProgramBody::Constant(value) => Ok(Effects { value: (**value).clone(), ..Effects::default() }),
    };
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
        Err(failure @ Failure::Exhausted { .. }) => return Err(runtime.fault_of(program, &failure)),
        Err(Failure::BpmnError { code, message, variables }) => {
            (Some(code), message, admit(runtime, variables.into())?)
        }
        Err(failure) => (None, runtime.error_of(&program.text, &failure).message, Variables::default()),
    };
    runtime.throw_error(token.track, Thrown { code, message, variables, otherwise: ErrorCode::ExpressionFailed })?;
    Ok(Progress::Gone)
}
