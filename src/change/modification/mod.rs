//! Cancels and starts tokens. It finds what to cancel, then starts, and only then cancels, so that no scope ends in
//! between.

mod cancelling;
mod starting;

use super::Refusal;
use super::rehearsal::{Rehearsals, perform};
use crate::api::{Detail, Diagnostic, Error, ErrorCode, EventType, Modification, OnFault, StartOptions, Variables};
use crate::engine::{Engine, admit_start, find_instance};
use crate::model::{FlowIx, NodeIx, Version};
use crate::ops::Runtime;
use crate::ops::data::commit::commit;
use crate::ops::scopes::instances;
use crate::outbox::Site;
use crate::state::{InstanceKey, Owner, State};
use starting::Starter;

impl Engine {
    /// Cancels tokens of a live instance and starts others, or else refuses and changes nothing.
    ///
    /// A sub-process that loses its last token is cancelled too, and an instance that does is terminated.
    pub fn modify(&mut self, instance_id: &str, modification: &Modification) -> Result<(), Error> {
        self.command(|runtime| {
            let instance = find_instance(&runtime.state, instance_id)?;
            if !modification.starts_any() && modification.cancel.is_empty() {
                return Err(Error::argument(
                    "a change needs `cancel`, `startBefore` or `startAfter`",
                ));
            }
            runtime.settings.admit(&modification.variables)?;
            let change = |runtime: &mut Runtime, instance| modify(runtime, instance, modification);
            Rehearsals::default()
                .rehearse(runtime, instance, modification.force, &change)
                .map_err(|refusal| {
                    let headline = format!("the instance '{instance_id}' cannot be changed");
                    Error::listing(ErrorCode::InvalidArgument, &headline, refusal.naming(instance_id))
                })?;
            if !modification.dry_run {
                runtime.state.note_input(instance);
                perform(runtime, instance, &change);
            }
            Ok(())
        })
    }

    /// As [`Engine::start`], but the instance has only the tokens that `places` starts, and none at a start event.
    pub fn start_at(
        &mut self,
        process_id: &str,
        variables: Variables,
        options: StartOptions,
        places: &Modification,
    ) -> Result<String, Error> {
        self.command(|runtime| {
            let (version, mut start) = admit_start(runtime, process_id, variables, &options)?;
            if !places.starts_any() {
                return Err(Error::argument("`startBefore` or `startAfter` must name an element"));
            }
            if options.start_event.is_some() {
                let message = "name elements in `startBefore` or `startAfter`, or else a `startEvent`, but not both";
                return Err(Error::argument(message));
            }
            start.is_empty = true;
            let change = |runtime: &mut Runtime, instance| modify(runtime, instance, places);
            let mut scratch = runtime.scratch(runtime.state.empty_copy(), OnFault::Incident);
            let copy = instances::start(&mut scratch, &version, start.clone());
            let id_of_copy = scratch.state.instance(copy).id.to_string();
            Rehearsals::default()
                .rehearse_in(scratch, copy, places.force, &change)
                .map_err(|Refusal(diagnostics)| {
                    let headline = format!("'{process_id}' cannot start there");
                    Error::listing(ErrorCode::InvalidArgument, &headline, diagnostics)
                })?;
            if places.dry_run {
                return Ok(id_of_copy);
            }
            let instance = instances::start(runtime, &version, start);
            let id = runtime.state.instance(instance).id.to_string();
            perform(runtime, instance, &change);
            Ok(id)
        })
    }
}

impl Modification {
    fn starts_any(&self) -> bool {
        !(self.start_before.is_empty() && self.start_after.is_empty())
    }
}

fn modify(runtime: &mut Runtime, instance: InstanceKey, modification: &Modification) -> Result<(), Refusal> {
    let process = runtime.state.instance(instance).version.clone();
    let doomed = cancelling::find(&runtime.state, instance, &modification.cancel)?;
    let within = match &modification.within {
        Some(wait_id) => Some(owner_of_wait(&runtime.state, instance, wait_id)?),
        None => None,
    };
    runtime.emit(EventType::InstanceModified, Site::Instance(instance), |_| {
        Detail::Modified {
            cancel: modification.cancel.clone(),
            start_before: modification.start_before.clone(),
            start_after: modification.start_after.clone(),
        }
    });
    let reader = match within {
        Some(Owner::Track(track)) => Owner::Scope(runtime.state.track(track).scope),
        Some(scope) => scope,
        None => runtime.state.root_of(instance),
    };
    commit(runtime, reader, &modification.variables);

    let starter = Starter::new(&runtime.state, &process, instance, &doomed, within);
    for id in &modification.start_before {
        starter.start_before(runtime, Element::named(&process, id)?)?;
    }
    for id in &modification.start_after {
        starter.start_after(runtime, Element::named(&process, id)?)?;
    }
    for track in doomed {
        cancelling::cancel_upwards(runtime, track);
    }
    runtime.agenda.maybe_stuck.push(instance);
    Ok(())
}

#[derive(Clone, Copy)]
enum Element {
    Node(NodeIx),
    Flow(FlowIx),
}

impl Element {
    fn named(process: &Version, id: &str) -> Result<Self, Diagnostic> {
        match (process.node_ids.get(id), process.flow_ids.get(id)) {
            (Some(&node), _) => Ok(Self::Node(node)),
            (_, Some(&flow)) => Ok(Self::Flow(flow)),
            _ => Err(Diagnostic {
                element_id: Some(id.into()),
                ..Diagnostic::new(
                    "NOT_FOUND",
                    format!("version {} of '{}' has no such element", process.number, process.id()),
                )
            }),
        }
    }
}

fn owner_of_wait(state: &State, instance: InstanceKey, id: &str) -> Result<Owner, Diagnostic> {
    let owner = state.wait_with_id(id).map(|wait| state.wait(wait).owner);
    owner
        .filter(|&owner| state.instance_of(owner) == instance)
        .ok_or_else(|| Diagnostic::new("NOT_FOUND", format!("the instance has no open wait '{id}'")))
}
