//! A script task runs its script. What that writes is committed when the task completes; what it throws is an error.

use crate::api::{ErrorCode, Fault, Skip, Variables};
use crate::evaluation::{Context, error_of, fault_of};
use crate::model::{Effects, ExpressionIx, Program, ProgramBody};
use crate::nodes::{Progress, skipped};
use crate::ops::data::{changes, recalled};
use crate::ops::throwing::errors::{Thrown, throw_error};
use crate::ops::{Runtime, Token};
use crate::state::Owner;
use bpmn_wasm_sandbox::wire::Failure;
use std::rc::Rc;

pub fn execute(
    runtime: &mut Runtime,
    token: Token<'_>,
    script: ExpressionIx,
    result: Option<&Rc<str>>,
    fails_as_fault: bool,
) -> Result<Progress, Fault> {
    let program = &token.process.programs[script];
    if let Some(name) = result {
        recalled::prefer_present(&mut runtime.state, token.owner(), name);
    }
    let mut outcome = run_on_present_values(runtime, token.owner(), program);
    if let Ok(effects) = &mut outcome {
        changes::apply(runtime, token, effects)?;
    }
    let admit = |variables: &Variables| {
        runtime
            .settings
            .admit(variables)
            .map_err(|error| program.place.fault(error))
    };
    let (code, message, variables) = match outcome {
        Ok(Effects { value, mut writes, .. }) => {
            if let Some(name) = result {
                writes.insert(name, value.view());
            }
            admit(&writes)?;
            runtime.state.set_payload(token.track, writes);
            return Ok(Progress::Done);
        }
        Err(Failure::Unset { name }) if program.policy.tolerates_unknown => {
            let reason = match program.body {
                ProgramBody::Unusable => Skip::Unusable,
                _ => Skip::Unset { variable: name },
            };
            skipped::report(runtime, token, reason);
            return Ok(Progress::Done);
        }
        Err(failure @ Failure::Exhausted { .. }) => return Err(fault_of(program, &failure)),
        Err(Failure::BpmnError {
            code,
            message,
            variables,
        }) => (Some(code), message, variables.into()),
        Err(failure) if fails_as_fault => return Err(fault_of(program, &failure)),
        Err(failure) => (None, error_of(&program.text, &failure).message, Variables::default()),
    };
    admit(&variables)?;
    throw_error(
        runtime,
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
fn run_on_present_values(runtime: &mut Runtime, owner: Owner, program: &Program) -> Result<Effects, Failure> {
    // To set a variable back to its recalled value is a change only of the present one.
    let present = recalled::changed_since(&runtime.state, owner);
    if !present.is_empty()
        && let Ok(trial) = runtime.evaluate().effects(program, Context::with(&present, owner))
    {
        switch_to_present(runtime, owner, &trial.writes);
    }
    loop {
        let effects = runtime.evaluate().effects(program, owner.into())?;
        if !switch_to_present(runtime, owner, &effects.writes) {
            return Ok(effects);
        }
    }
}

/// Returns whether any of the written variables was recalled.
fn switch_to_present(runtime: &mut Runtime, owner: Owner, writes: &Variables) -> bool {
    let mut was_recalled = false;
    for (name, _) in writes.views() {
        was_recalled |= recalled::prefer_present(&mut runtime.state, owner, name);
    }
    was_recalled
}
