//! Errors and escalations climb from where they are thrown to the nearest event that catches them.

use crate::api::{Detail, Error, ErrorCode, EventType, Fault, Variables};
use crate::model::{Coded, Kind, NodeIx, Process, Trigger};
use crate::ops::catching::handlers;
use crate::ops::data::mappings;
use crate::ops::data::recalled::without_recalled;
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use crate::state::{Owner, State, TrackKey};

/// An error on its way to a catcher.
pub struct Thrown {
    pub code: Option<String>,
    pub message: String,
    pub variables: Variables,
    /// The fault that it becomes if it has no code and nothing catches it.
    pub otherwise: ErrorCode,
}

#[derive(Clone, Copy)]
enum Sort {
    Error,
    Escalation,
}

impl Sort {
    /// What the event catches of this sort.
    fn caught_by(self, process: &Process, event: NodeIx) -> impl Iterator<Item = &Coded> {
        process.nodes[event]
            .triggers
            .iter()
            .filter_map(move |trigger| match (self, trigger) {
                (Self::Error, Trigger::Error(caught)) | (Self::Escalation, Trigger::Escalation(caught)) => Some(caught),
                _ => None,
            })
    }
}

/// Gives the fault if nothing catches it.
pub fn throw_error(runtime: &mut Runtime, track: TrackKey, error: Thrown) -> Result<(), Fault> {
    let Thrown {
        code,
        message,
        variables,
        otherwise,
    } = error;
    if throw(runtime, track, Sort::Error, code.as_deref(), &message, variables) {
        return Ok(());
    }
    let fault = match code {
        Some(code) => {
            let colon = if message.is_empty() { "" } else { ": " };
            Error::new(
                ErrorCode::UncaughtError,
                format!("nothing catches the error '{code}'{colon}{message}"),
            )
            .with("errorCode", code)
        }
        None if message.is_empty() => Error::new(otherwise, "nothing catches the error, which has no code"),
        None => Error::new(otherwise, message),
    };
    Err(runtime.state.node_of(track).place.fault(fault))
}

/// An escalation that nothing catches is no fault.
pub fn throw_escalation(runtime: &mut Runtime, track: TrackKey, code: Option<&str>, variables: Variables) {
    throw(runtime, track, Sort::Escalation, code, "", variables);
}

/// The codes of the errors that something would catch if the track threw them, nearest first. `None` stands for an
/// error that only a catch-all event takes.
pub fn catchable_codes(state: &State, track: TrackKey) -> Vec<Option<&str>> {
    let mut codes = Vec::new();
    for (owner, events) in catchers_around(state, track) {
        let process = state.version_of(owner);
        for caught in events.iter().flat_map(|&event| Sort::Error.caught_by(process, event)) {
            let code = code_of(process, caught);
            if !codes.contains(&code) {
                codes.push(code);
            }
        }
        // No error gets past a catch-all.
        if codes.contains(&None) {
            break;
        }
    }
    codes
}

/// Returns whether anything caught it.
fn throw(
    runtime: &mut Runtime,
    track: TrackKey,
    sort: Sort,
    code: Option<&str>,
    message: &str,
    mut payload: Variables,
) -> bool {
    let state = &runtime.state;
    let catcher = catchers_around(state, track)
        .find_map(|(owner, events)| Some((owner, best_match(state.version_of(owner), events, sort, code)?)));
    let kind = match sort {
        Sort::Error => EventType::ErrorThrown,
        Sort::Escalation => EventType::EscalationThrown,
    };
    runtime.emit(kind, Site::Token(track), |_| Detail::Thrown {
        name: None,
        code: code.map(String::from),
        receivers: usize::from(catcher.is_some()),
    });
    // An error that nothing catches is a fault, which changes nothing.
    if catcher.is_some() || matches!(sort, Sort::Escalation) {
        return_from_calls(runtime, track, catcher.map(|(owner, _)| owner), &payload);
    }
    let Some((owner, event)) = catcher else { return false };
    let state = &mut runtime.state;
    state.note_cause(
        state.instance_of(owner),
        Some(state.chain_of(state.track(track).instance)),
    );
    let process = runtime.version_of(owner);
    for caught in sort.caught_by(&process, event) {
        if let Some(name) = &caught.code_variable {
            payload.set(name, code);
        }
        if let Some(name) = &caught.message_variable {
            payload.set(name, Some(message).filter(|text| !text.is_empty()));
        }
    }
    handlers::start(runtime, owner, &process, event, payload);
    true
}

/// Hands variables back through each call between the thrower and the catcher that takes them on a throw.
fn return_from_calls(runtime: &mut Runtime, thrower: TrackKey, catcher: Option<Owner>, payload: &Variables) {
    let last = catcher.map(|owner| runtime.state.instance_of(owner));
    let mut child = runtime.state.track(thrower).instance;
    while Some(child) != last
        && let Some(caller) = runtime.state.instance(child).caller
    {
        let process = runtime.version_of(Owner::Track(caller));
        let token = Token::of(&runtime.state, caller, &process);
        if matches!(&token.node.kind, Kind::Call(call) if call.returns_on_throw) {
            let mut of_child =
                without_recalled(&runtime.state, caller, runtime.state.instance(child).variables.clone());
            of_child.merge_from(payload);
            mappings::return_early(runtime, token, &of_child);
        }
        child = token.instance;
    }
}

/// The events that may catch what a track throws, nearest first. On each level the activity's boundary events come
/// before the event sub-processes of the scope that it is in. From a called process it goes on at the call activity.
fn catchers_around(state: &State, from: TrackKey) -> impl Iterator<Item = (Owner, &[NodeIx])> {
    let outward = |&track: &TrackKey| {
        let scope = state.scope(state.track(track).scope);
        scope.owner.or(state.instance(scope.instance).caller)
    };
    std::iter::successors(Some(from), outward).flat_map(|key| {
        let (track, node) = (state.track(key), state.node_of(key));
        // Boundary events span all iterations and parts, so they belong to the track around those.
        let boundaries = if track.ordinal.is_none() && !track.is_part {
            &node.boundaries[..]
        } else {
            &[]
        };
        // What an event sub-process throws is not for itself or its siblings.
        let may_handle = state.scope(track.scope).is_body()
            && !state.is_run(track.scope)
            && !matches!(node.kind, Kind::EventSubProcess);
        let body = state
            .version_of(Owner::Track(key))
            .body_of(state.container_of(track.scope));
        let handlers = if may_handle { &body.handlers[..] } else { &[] };
        [(Owner::Track(key), boundaries), (Owner::Scope(track.scope), handlers)]
    })
}

/// The event with this very code, or else one that takes all.
fn best_match(process: &Process, events: &[NodeIx], sort: Sort, code: Option<&str>) -> Option<NodeIx> {
    let with_code = |code: Option<&str>| {
        let catches = |&event: &NodeIx| {
            sort.caught_by(process, event)
                .any(|caught| code_of(process, caught) == code)
        };
        events.iter().copied().find(catches)
    };
    with_code(code).or_else(|| with_code(None))
}

fn code_of<'a>(process: &'a Process, caught: &Coded) -> Option<&'a str> {
    caught.code.map(|code| &*process.programs[code].text)
}
