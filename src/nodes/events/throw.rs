//! An end event, an intermediate throw event or a send task throws each of its triggers. Compensation comes first.

use crate::api::Fault;
use crate::model::Trigger;
use crate::nodes::Progress;
use crate::ops::throwing::compensation::{compensate, levels};
use crate::ops::throwing::throws;
use crate::ops::tokens::cancel;
use crate::ops::{Runtime, Token};
use crate::state::Phase;

pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    let Token { track, node, .. } = token;
    if node.triggers.is_empty() {
        return Ok(Progress::Done);
    }
    if runtime.state.track(track).phase == Phase::Executing {
        for trigger in &node.triggers {
            if begin_compensation(runtime, token, trigger) {
                return Ok(Progress::Waiting);
            }
        }
        runtime.state.begin_throwing(track);
        // Parallel branches get to their catch events first, so a signal is not lost to the order of the flows.
        if node.throws_signal() {
            runtime.state.make_last(track);
            return Ok(Progress::Gone);
        }
    }
    let has_survived = throws::throw(runtime, token, &node.triggers)?;
    Ok(if has_survived { Progress::Done } else { Progress::Gone })
}

/// Returns whether the token waits for handlers. A cancel or terminate event first stops the other tokens.
fn begin_compensation(runtime: &mut Runtime, token: Token<'_>, trigger: &Trigger) -> bool {
    match trigger {
        Trigger::Compensate { activity, waits } => {
            let activity = activity.as_ref().and_then(|id| token.process.node_ids.get(id.as_str()));
            compensate(runtime, token, activity.copied(), *waits)
        }
        Trigger::Cancel => {
            for level in levels(&runtime.state, token.track) {
                cancel::cancel_others(runtime, level);
            }
            compensate(runtime, token, None, true)
        }
        Trigger::Terminate if token.process.compensates_on_terminate => {
            cancel::cancel_others(runtime, token.track);
            compensate(runtime, token, None, true)
        }
        _ => false,
    }
}
