//! A service task, or any other node whose work the host does, waits for its job. A simulation passes over a job that no
//! handler would take.

use crate::model::Job;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};

pub fn execute(runtime: &mut Runtime, token: Token<'_>, job: &Job) -> Result<Progress, Fault> {
    if token.process.options.simulate {
        let job_type = runtime.evaluate_text(&token.process.programs[job.job_type], token.owner())?;
        if ![&*job_type, &token.node.place.id, "*"]
            .iter()
            .any(|name| runtime.served.contains(*name))
        {
            return Ok(Progress::Done);
        }
    }
    runtime.offer_job(token, None)?;
    Ok(Progress::Waiting)
}
