use super::Engine;
use crate::api::{Error, JobError, Variables};
use crate::ops::{Arming, Runtime};
use crate::state::{Awaited, Owner, Resume, Wait, WaitKey};

impl Engine {
    /// Finishes a job, user task or pause, or fires an awaited event.
    pub fn complete(&mut self, wait_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            variables.check(&runtime.options.limits)?;
            let wait = accept(runtime, wait_id, "complete", |awaited| {
                !matches!(
                    awaited,
                    Awaited::Join | Awaited::Choice { .. } | Awaited::Incident { .. }
                )
            })?;
            runtime.fire(wait, variables);
            Ok(())
        })
    }

    /// Fails a job or user task.
    pub fn fail(&mut self, wait_id: &str, error: JobError) -> Result<(), Error> {
        self.command(|runtime| {
            error.variables.check(&runtime.options.limits)?;
            let wait = accept(runtime, wait_id, "fail", |awaited| {
                matches!(awaited, Awaited::Job { .. } | Awaited::User(_))
            })?;
            runtime.fail_task(wait, error);
            Ok(())
        })
    }

    /// Tries again what led to an incident. First it sets `variables` where the token reads them, local ones too.
    pub fn retry(&mut self, incident_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            variables.check(&runtime.options.limits)?;
            let wait = accept(runtime, incident_id, "retry", |awaited| {
                matches!(awaited, Awaited::Incident { .. })
            })?;
            if let Some(incident) = runtime.resolve_wait(wait) {
                mend(runtime, incident.owner, variables);
                try_again(runtime, incident);
            }
            Ok(())
        })
    }
}

/// Finds a wait that the command `verb` fits, and notes the input.
pub(super) fn accept(
    runtime: &mut Runtime,
    id: &str,
    verb: &str,
    fits: impl Fn(&Awaited) -> bool,
) -> Result<WaitKey, Error> {
    let found = runtime
        .ids()
        .wait_number(id)
        .and_then(|number| runtime.state.wait_numbers.get(&number));
    let key = *found.ok_or_else(|| Error::not_found("open wait", id))?;
    let wait = &runtime.state.waits[key];
    if !fits(&wait.awaited) {
        return Err(Error::argument(format!(
            "'{id}' is a wait of the kind {}, which `{verb}` does not take",
            wait.awaited.kind()
        )));
    }
    runtime.note_input(runtime.state.instance_of(wait.owner));
    Ok(key)
}

/// A result that is not committed yet hides the variables of its names.
fn mend(runtime: &mut Runtime, owner: Owner, mut variables: Variables) {
    if let Owner::Track(track) = owner {
        for (name, value) in &mut runtime.state.tracks[track].payload.0 {
            variables
                .0
                .shift_remove(name)
                .into_iter()
                .for_each(|given| *value = given);
        }
    }
    runtime.commit(owner, variables);
}

fn try_again(runtime: &mut Runtime, incident: Wait) {
    let Awaited::Incident { resume, .. } = incident.awaited else {
        return;
    };
    match (incident.owner, resume) {
        (Owner::Track(track), Resume::Job { number, attempt }) => runtime.offer_again(track, number, attempt),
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
        runtime.touch(scope);
    }
}
