//! Offers jobs, and takes their failures.

use super::{Fault, Runtime, Thrown, Token};
use crate::api::{ErrorCode, JobError};
use crate::model::Kind;
use crate::state::{Awaited, Owner, Resume, Wait, WaitKey, next};

impl Runtime {
    /// Opens the job of the token's node; `again` is the number and attempt of one that failed before.
    pub fn offer_job(&mut self, token: Token<'_>, again: Option<(u64, u32)>) -> Result<(), Fault> {
        let Kind::Job(job) = &token.node.kind else { return Ok(()) };
        let job_type = self.evaluate_text(&token.process.programs[job.job_type], token.owner())?;
        let (number, attempt) = again.unwrap_or_else(|| (next(&mut self.state.counters.waits), 0));
        let awaited = Awaited::Job { job_type, attempt: attempt.saturating_add(1) };
        self.reopen_wait(Wait { number, owner: token.owner(), node: self.state.tracks[token.track].node, awaited });
        Ok(())
    }

    /// A job or user task did not succeed.
    pub fn fail_task(&mut self, key: WaitKey, error: JobError) {
        let Some(Wait { number, owner: Owner::Track(track), node, awaited }) = self.resolve_wait(key) else { return };
        let JobError { code, message, variables } = error;
        if let Err(fault) =
            self.throw_error(track, Thrown { code, message, variables, otherwise: ErrorCode::JobFailed })
        {
            let resume = match awaited {
                Awaited::Job { attempt, .. } => Resume::Job { number, attempt },
                _ => Resume::Phase,
            };
            self.state.tracks[track].phase = crate::state::Phase::Executing;
            self.fault(Owner::Track(track), node, fault, resume);
        }
    }
}
