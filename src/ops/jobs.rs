//! Offers jobs, and takes their failures.

use super::{Fault, HOUR, Runtime, Thrown, Token};
use crate::api::{ErrorCode, JobError};
use crate::model::Kind;
use crate::state::{Awaited, Owner, Phase, Resume, TrackKey, Wait, WaitKey, next};

/// The pause after the first failure, in milliseconds. It doubles with each further one, up to an hour.
const FIRST_BACKOFF: i64 = 1000;

impl Runtime {
    /// Opens the job of the token's node; `again` is the number and attempt of one that failed before.
    pub fn offer_job(&mut self, token: Token<'_>, again: Option<(u64, u32)>) -> Result<(), Fault> {
        let Kind::Job(job) = &token.node.kind else { return Ok(()) };
        let job_type = self.evaluate_text(&token.process.programs[job.job_type], token.owner())?;
        let (number, attempt) = again.unwrap_or_else(|| (next(&mut self.state.counters.waits), 0));
        let awaited = Awaited::Job { job_type, attempt: attempt.saturating_add(1) };
        self.reopen_wait(Wait::new(number, token.owner(), self.state.tracks[token.track].node, awaited));
        Ok(())
    }

    /// Offers a failed job once more, under its old number.
    pub fn offer_again(&mut self, track: TrackKey, number: u64, attempt: u32) {
        let (process, node) = (self.version_of(Owner::Track(track)), self.state.tracks[track].node);
        self.state.tracks[track].phase = Phase::Waiting;
        if let Err(fault) =
            self.offer_job(Token { track, process: &process, node: &process.nodes[node] }, Some((number, attempt)))
        {
            self.fault_at_work(track, fault, Resume::Job { number, attempt });
        }
    }

    pub fn end_backoff(&mut self, key: WaitKey) {
        if let Some(Wait { owner: Owner::Track(track), awaited: Awaited::Backoff { job, attempt, .. }, .. }) =
            self.resolve_wait(key)
        {
            self.offer_again(track, job, attempt);
        }
    }

    /// A job or user task did not succeed. A BPMN error goes to the model at once, and anything else after the retries.
    pub fn fail_task(&mut self, key: WaitKey, error: JobError) {
        let Some(Wait { number, owner: owner @ Owner::Track(track), node, awaited, .. }) = self.resolve_wait(key)
        else {
            return;
        };
        let JobError { code, message, variables } = error;
        let resume = match (awaited, &self.version_of(owner).nodes[node].kind) {
            (Awaited::Job { attempt, .. }, Kind::Job(job)) if code.is_none() && attempt < job.attempts => {
                let pause = (FIRST_BACKOFF << attempt.saturating_sub(1).min(20)).min(HOUR);
                self.open_wait(
                    owner,
                    node,
                    Awaited::Backoff { due: self.now.saturating_add(pause), job: number, attempt },
                );
                return;
            }
            (Awaited::Job { attempt, .. }, _) => Resume::Job { number, attempt },
            _ => Resume::Phase,
        };
        if let Err(fault) =
            self.throw_error(track, Thrown { code, message, variables, otherwise: ErrorCode::JobFailed })
        {
            self.fault_at_work(track, fault, resume);
        }
    }

    /// The fault of a track that was waiting for its work to be done.
    pub fn fault_at_work(&mut self, track: TrackKey, fault: Fault, resume: Resume) {
        self.state.tracks[track].phase = Phase::Executing;
        self.fault(Owner::Track(track), self.state.tracks[track].node, fault, resume);
    }
}
