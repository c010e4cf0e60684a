//! What each kind of flow node does. A node knows neither the executor nor the inside of another node.

mod activities;
mod events;
mod gateways;
mod iteration;
mod life_cycle;
pub mod listeners;
mod opening;
mod skipped;
mod split;

pub use activities::selection;
pub use gateways::join;
pub use gateways::lack::lack_of;
pub use iteration::count_cancelled;
pub use life_cycle::{commit, leave, leave_by, leave_by_conditions, prepare, refill_or_complete};
pub use opening::open;
pub use split::{FULLY_LISTED_FLOWS, choice_outcomes, chosen_flows, split};

use crate::api::Fault;
use crate::model::Kind;
use crate::ops::{Runtime, Token};

/// How a node's work stands when `execute` returns.
pub enum Progress {
    /// The node can complete.
    Done,
    /// It has opened what it waits for.
    Waiting,
    /// The token is no longer the node's to move: it was cancelled, or queued anew.
    Gone,
}

#[inline(never)]
pub fn execute(runtime: &mut Runtime, token: Token<'_>) -> Result<Progress, Fault> {
    if let Some(kind) = &token.node.iteration
        && token.is_host()
    {
        return iteration::begin(runtime, token, kind);
    }
    match &token.node.kind {
        Kind::Catch => events::catch::execute(runtime, token),
        Kind::EndEvent | Kind::Throw => events::throw::execute(runtime, token),
        Kind::BoundaryEvent { .. } => events::boundary::execute(runtime, token),
        Kind::EventGateway { .. } => gateways::event_based::execute(runtime, token),
        Kind::SubProcess | Kind::EventSubProcess => activities::sub_process::execute(runtime, token),
        Kind::AdHoc(ad_hoc) => match &ad_hoc.selection {
            Some(settings) => selection::execute(runtime, token, settings),
            None => activities::ad_hoc::execute(runtime, token, ad_hoc),
        },
        Kind::Call(call) => activities::call::execute(runtime, token, call),
        Kind::Decision(task) => activities::decision::execute(runtime, token, task),
        Kind::UserTask(assignment) => activities::user::execute(runtime, token, assignment),
        Kind::Job(job) => activities::job::execute(runtime, token, job),
        Kind::Script {
            script,
            result,
            fails_as_fault,
            ..
        } => activities::script::execute(runtime, token, *script, result.as_ref(), *fails_as_fault),
        Kind::StartEvent => events::start::execute(runtime, token),
        Kind::Pass => activities::plain::execute(runtime, token),
        Kind::ExclusiveGateway | Kind::ParallelGateway | Kind::InclusiveGateway | Kind::ComplexGateway(_) => {
            Ok(Progress::Done)
        }
    }
}
