//! Conditional events. They belong to their instance, and only its commits can fire them.

use super::fire::fire;
use crate::api::{Detail, EventType, Fault, Variables};
use crate::evaluation::{Context, fault_of, wrong_kind};
use crate::model::{Program, ProgramBody, Reads};
use crate::ops::Runtime;
use crate::ops::tokens::{faults, waits};
use crate::order::sorted_by;
use crate::outbox::Site;
use crate::state::{Owner, Resume, State, Wait, WaitKey};
use bpmn_wasm_sandbox::wire::Failure;

/// Evaluates all the queued conditions against one state, and then fires them in arming order. One whose wait an
/// earlier one has closed does not fire.
pub fn check_queued(runtime: &mut Runtime) {
    let mut queued = std::mem::take(&mut runtime.agenda.conditions);
    queued.retain(|&key| runtime.state.live_wait(key).is_some());
    let mut queued = sorted_by(queued, |&key| runtime.state.wait(key).number);
    queued.dedup();
    let outcomes: Vec<_> = queued.into_iter().map(|key| (key, is_to_fire(runtime, key))).collect();
    for (key, outcome) in outcomes {
        let Some(&Wait {
            owner, node, trigger, ..
        }) = runtime.state.live_wait(key)
        else {
            continue;
        };
        match outcome {
            Ok(true) => fire(runtime, key, Variables::default()),
            Ok(false) => {}
            Err(fault) => {
                waits::cancel(runtime, key);
                faults::raise(runtime, owner, node, fault, Resume::Arm { trigger });
            }
        }
    }
}

fn is_to_fire(runtime: &mut Runtime, key: WaitKey) -> Result<bool, Fault> {
    let &Wait {
        owner, node, trigger, ..
    } = runtime.state.wait(key);
    let process = runtime.version_of(owner);
    let Some((condition, _)) = process.nodes[node].condition(trigger) else {
        return Ok(false);
    };
    let program = &process.programs[condition];
    let result = holds(runtime, program, owner)?;
    runtime.emit(EventType::ConditionEvaluated, Site::Node(owner, node), |_| {
        Detail::Evaluated {
            expression: program.text.to_string(),
            result,
        }
    });
    if process.nodes[node].repeats_condition(trigger) {
        return Ok(result);
    }
    Ok(runtime.state.note_condition(key, result))
}

/// The data that the event waits for may not exist yet, and until then the condition is false.
fn holds(runtime: &mut Runtime, program: &Program, owner: Owner) -> Result<bool, Fault> {
    let is_tolerant = program.policy.tolerates_unknown;
    match runtime.evaluate().attempt(program, owner.into()) {
        Ok(value) => match value.view().as_bool() {
            Some(result) => Ok(result),
            None if is_tolerant || value.view().is_null() => Ok(false),
            None => Err(wrong_kind(program, "true or false", value.view())),
        },
        Err(Failure::Unset { .. }) => Ok(false),
        Err(Failure::Thrown { .. }) if is_tolerant || lacks_data(&runtime.state, program, owner) => Ok(false),
        Err(failure) => Err(fault_of(program, &failure)),
    }
}

/// Whether a path that the condition reads ends early, as `order.customer.vip` does while there is no customer.
fn lacks_data(state: &State, program: &Program, owner: Owner) -> bool {
    let ProgramBody::Code(code) = &program.body else {
        return false;
    };
    let Reads::Members(names) = &code.reads else {
        return false;
    };
    names
        .iter()
        .any(|(name, reads)| reads.ends_early_in(Context::from(owner).lookup(state, name)))
}
