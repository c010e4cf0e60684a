//! A standard loop repeats its activity while its condition is true, up to its maximum. The condition sees the
//! `loopCounter` of the round that it decides on.

use super::{counter, end, start_next};
use crate::api::Fault;
use crate::evaluation::Context;
use crate::model::StandardLoop;
use crate::ops::{Runtime, Token};
use crate::state::ScopeKey;

pub fn begin(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop) -> Result<ScopeKey, Fault> {
    let runs = !standard.tests_before || holds(runtime, token, standard, 0)?;
    let scope = runtime
        .state
        .add_iterations(token.track, standard.maximum.unwrap_or(u32::MAX), None);
    if runs {
        start_next(runtime, token, scope);
    }
    Ok(scope)
}

pub fn finish(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop) -> Result<(), Fault> {
    let runs_again = holds(runtime, token, standard, token.ordinal.unwrap_or_default() + 1)?;
    end(runtime, token);
    if runs_again {
        start_next(runtime, token, token.scope);
    }
    Ok(())
}

/// In a simulation, a loop whose condition is unknown runs once.
fn holds(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop, round: u32) -> Result<bool, Fault> {
    if standard.maximum.is_some_and(|maximum| round >= maximum) {
        return Ok(false);
    }
    let Some(condition) = standard.condition else {
        return Ok(true);
    };
    let counter = counter(round);
    let truth = runtime.evaluate().truth(
        &token.process.programs[condition],
        Context::with(&counter, token.owner()),
    )?;
    Ok(match truth.known() {
        Some(holds) => holds,
        None if token.process.policy.hides_data => runtime.state.guess(),
        None => round == 0,
    })
}
