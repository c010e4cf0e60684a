use super::{Engine, waits::find_wait};
use crate::api::{Error, Variables};
use crate::model::{Node, Process, ProgramBody};
use crate::nodes;
use crate::ops::tokens::{faults, waits};
use crate::ops::{Pauses, Runtime, Token};
use crate::state::{Awaited, InstanceKey, Owner, Resume, WaitKey};

impl Engine {
    /// Sends the token that waits at a choice along these of the flows that it offers.
    /// Choosing none of several takes the default flow, if that is offered.
    pub fn choose(&mut self, choice_id: &str, flow_ids: &[&str]) -> Result<(), Error> {
        self.command(|runtime| {
            let key = find_wait(runtime, choice_id, "choose", |awaited| {
                matches!(awaited, Awaited::Choice { .. })
            })?;
            take_chosen_flows(runtime, key, flow_ids)
        })
    }

    /// As `choose`, for a choice that is open.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn choose_by_key(&mut self, choice: WaitKey, flow_ids: &[&str]) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.state.note_input_at(choice);
            take_chosen_flows(runtime, choice, flow_ids)
        })
    }

    /// Makes tokens pause in these elements, and in no others: entered, with boundary events armed and work not begun.
    pub fn pause_at(&mut self, element_ids: &[&str]) {
        self.runtime_mut().settings.pauses = Pauses::At(element_ids.iter().map(|id| id.to_string()).collect());
    }

    /// Makes tokens pause in every flow node.
    pub fn pause_everywhere(&mut self) {
        self.runtime_mut().settings.pauses = Pauses::Everywhere;
    }

    /// Names the job types and element ids, or `*`, for which the host has a handler. A simulation offers only those jobs.
    pub fn serve(&mut self, names: &[&str]) {
        self.runtime_mut().settings.served = names.iter().map(|name| name.to_string()).collect();
    }
}

fn take_chosen_flows(runtime: &mut Runtime, key: WaitKey, flow_ids: &[&str]) -> Result<(), Error> {
    let wait = runtime.state.wait(key);
    let Owner::Track(track) = wait.owner else { return Ok(()) };
    let process = runtime.version_of(wait.owner);
    let token = Token::of(&runtime.state, track, &process);
    let flows = nodes::chosen_flows(&process, token.node, &wait.awaited, flow_ids)?;
    waits::resolve(runtime, key);
    runtime.state.begin_leaving(track);
    if let Err(fault) = nodes::leave_by(runtime, token, &flows) {
        faults::raise(runtime, token.owner(), token.index, fault, Resume::Phase);
    }
    Ok(())
}

/// Closes each choice whose conditions read one of the variables, and tries those again. That may open another choice.
pub(super) fn reconsider_choices(runtime: &mut Runtime, instance: InstanceKey, variables: &Variables) {
    let process = runtime.state.instance(instance).version.clone();
    if !process.policy.tolerates_unknown {
        return;
    }
    for key in runtime.state.waits_in(instance) {
        // An earlier choice may have ended this one's token.
        let Some(wait) = runtime.state.live_wait(key) else {
            continue;
        };
        let (Owner::Track(track), Awaited::Choice { .. }) = (wait.owner, &wait.awaited) else {
            continue;
        };
        let token = Token::of(&runtime.state, track, &process);
        if !conditions_read(&process, token.node, variables) {
            continue;
        }
        waits::cancel(runtime, key);
        runtime.state.begin_leaving(track);
        if let Err(fault) = nodes::leave_by_conditions(runtime, token) {
            faults::raise(runtime, token.owner(), token.index, fault, Resume::Phase);
        }
    }
}

/// Whether the condition of any outgoing flow reads any of the variables.
fn conditions_read(process: &Process, node: &Node, variables: &Variables) -> bool {
    for &flow in &node.outgoing {
        if let Some(condition) = process.flows[flow].condition
            && let ProgramBody::Code(code) = &process.programs[condition].body
            && variables
                .views()
                .any(|(name, _)| code.reads.overlaps(&[name.to_string()]))
        {
            return true;
        }
    }
    false
}
