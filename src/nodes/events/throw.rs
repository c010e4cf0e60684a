//! An end event, an intermediate throw event or a send task throws each of its triggers. Compensation comes first.

use crate::model::Trigger;
use crate::nodes::Progress;
use crate::ops::{Fault, Runtime, Token};
use crate::state::Phase;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    let Token { track, node, .. } = token;
    if node.triggers.is_empty() {
        return Ok(Progress::Done);
    }
    if runtime.state.tracks[track].phase == Phase::Executing {
        if compensate(runtime, token) {
            return Ok(Progress::Waiting);
        }
        runtime.state.tracks[track].phase = Phase::Throwing;
        // Parallel branches get to their catch events first, so a signal is not lost to the order of the flows.
        if node.has(|trigger| matches!(trigger, Trigger::Signal(_))) {
            runtime.state.make_last(track);
            return Ok(Progress::Gone);
        }
    }
    let throws = runtime.prepare_throws(token, &node.triggers)?;
    runtime.throw_all(track, throws)?;
    Ok(if runtime.state.tracks.contains_key(track) {
        Progress::Done
    } else {
        Progress::Gone
    })
}

/// Returns whether the token waits for handlers. A cancel or terminate event first stops the other tokens.
fn compensate(runtime: &mut Runtime, token: Token<'_>) -> bool {
    token.node.triggers.iter().any(|trigger| match trigger {
        Trigger::Compensate { activity, waits } => runtime.compensate(
            token,
            activity
                .as_ref()
                .and_then(|id| token.process.node_ids.get(id.as_str()))
                .copied(),
            *waits,
        ),
        Trigger::Cancel => {
            runtime
                .levels(token.track)
                .into_iter()
                .for_each(|level| runtime.cancel_others(level));
            runtime.compensate(token, None, true)
        }
        Trigger::Terminate if token.process.compensates_on_terminate => {
            runtime.cancel_others(token.track);
            runtime.compensate(token, None, true)
        }
        _ => false,
    })
}
