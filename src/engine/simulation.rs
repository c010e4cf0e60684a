use super::{Engine, waits::accept};
use crate::api::Error;
use crate::model::FlowIx;
use crate::nodes;
use crate::ops::{Pauses, Token};
use crate::state::{Awaited, Owner, Phase, Resume};

impl Engine {
    /// Sends the token that waits at a choice along these of the flows that it offers.
    /// Choosing none of several takes the default flow, if that is offered.
    pub fn choose(&mut self, choice_id: &str, flow_ids: &[&str]) -> Result<(), Error> {
        self.command(|runtime| {
            let key = accept(runtime, choice_id, "choose", |awaited| {
                matches!(awaited, Awaited::Choice { .. })
            })?;
            let (wait, process) = (
                &runtime.state.waits[key],
                runtime.version_of(runtime.state.waits[key].owner),
            );
            let (
                Owner::Track(track),
                Awaited::Choice {
                    flows,
                    certain,
                    multiple,
                },
            ) = (wait.owner, &wait.awaited)
            else {
                return Ok(());
            };
            let is_offered = |id: &&str| flows.iter().chain(certain).any(|flow| **flow == **id);
            let (index, node) = (wait.node, &process.nodes[wait.node]);
            let falls_back = *multiple && !flows.iter().any(|flow| flow_ids.contains(&&**flow));
            let is_taken = |flow: &FlowIx| {
                let id = &process.flows[*flow].place.id;
                flow_ids.contains(&&**id)
                    || certain.contains(id)
                    || (falls_back && node.default == Some(*flow) && flows.contains(id))
            };
            let taken: Vec<_> = node.outgoing.iter().copied().filter(is_taken).collect();
            if !flow_ids.iter().all(is_offered) || taken.is_empty() || (taken.len() > 1 && !multiple) {
                let count = if *multiple { "one or more" } else { "exactly one" };
                return Err(Error::argument(format!(
                    "choose {count} of {}, found [{}]",
                    flows.join(", "),
                    flow_ids.join(", ")
                )));
            }
            runtime.resolve_wait(key);
            runtime.state.tracks[track].phase = Phase::Leaving;
            if let Err(fault) = nodes::leave_by(
                runtime,
                Token {
                    track,
                    process: &process,
                    node,
                },
                &taken,
            ) {
                runtime.fault(Owner::Track(track), index, fault, Resume::Phase);
            }
            Ok(())
        })
    }

    /// Makes tokens pause in these elements, and in no others: entered, with boundary events armed and work not begun.
    pub fn pause_at(&mut self, element_ids: &[&str]) {
        self.runtime_mut().pauses = Pauses::At(element_ids.iter().map(|id| id.to_string()).collect());
    }

    /// Makes tokens pause in every flow node.
    pub fn pause_everywhere(&mut self) {
        self.runtime_mut().pauses = Pauses::Everywhere;
    }

    /// Names the job types and element ids, or `*`, for which the host has a handler. A simulation offers only those jobs.
    pub fn serve(&mut self, names: &[&str]) {
        self.runtime_mut().served = names.iter().map(|name| name.to_string()).collect();
    }
}
