//! Offers jobs, and takes their failures.

use super::{Fault, Runtime, Thrown, Token, wrong_kind};
use crate::api::{Error, ErrorCode, JobError};
use crate::model::{Kind, Program, calendar::Retries};
use crate::state::{Awaited, Owner, Phase, Resume, TrackKey, Wait, WaitKey, next};

impl Runtime {
    /// Opens the job of the token's node; `again` is the number and attempt of one that failed before.
    pub fn offer_job(&mut self, token: Token<'_>, again: Option<(u64, u32)>) -> Result<(), Fault> {
        let Kind::Job(job) = &token.node.kind else {
            return Ok(());
        };
        let job_type = self.evaluate_text(&token.process.programs[job.job_type], token.owner())?;
        let (number, attempt) = again.unwrap_or_else(|| (next(&mut self.state.counters.waits), 0));
        let awaited = Awaited::Job {
            job_type,
            attempt: attempt.saturating_add(1),
        };
        self.reopen_wait(Wait::new(
            number,
            token.owner(),
            self.state.tracks[token.track].node,
            awaited,
        ));
        Ok(())
    }

    /// Offers a failed job once more, under its old number.
    pub fn offer_again(&mut self, track: TrackKey, number: u64, attempt: u32) {
        let (process, node) = (self.version_of(Owner::Track(track)), self.state.tracks[track].node);
        self.state.tracks[track].phase = Phase::Waiting;
        if let Err(fault) = self.offer_job(
            Token {
                track,
                process: &process,
                node: &process.nodes[node],
            },
            Some((number, attempt)),
        ) {
            self.fault_at_work(track, fault, Resume::Job { number, attempt });
        }
    }

    pub fn end_backoff(&mut self, key: WaitKey) {
        if let Some(Wait {
            owner: Owner::Track(track),
            awaited: Awaited::Backoff { job, attempt, .. },
            ..
        }) = self.resolve_wait(key)
        {
            self.offer_again(track, job, attempt);
        }
    }

    /// A job or user task did not succeed. A BPMN error goes to the model at once, and anything else after the retries.
    pub fn fail_task(&mut self, key: WaitKey, error: JobError) {
        let Some(Wait {
            number,
            owner: owner @ Owner::Track(track),
            node,
            awaited,
            ..
        }) = self.resolve_wait(key)
        else {
            return;
        };
        let JobError {
            code,
            message,
            variables,
        } = error;
        let process = self.version_of(owner);
        let (job, attempt, resume) = match (awaited, &process.nodes[node].kind) {
            (Awaited::Job { attempt, .. }, Kind::Job(job)) => (
                Some(job).filter(|_| code.is_none()),
                attempt,
                Resume::Job { number, attempt },
            ),
            _ => (None, 0, Resume::Phase),
        };
        let retries = job
            .and_then(|job| job.retries)
            .map(|retries| &process.programs[retries]);
        let outcome = match retries.map_or(Ok(None), |retries| self.next_attempt(retries, owner, attempt)) {
            Ok(Some(due)) => {
                self.open_wait(
                    owner,
                    node,
                    Awaited::Backoff {
                        due,
                        job: number,
                        attempt,
                    },
                );
                Ok(())
            }
            Ok(None) if job.is_some_and(|job| job.fails_as_fault) => Err(process.nodes[node]
                .place
                .fault(Error::new(ErrorCode::JobFailed, message))),
            Ok(None) => self.throw_error(
                track,
                Thrown {
                    code,
                    message,
                    variables,
                    otherwise: ErrorCode::JobFailed,
                },
            ),
            Err(fault) => Err(fault),
        };
        if let Err(fault) = outcome {
            self.fault_at_work(track, fault, resume);
        }
    }

    fn next_attempt(&mut self, retries: &Program, owner: Owner, failed: u32) -> Result<Option<i64>, Fault> {
        let value = self.evaluate(retries, owner)?;
        Ok(Retries::parse(&value)
            .ok_or_else(|| wrong_kind(retries, Retries::EXPECTED, &value))?
            .next(failed, self.now))
    }

    /// The fault of a track that was waiting for its work to be done.
    pub fn fault_at_work(&mut self, track: TrackKey, fault: Fault, resume: Resume) {
        self.state.tracks[track].phase = Phase::Executing;
        self.fault(Owner::Track(track), self.state.tracks[track].node, fault, resume);
    }
}
