use super::{Engine, ad_hoc};
use crate::api::{Error, JobError, Variables};
use crate::ops::catching::{fire::fire, jobs};
use crate::ops::data::commit::commit;
use crate::ops::throwing::failures;
use crate::ops::tokens::waits;
use crate::ops::{Arming, Runtime};
use crate::state::{Awaited, Owner, Resume, Wait, WaitKey};

impl Engine {
    /// Finishes a job, user task or pause, or fires an awaited event.
    ///
    /// For the job of an ad-hoc sub-process, `variables` is the answer. It may have `activate`, a list of objects with
    /// an `elementId` and `variables`; `variables` to commit; and the flags `cancelRemaining` and `done`.
    pub fn complete(&mut self, wait_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.settings.admit(&variables)?;
            let can_be_completed = |awaited: &Awaited| {
                !matches!(
                    awaited,
                    Awaited::Join | Awaited::Choice { .. } | Awaited::Incident { .. }
                )
            };
            let wait = find_wait(runtime, wait_id, "complete", can_be_completed)?;
            complete_wait(runtime, wait, variables)
        })
    }

    /// As `complete`, for the job whose wait has this number.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn complete_job(&mut self, number: u64, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.settings.admit(&variables)?;
            let state = &mut runtime.state;
            let found = state.find_wait(number);
            let Some(wait) = found.filter(|&wait| matches!(state.wait(wait).awaited, Awaited::Job { .. })) else {
                return Err(Error::not_found("open wait", &state.ids().wait(number)));
            };
            state.note_input_at(wait);
            complete_wait(runtime, wait, variables)
        })
    }

    /// As `complete`, for an open wait that is no join, choice or incident.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn complete_by_key(&mut self, wait: WaitKey) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.state.note_input_at(wait);
            complete_wait(runtime, wait, Variables::default())
        })
    }

    /// Fails a job or user task.
    pub fn fail(&mut self, wait_id: &str, error: JobError) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.settings.admit(&error.variables)?;
            let wait = find_wait(runtime, wait_id, "fail", |awaited| {
                matches!(awaited, Awaited::Job { .. } | Awaited::User(_))
            })?;
            failures::fail_task(runtime, wait, error);
            Ok(())
        })
    }

    /// Gives a job the fault that `complete` has refused its result with, for lack of memory.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn refuse_result(&mut self, job_id: &str) -> Result<(), Error> {
        self.command(|runtime| {
            let wait = find_wait(runtime, job_id, "fail", |awaited| {
                matches!(awaited, Awaited::Job { .. })
            })?;
            failures::refuse_result(
                runtime,
                wait,
                Error::limit("memoryBytes", runtime.settings.limits.memory_bytes),
            );
            Ok(())
        })
    }

    /// Tries again what led to an incident. First it sets `variables` where the token reads them, local ones too.
    pub fn retry(&mut self, incident_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.settings.admit(&variables)?;
            let wait = find_wait(runtime, incident_id, "retry", Awaited::is_incident)?;
            if let Some(incident) = waits::resolve(runtime, wait) {
                set_where_read(runtime, incident.owner, variables);
                try_again(runtime, *incident);
            }
            Ok(())
        })
    }
}

fn complete_wait(runtime: &mut Runtime, wait: WaitKey, variables: Variables) -> Result<(), Error> {
    if let Some(asker) = runtime.state.asker_at(wait) {
        let answer = ad_hoc::read_answer(&runtime.state, wait, variables)?;
        return ad_hoc::answer(runtime, asker, wait, answer);
    }
    fire(runtime, wait, variables);
    Ok(())
}

/// Finds a wait that the command `verb` fits, and notes the input.
pub(super) fn find_wait(
    runtime: &mut Runtime,
    id: &str,
    verb: &str,
    fits: impl Fn(&Awaited) -> bool,
) -> Result<WaitKey, Error> {
    let state = &mut runtime.state;
    let key = state
        .wait_with_id(id)
        .ok_or_else(|| Error::not_found("open wait", id))?;
    let wait = state.wait(key);
    if !fits(&wait.awaited) {
        let kind = wait.awaited.kind();
        return Err(Error::argument(format!(
            "'{id}' is a wait of the kind {kind}, which `{verb}` does not take"
        )));
    }
    state.note_input_at(key);
    Ok(key)
}

/// A result that is not committed yet hides the variables of its names, so those are set in the result.
pub(super) fn set_where_read(runtime: &mut Runtime, owner: Owner, mut variables: Variables) {
    if let Owner::Track(track) = owner {
        let result = &runtime.state.track(track).payload;
        let in_result = variables.filtered(|name, _| result.contains(name));
        variables = variables.filtered(|name, _| !result.contains(name));
        runtime.state.add_payload(track, in_result);
    }
    commit(runtime, owner, &variables);
}

fn try_again(runtime: &mut Runtime, incident: Wait) {
    let Awaited::Incident { resume, .. } = incident.awaited else {
        return;
    };
    match (incident.owner, resume) {
        (Owner::Track(track), Resume::Job { number, attempt }) => jobs::offer_again(runtime, track, number, attempt),
        (owner, Resume::Arm { trigger }) => {
            runtime.agenda.arming.push_back(Arming {
                owner,
                node: incident.node,
                trigger,
                again: false,
            });
        }
        (Owner::Track(track), _) => runtime.state.make_ready(track),
        (Owner::Scope(_), _) => {}
    }
    if let Owner::Scope(scope) = incident.owner {
        runtime.check_scope_later(scope);
    }
}
