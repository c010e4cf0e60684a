//! Errors and escalations climb from where they are thrown to the nearest event that catches them.

use super::{Fault, Runtime};
use crate::api::{Detail, ErrorCode, EventType, Variables};
use crate::model::{Coded, Kind, NodeIx, Process, Trigger};
use crate::state::{Owner, TrackKey};

/// An error on its way to a catcher.
pub struct Thrown {
    pub code: Option<String>,
    pub message: String,
    pub variables: Variables,
    /// The fault that it becomes if it has no code and nothing catches it.
    pub otherwise: ErrorCode,
}

/// Picks the triggers of one kind.
type Sort = fn(&Trigger) -> Option<&Coded>;

impl Runtime {
    /// Gives the fault if nothing catches it.
    pub fn throw_error(&mut self, track: TrackKey, error: Thrown) -> Result<(), Fault> {
        let Thrown {
            code,
            message,
            variables,
            otherwise,
        } = error;
        let errors: Sort = |trigger| {
            if let Trigger::Error(error) = trigger {
                Some(error)
            } else {
                None
            }
        };
        if self.throw(
            track,
            EventType::ErrorThrown,
            errors,
            (code.as_deref(), &message),
            variables,
        ) {
            return Ok(());
        }
        let (fault, message) = match code {
            Some(code) if message.is_empty() => {
                (ErrorCode::UncaughtError, format!("nothing catches the error '{code}'"))
            }
            Some(code) => (
                ErrorCode::UncaughtError,
                format!("nothing catches the error '{code}': {message}"),
            ),
            None if message.is_empty() => (otherwise, "nothing catches the error, which has no code".into()),
            None => (otherwise, message),
        };
        let track = &self.state.tracks[track];
        let node = &self.state.instances[track.instance].version.nodes[track.node];
        Err(Box::new(node.place.diagnostic(fault.as_str(), message)))
    }

    /// An escalation that nothing catches is no fault.
    pub fn throw_escalation(&mut self, track: TrackKey, code: Option<&str>, variables: Variables) {
        let escalations: Sort = |trigger| {
            if let Trigger::Escalation(escalation) = trigger {
                Some(escalation)
            } else {
                None
            }
        };
        self.throw(track, EventType::EscalationThrown, escalations, (code, ""), variables);
    }

    fn throw(
        &mut self,
        track: TrackKey,
        kind: EventType,
        sort: Sort,
        (code, message): (Option<&str>, &str),
        mut payload: Variables,
    ) -> bool {
        let catcher = self.find_catcher(track, sort, code);
        self.emit(kind, track, |_| Detail::Thrown {
            name: None,
            code: code.map(String::from),
            receivers: catcher.iter().len(),
        });
        let Some((owner, event)) = catcher else { return false };
        self.note_cause(self.state.instance_of(owner), Some(&self.chain_of(track)));
        let process = self.version_of(owner);
        for caught in process.nodes[event].triggers.iter().filter_map(sort) {
            caught.code_variable.iter().for_each(|name| payload.set(name, code));
            caught
                .message_variable
                .iter()
                .for_each(|name| payload.set(name, Some(message).filter(|text| !text.is_empty())));
        }
        self.start_handler(owner, &process, event, payload);
        true
    }

    /// On each level: the activity's boundary events, then the event sub-processes of the scope that it is in. From a
    /// called process it goes on at the call activity.
    fn find_catcher(&self, from: TrackKey, sort: Sort, code: Option<&str>) -> Option<(Owner, NodeIx)> {
        let state = &self.state;
        let outward = |&track: &TrackKey| {
            let scope = &state.scopes[state.tracks[track].scope];
            scope.owner.or(state.instances[scope.instance].caller)
        };
        std::iter::successors(Some(from), outward).find_map(|key| {
            let (track, node) = (&state.tracks[key], state.node_of(key));
            let process = &state.instances[track.instance].version;
            // Boundary events span all iterations, so they belong to the track around those.
            let on_boundary = best_match(process, &node.boundaries, sort, code).filter(|_| track.ordinal.is_none());
            // What an event sub-process throws is not for itself or its siblings.
            let may_handle = state.scopes[track.scope].is_body() && !matches!(node.kind, Kind::EventSubProcess);
            let within =
                || best_match(process, &process.body_of(node.parent).handlers, sort, code).filter(|_| may_handle);
            on_boundary
                .map(|event| (Owner::Track(key), event))
                .or_else(|| Some((Owner::Scope(track.scope), within()?)))
        })
    }
}

/// The event with this very code, or else one that takes all.
fn best_match(process: &Process, events: &[NodeIx], sort: Sort, code: Option<&str>) -> Option<NodeIx> {
    let with = |code: Option<&str>| {
        let has_code = |caught: &Coded| caught.code.map(|own| &*process.programs[own].text) == code;
        events
            .iter()
            .copied()
            .find(|&event| process.nodes[event].triggers.iter().filter_map(sort).any(has_code))
    };
    with(code).or_else(|| with(None))
}
