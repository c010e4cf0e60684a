//! Offers jobs to the host.

use crate::api::Fault;
use crate::ops::tokens::{faults, waits};
use crate::ops::{Runtime, Token};
use crate::state::{Awaited, Owner, Resume, TrackKey, Wait};

/// Opens the job of the token's node. `failed` is the number and the attempt of one that has failed before.
pub fn offer(runtime: &mut Runtime, token: Token<'_>, failed: Option<(u64, u32)>) -> Result<(), Fault> {
    let Some(job) = token.node.open_job() else {
        return Ok(());
    };
    let job_type = runtime
        .evaluate()
        .text(&token.process.programs[job.job_type], token.owner())?;
    let (number, attempts) = failed.unwrap_or_else(|| (runtime.state.next_wait_number(), 0));
    let awaited = Awaited::Job {
        job_type,
        attempt: attempts.saturating_add(1),
    };
    waits::open_numbered(runtime, Wait::new(number, token.owner(), token.index, awaited));
    Ok(())
}

/// Offers a failed job once more, under its old number.
pub fn offer_again(runtime: &mut Runtime, track: TrackKey, number: u64, attempt: u32) {
    let process = runtime.version_of(Owner::Track(track));
    runtime.state.await_trigger(track);
    if let Err(fault) = offer(
        runtime,
        Token::of(&runtime.state, track, &process),
        Some((number, attempt)),
    ) {
        faults::raise_at_work(runtime, track, fault, Resume::Job { number, attempt });
    }
}
