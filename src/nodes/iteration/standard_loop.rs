//! A standard loop repeats its activity while its condition is true, up to its maximum. The condition sees the
//! `loopCounter` of the round that it decides on.

use super::{counter, end, open, start_next};
use crate::model::StandardLoop;
use crate::ops::{Fault, Runtime, Token, Vantage};

pub fn begin(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop) -> Result<(), Fault> {
    let runs = !standard.tests_before || holds(runtime, token, standard, 0)?;
    let scope = open(runtime, token.track, standard.maximum.unwrap_or(u32::MAX), None);
    if runs {
        start_next(runtime, token, scope);
    }
    Ok(())
}

pub fn finish(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop) -> Result<(), Fault> {
    let track = &runtime.state.tracks[token.track];
    let (scope, round) = (track.scope, track.ordinal.unwrap_or_default() + 1);
    let again = holds(runtime, token, standard, round)?;
    end(runtime, token, scope);
    if again {
        start_next(runtime, token, scope);
    }
    Ok(())
}

fn holds(runtime: &mut Runtime, token: Token<'_>, standard: &StandardLoop, round: u32) -> Result<bool, Fault> {
    match standard.condition {
        _ if standard.maximum.is_some_and(|maximum| round >= maximum) => Ok(false),
        Some(condition) => {
            // Without usable data, a simulation runs it once.
            Ok(runtime
                .ask(
                    &token.process.programs[condition],
                    Vantage::with(&counter(round), token.owner()),
                )?
                .unwrap_or(round == 0))
        }
        None => Ok(true),
    }
}
