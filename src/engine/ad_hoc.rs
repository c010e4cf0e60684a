//! Starts the inner elements of ad-hoc sub-processes, for the host or for the handler of their job.

use super::{Engine, find_instance};
use crate::api::{AdHocAnswer, Error, ErrorCode, Variables};
use crate::model::{NodeIx, Process};
use crate::nodes::selection;
use crate::ops::Runtime;
use crate::ops::data::commit::commit;
use crate::ops::tokens::{tracks, waits};
use crate::state::{Awaited, InstanceKey, Owner, Role, ScopeKey, State, TrackKey, WaitKey};

impl Engine {
    /// Starts an element that has no incoming flow, in the ad-hoc sub-process around it.
    ///
    /// If that is active more than once in the instance, `track_id` names a token at or in the one that is meant.
    pub fn activate(
        &mut self,
        instance_id: &str,
        element_id: &str,
        variables: Variables,
        track_id: Option<&str>,
    ) -> Result<(), Error> {
        self.command(|runtime| {
            let instance = find_instance(&runtime.state, instance_id)?;
            runtime.settings.admit(&variables)?;
            let process = runtime.state.instance(instance).version.clone();
            let found = process
                .node_ids
                .get(element_id)
                .and_then(|&node| process.nodes[node].parent);
            let Some((container, element)) = found.and_then(|at| Some((at, process.selectable(at, element_id)?)))
            else {
                let message = format!("'{element_id}' is no element that an ad-hoc sub-process can start");
                return Err(Error::argument(message));
            };
            let scope = find_scope(&runtime.state, instance, container, track_id)?;
            reserve(runtime, instance, 1)?;
            runtime.state.note_input(instance);
            if runtime.state.selecting(scope).is_none() {
                commit(runtime, Owner::Scope(scope), &variables);
                tracks::spawn(runtime, scope, element, runtime.state.scope(scope).owner);
                return Ok(());
            }
            selection::stop_asking_host(runtime, scope);
            selection::start_run(runtime, scope, element, variables);
            Ok(())
        })
    }
}

/// What `complete` means at an asker. A job's result is an answer, and the host's ends the sub-process.
pub(super) fn read_answer(state: &State, wait: WaitKey, variables: Variables) -> Result<AdHocAnswer, Error> {
    match state.wait(wait).awaited {
        Awaited::Job { .. } => AdHocAnswer::read(&variables),
        _ => Ok(AdHocAnswer {
            variables,
            done: true,
            ..AdHocAnswer::default()
        }),
    }
}

/// Does all that the answer says, or else nothing.
pub(super) fn answer(runtime: &mut Runtime, asker: TrackKey, wait: WaitKey, answer: AdHocAnswer) -> Result<(), Error> {
    let process = runtime.version_of(Owner::Track(asker));
    let track = runtime.state.track(asker);
    let scope = track.scope;
    let mut runs = Vec::new();
    for (id, variables) in answer.activate {
        match process.selectable(track.node, &id) {
            Some(element) => runs.push((element, variables)),
            None => return Err(not_selectable(&process, track.node, &id)),
        }
    }
    reserve(runtime, track.instance, runs.len())?;

    end_asking(runtime, asker, wait);
    if answer.cancel_remaining {
        selection::cancel_remaining(runtime, scope);
    }
    commit(runtime, Owner::Scope(scope), &answer.variables);
    if answer.done {
        runtime.state.start_no_more(scope);
    }
    for (element, variables) in runs {
        selection::start_run(runtime, scope, element, variables);
    }
    Ok(())
}

fn end_asking(runtime: &mut Runtime, asker: TrackKey, wait: WaitKey) {
    waits::resolve(runtime, wait);
    tracks::end(runtime, asker, "ended");
}

fn not_selectable(process: &Process, container: NodeIx, id: &str) -> Error {
    let sub_process = &process.nodes[container].place.id;
    let known = process.selectable_ids(container).join(", ");
    Error::argument(format!("'{sub_process}' cannot start '{id}'; expected one of {known}"))
}

fn reserve(runtime: &Runtime, instance: InstanceKey, runs: usize) -> Result<(), Error> {
    let limit = runtime.settings.limits.tracks_per_instance;
    let needed = u64::from(runtime.state.instance(instance).tracks) + runs as u64 * selection::TRACKS_PER_RUN;
    if runs > 0 && needed > u64::from(limit) {
        return Err(Error::limit("tracksPerInstance", limit));
    }
    Ok(())
}

/// The one activation of the sub-process that can still start an element.
fn find_scope(
    state: &State,
    instance: InstanceKey,
    container: NodeIx,
    track_id: Option<&str>,
) -> Result<ScopeKey, Error> {
    let mut scopes = open_scopes(state, instance, container);
    if let Some(id) = track_id {
        let mut all_tracks = state
            .scopes_of(instance)
            .into_iter()
            .flat_map(|scope| state.scope(scope).tracks.values());
        let Some(track) = all_tracks.find(|&track| state.track_id(track) == id) else {
            return Err(Error::not_found("live token", id));
        };
        let around: Vec<_> = state
            .ancestry(Owner::Track(track))
            .map(|key| state.track(key).inner)
            .collect();
        scopes.retain(|&scope| around.contains(&Some(scope)));
    }
    let id = &state.instance(instance).version.nodes[container].place.id;
    match scopes[..] {
        [only] => Ok(only),
        [] => Err(Error::new(
            ErrorCode::NotFound,
            format!("the ad-hoc sub-process '{id}' is not active, or is done"),
        )),
        _ => Err(Error::argument(format!(
            "the ad-hoc sub-process '{id}' is active more than once: name a token in it as trackId"
        ))),
    }
}

/// It does not look into the sub-process, so the number of its runs costs nothing.
fn open_scopes(state: &State, instance: InstanceKey, container: NodeIx) -> Vec<ScopeKey> {
    let mut found = Vec::new();
    let mut pending = vec![state.instance(instance).root];
    while let Some(key) = pending.pop() {
        let scope = state.scope(key);
        if scope.is_body() && state.container_of(key) == Some(container) {
            if matches!(scope.role, Role::AdHoc { .. } | Role::Selecting(_)) && !scope.starts_no_more() {
                found.push(key);
            }
        } else {
            pending.extend(scope.tracks.values().filter_map(|track| state.track(track).inner));
        }
    }
    found
}
