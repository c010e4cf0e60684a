//! An ad-hoc sub-process whose elements are selected starts only what a list, its job's handler or the host names, and
//! each as often as it is named. Whenever a run or an event sub-process ends, its output is collected. Then the handler
//! is asked again, or else the completion condition decides.

use super::job;
use crate::api::{Error, ErrorCode, Fault, Json, MAX_VALUE_DEPTH, Variables};
use crate::evaluation::{Context, wrong_kind};
use crate::model::{AdHoc, ExpressionIx, Kind, NodeIx, Process, Selection};
use crate::nodes::Progress;
use crate::ops::data::commit;
use crate::ops::scopes::instances;
use crate::ops::tokens::{cancel, tracks, waits};
use crate::ops::{Runtime, Token};
use crate::state::{Awaited, Holder, Owner, Role, ScopeKey, TrackKey};
use std::rc::Rc;

/// A run has a track of its own, and one for its element.
pub const TRACKS_PER_RUN: u64 = 2;

pub fn execute(runtime: &mut Runtime, token: Token<'_>, selection: &Selection) -> Result<Progress, Fault> {
    if token.is_part {
        return offer_job(runtime, token, selection);
    }
    let locals = first_locals(runtime, token, selection)?;
    runtime.state.add_locals(token.track, locals);
    let elements = match selection.initial {
        Some(list) => match listed_elements(runtime, token, list) {
            Err(_) if token.process.policy.tolerates_unknown => Vec::new(),
            elements => elements?,
        },
        None => Vec::new(),
    };
    tracks::reserve(runtime, token, (elements.len() as u64 * TRACKS_PER_RUN).max(1))?;
    let scope = runtime.state.add_scope(token.track, Role::Selecting(Box::default()));
    runtime.charge(elements.len() as u32);
    for element in elements {
        start_run(runtime, scope, element, Variables::default());
    }
    if selection.job.is_some() {
        ask_handler(runtime, scope);
    }
    instances::arm_event_sub_processes(runtime, scope, token.process);
    Ok(Progress::Waiting)
}

/// Gives the sub-process its variables and an empty scope, and selects nothing.
pub fn open(runtime: &mut Runtime, token: Token<'_>, selection: &Selection) -> Result<ScopeKey, Fault> {
    let locals = first_locals(runtime, token, selection)?;
    runtime.state.add_locals(token.track, locals);
    Ok(runtime.state.add_scope(token.track, Role::Selecting(Box::default())))
}

/// The descriptions of the elements that can be selected, and an empty output collection.
fn first_locals(runtime: &mut Runtime, token: Token<'_>, selection: &Selection) -> Result<Variables, Fault> {
    let mut descriptions = Vec::new();
    for &element in token.node.body.starts() {
        if let Some(&description) = selection.descriptions.get(&token.process.nodes[element].place.id) {
            let program = &token.process.programs[description];
            descriptions.push(runtime.evaluate().value(program, token.owner())?);
        }
    }
    let mut locals = Variables::default();
    let descriptions = Json::list(descriptions.iter().map(Json::view));
    locals.insert(&selection.descriptions_variable, descriptions.view());
    if let Some((name, _)) = &selection.output {
        locals.insert(name, Json::list([]).view());
    }
    Ok(locals)
}

fn listed_elements(runtime: &mut Runtime, token: Token<'_>, list: ExpressionIx) -> Result<Vec<NodeIx>, Fault> {
    let program = &token.process.programs[list];
    let ids = runtime.evaluate().value(program, token.owner())?;
    if !ids.view().is_list() {
        return Err(wrong_kind(program, "a list of element ids", ids.view()));
    }
    let mut elements = Vec::new();
    for id in ids.view().items() {
        match id.as_str().and_then(|id| token.process.selectable(token.index, &id)) {
            Some(element) => elements.push(element),
            None => return Err(wrong_kind(program, "ids of inner elements with no incoming flow", id)),
        }
    }
    Ok(elements)
}

/// Where a simulation passes over the job, the host is asked instead.
fn offer_job(runtime: &mut Runtime, asker: Token<'_>, selection: &Selection) -> Result<Progress, Fault> {
    if let Some(job) = &selection.job
        && let Progress::Waiting = job::execute(runtime, asker, job)?
    {
        return Ok(Progress::Waiting);
    }
    tracks::end(runtime, asker.track, "ended");
    Ok(Progress::Gone)
}

fn add_part(runtime: &mut Runtime, scope: ScopeKey) -> Option<TrackKey> {
    let owner = runtime.state.scope(scope).owner?;
    Some(tracks::add(
        runtime,
        scope,
        runtime.state.track(owner).node,
        Some(owner),
    ))
}

/// The variables are local to the run, so they reach all that follows the element.
pub fn start_run(runtime: &mut Runtime, scope: ScopeKey, element: NodeIx, variables: Variables) {
    if let Some(inside) = add_run(runtime, scope, variables) {
        tracks::spawn(runtime, inside, element, runtime.state.scope(inside).owner);
    }
}

/// Gives the scope of a new run, which holds no token yet.
pub fn add_run(runtime: &mut Runtime, scope: ScopeKey, variables: Variables) -> Option<ScopeKey> {
    let run = add_part(runtime, scope)?;
    runtime.state.await_trigger(run);
    runtime.state.replace_locals(run, variables);
    Some(runtime.state.add_scope(run, Role::Body))
}

/// The sub-process no longer waits for the host, because something has been started in it. Its job stays open.
pub fn stop_asking_host(runtime: &mut Runtime, scope: ScopeKey) {
    if let Some(asker) = runtime.state.asker_of(scope)
        && let Some(wait) = runtime.state.track(asker).waits.first()
        && matches!(runtime.state.wait(wait).awaited, Awaited::Trigger)
    {
        waits::resolve(runtime, wait);
        tracks::end(runtime, asker, "ended");
    }
}

/// A job that is open was made from older variables, so a new one takes its place.
fn ask_handler(runtime: &mut Runtime, scope: ScopeKey) {
    if let Some(asker) = runtime.state.asker_of(scope)
        && runtime.state.track(asker).waits.is_empty()
    {
        return;
    }
    dismiss_asker(runtime, scope);
    if let Some(asker) = add_part(runtime, scope) {
        runtime.state.begin_asking(asker);
        runtime.state.make_ready(asker);
    }
}

/// Lets an empty scope wait for the host. Returns false if it is done instead, or of another kind.
pub fn ask_host(runtime: &mut Runtime, scope: ScopeKey) -> bool {
    if runtime.state.selecting(scope).is_none_or(|selecting| selecting.is_done) {
        return false;
    }
    if let Some(asker) = add_part(runtime, scope) {
        runtime.state.begin_asking(asker);
        runtime.state.await_trigger(asker);
        let node = runtime.state.track(asker).node;
        waits::open(runtime, Owner::Track(asker), node, Awaited::Trigger);
    }
    true
}

fn dismiss_asker(runtime: &mut Runtime, scope: ScopeKey) {
    if let Some(asker) = runtime.state.asker_of(scope) {
        cancel::cancel(runtime, Owner::Track(asker));
    }
}

/// Cancels the runs and the event sub-processes that are under way. The latter can still be triggered again.
pub fn cancel_remaining(runtime: &mut Runtime, scope: ScopeKey) {
    while let Some(track) = runtime.state.scope(scope).tracks.first() {
        cancel::cancel(runtime, Owner::Track(track));
    }
}

/// What a run adds to the output collection.
struct Output<'a> {
    name: &'a Rc<str>,
    item: Json,
    /// The collection with the item.
    list: Json,
}

/// Ends a run or an event sub-process. All is evaluated first, so that a retry collects nothing twice.
pub fn finish(runtime: &mut Runtime, token: Token<'_>) -> Result<(), Fault> {
    let scope = token.scope;
    let Some((ad_hoc, selection)) = settings(token.process, runtime.state.container_of(scope)) else {
        return Ok(());
    };
    let output = output_of(runtime, token, selection)?;
    let was_done = runtime
        .state
        .selecting(scope)
        .is_some_and(|selecting| selecting.is_done);
    let mut is_satisfied = false;
    if let Some(condition) = ad_hoc.completion
        && !was_done
    {
        let mut after = Variables::default();
        if let Some(output) = &output {
            after.insert(output.name, output.list.view());
        }
        let context = Context::with(&after, Owner::Scope(scope));
        is_satisfied = runtime.evaluate().holds(&token.process.programs[condition], context)?;
    }

    if let Some(Output { name, item, list }) = output {
        runtime.state.collect(scope, name, item, list);
        let owner = runtime.state.scope(scope).owner;
        let change = commit::Change {
            holder: owner.map_or(Holder::Process(token.instance), Holder::Activity),
            paths: vec![vec![name.to_string()]],
        };
        commit::announce(runtime, Owner::Scope(scope), &[change]);
    }
    end(runtime, token);
    if was_done {
        return Ok(());
    }
    if selection.job.is_some() {
        ask_handler(runtime, scope);
        return Ok(());
    }
    dismiss_asker(runtime, scope);
    if is_satisfied && ad_hoc.cancels_remaining {
        cancel::interrupt_scope(runtime, scope);
    } else if is_satisfied || (ad_hoc.completion.is_none() && runtime.state.scope(scope).tracks.is_empty()) {
        runtime.state.start_no_more(scope);
    }
    Ok(())
}

fn settings(process: &Process, container: Option<NodeIx>) -> Option<(&AdHoc, &Selection)> {
    match &process.nodes[container?].kind {
        Kind::AdHoc(ad_hoc) => Some((ad_hoc, ad_hoc.selection.as_deref()?)),
        _ => None,
    }
}

fn output_of<'a>(
    runtime: &mut Runtime,
    token: Token<'_>,
    selection: &'a Selection,
) -> Result<Option<Output<'a>>, Fault> {
    let Some((name, element)) = &selection.output else {
        return Ok(None);
    };
    let program = &token.process.programs[*element];
    let item = runtime.evaluate().value(program, token.owner())?;
    let before = Context::from(Owner::Scope(token.scope)).lookup(&runtime.state, name);
    let Some(list) = before.and_then(|before| Json::with_item(before, item.view())) else {
        let message = format!("the output collection '{name}' has been overwritten, and is no longer a list");
        let error = Error::new(ErrorCode::ExpressionFailed, message).with("variable", &**name);
        return Err(program.place.fault(error));
    };
    let limits = &runtime.settings.limits;
    if list.text().len() > limits.variable_bytes as usize {
        return Err(program
            .place
            .fault(Error::limit("variableBytes", limits.variable_bytes)));
    }
    let depth = limits.nesting.min(MAX_VALUE_DEPTH);
    if item.view().depth() >= depth {
        return Err(program.place.fault(Error::limit("nesting", depth)));
    }
    tracks::reserve_memory(runtime, token, 0)?;
    Ok(Some(Output { name, item, list }))
}

/// A run is no element, so what completed within it counts as completed in the sub-process.
fn end(runtime: &mut Runtime, token: Token<'_>) {
    if token.is_part {
        let completions = runtime.state.take_inner_completions(token.track);
        runtime.state.add_completions(token.scope, completions);
    } else {
        tracks::complete_element(runtime, token);
    }
    tracks::end(runtime, token.track, "ended");
}
