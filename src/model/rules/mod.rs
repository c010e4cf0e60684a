//! What a linked process must satisfy, and what its author is warned of.

mod compensation;
mod complex;
mod event_gateway;
mod flows;
mod handlers;
mod iteration;
mod links;
mod reachable;
pub mod timers;

use super::{ExpressionIx, Process};
use crate::read::Findings;
use rustc_hash::FxHashSet;

/// Returns the expressions that will never be evaluated, and so need not compile.
#[inline(never)]
pub fn check(process: &mut Process, findings: &mut Findings) -> FxHashSet<ExpressionIx> {
    let ignored = flows::drop_ignored_conditions(process, findings);
    flows::warn_of_hidden_flows(process, findings);
    complex::link_activations(process, findings);
    links::pair(process, findings);
    compensation::check(process, findings);
    iteration::check(process, findings);
    event_gateway::correlate_starts(process);
    reachable::warn_of_unreachable_nodes(process, findings);
    ignored
}

/// The rules that look at names, codes and timers.
#[inline(never)]
pub fn check_compiled(process: &Process, findings: &mut Findings) {
    event_gateway::check(process, findings);
    handlers::check(process, findings);
    timers::check(process, findings);
}
