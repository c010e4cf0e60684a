//! A service task, or any other node whose work the host does, waits for its job. A simulation passes over a job that no
//! handler would take.

use crate::api::Fault;
use crate::model::Job;
use crate::nodes::Progress;
use crate::ops::catching::jobs;
use crate::ops::{Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, job: &Job) -> Result<Progress, Fault> {
    if token.process.policy.passes_over_work {
        let job_type = runtime
            .evaluate()
            .text(&token.process.programs[job.job_type], token.owner())?;
        let handler_names = [&*job_type, &token.node.place.id, "*"];
        if !handler_names.iter().any(|name| runtime.settings.served.contains(*name)) {
            return Ok(Progress::Done);
        }
    }
    jobs::offer(runtime, token, None)?;
    Ok(Progress::Waiting)
}
