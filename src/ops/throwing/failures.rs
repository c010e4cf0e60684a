//! What happens when work that a token waits for is not done: a job or user task fails, or a child is cancelled.

use super::errors::{Thrown, catchable_codes, throw_error};
use crate::api::{Detail, Error, ErrorCode, EventType, Fault, JobError, Variables};
use crate::evaluation::wrong_kind;
use crate::model::calendar::Retries;
use crate::model::{Catching, Job};
use crate::ops::tokens::endings::{self, Ending};
use crate::ops::tokens::{cancel, faults, waits};
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use crate::state::{Awaited, InstanceKey, Owner, Resume, Wait, WaitKey};

/// The job has done its work, but the engine has no room for the result. That is no failure for the model to handle.
#[cfg(target_arch = "wasm32")]
pub fn refuse_result(runtime: &mut Runtime, key: WaitKey, error: Error) {
    if let Some(Wait {
        number,
        owner: Owner::Track(track),
        awaited: Awaited::Job { attempt, .. },
        ..
    }) = waits::resolve(runtime, key).map(|wait| *wait)
    {
        let error = error.with("jobId", runtime.state.ids().wait(number));
        let fault = runtime.state.node_of(track).place.fault(error);
        faults::raise_at_work(runtime, track, fault, Resume::Job { number, attempt });
    }
}

/// A BPMN error goes to the model at once, and any other failure of a job after its retries.
pub fn fail_task(runtime: &mut Runtime, key: WaitKey, error: JobError) {
    let Some(Wait {
        number,
        owner: Owner::Track(track),
        awaited,
        ..
    }) = waits::resolve(runtime, key).map(|wait| *wait)
    else {
        return;
    };
    let process = runtime.version_of(Owner::Track(track));
    let token = Token::of(&runtime.state, track, &process);
    let JobError {
        code,
        message,
        variables,
        causes,
    } = error;
    let error = Thrown {
        code,
        message,
        variables,
        otherwise: ErrorCode::JobFailed,
    };
    let (outcome, resume) = match (awaited, token.node.open_job()) {
        (Awaited::Job { job_type, attempt }, Some(job)) => {
            let is_caught_at_once =
                job.catching == Catching::AtOnce && catchable_codes(&runtime.state, track).contains(&None);
            let next = match error.code {
                None if !is_caught_at_once => next_attempt(runtime, token, job, attempt),
                _ => Ok(None),
            };
            runtime.emit(EventType::JobFailed, Site::Token(track), |state| Detail::JobFailed {
                job_id: state.ids().wait(number),
                job_type: job_type.to_string(),
                attempt,
                message: error.message.clone(),
                code: error.code.clone(),
                causes,
                next_attempt_at: next.as_ref().ok().copied().flatten(),
            });
            let outcome = next.and_then(|due| retry_or_give_up(runtime, token, job, (number, attempt), due, error));
            (outcome, Resume::Job { number, attempt })
        }
        _ => (throw_error(runtime, track, error), Resume::Phase),
    };
    if let Err(mut fault) = outcome {
        fault.details.insert("jobId".into(), runtime.state.ids().wait(number));
        faults::raise_at_work(runtime, track, fault, resume);
    }
}

fn retry_or_give_up(
    runtime: &mut Runtime,
    token: Token<'_>,
    job: &Job,
    (number, attempt): (u64, u32),
    next_due: Option<i64>,
    error: Thrown,
) -> Result<(), Fault> {
    if let Some(due) = next_due {
        waits::open(
            runtime,
            token.owner(),
            token.index,
            Awaited::Backoff {
                due,
                job: number,
                attempt,
            },
        );
        Ok(())
    } else if job.catching == Catching::Never && error.code.is_none() {
        Err(token.node.place.fault(Error::new(ErrorCode::JobFailed, error.message)))
    } else {
        throw_error(runtime, token.track, error)
    }
}

/// When the attempt after the `failed` one is due, if there is to be another.
fn next_attempt(runtime: &mut Runtime, token: Token<'_>, job: &Job, failed: u32) -> Result<Option<i64>, Fault> {
    let Some(retries) = job.retries else { return Ok(None) };
    let program = &token.process.programs[retries];
    let value = runtime.evaluate().value(program, token.owner())?;
    let text = value.view().as_str().unwrap_or(value.text().into());
    let retries = Retries::parse(&text).ok_or_else(|| wrong_kind(program, Retries::EXPECTED, value.view()))?;
    Ok(retries.next(failed, runtime.state.now()))
}

/// A caller must not go on as if the work had been done, so it gets an error without a code.
pub fn cancel_instance(runtime: &mut Runtime, key: InstanceKey) {
    let id = runtime.state.instance(key).id.clone();
    runtime.state.note_input(key);
    cancel::cancel(runtime, runtime.state.root_of(key));
    let Some(caller) = endings::end_instance(runtime, key, Ending::Terminated) else {
        return;
    };
    let error = Thrown {
        code: None,
        message: format!("the called instance '{id}' was cancelled"),
        variables: Variables::default(),
        otherwise: ErrorCode::UncaughtError,
    };
    if let Err(fault) = throw_error(runtime, caller, error) {
        faults::raise_at_work(runtime, caller, fault, Resume::Phase);
    }
}
