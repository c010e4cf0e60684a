//! Throws BPMN errors.

use super::{Fault, Runtime};
use crate::api::{Detail, ErrorCode, EventType, Variables};
use crate::state::TrackKey;

/// An error on its way to a catcher.
pub struct Thrown {
    pub code: Option<String>,
    pub message: String,
    pub variables: Variables,
    /// The fault that it becomes if it has no code and nothing catches it.
    pub otherwise: ErrorCode,
}

impl Runtime {
    /// Gives the fault if nothing catches it.
    pub fn throw_error(&mut self, track: TrackKey, error: Thrown) -> Result<(), Fault> {
        let Thrown { code, message, variables: _, otherwise } = error;
        self.emit(EventType::ErrorThrown, track, |_| Detail::Thrown { name: None, code: code.clone(), receivers: 0 });
        let (fault, message) = match code {
            Some(code) if message.is_empty() => {
                (ErrorCode::UncaughtError, format!("nothing catches the error '{code}'"))
            }
            Some(code) => (ErrorCode::UncaughtError, format!("nothing catches the error '{code}': {message}")),
            None => (otherwise, message),
        };
        let track = &self.state.tracks[track];
        let node = &self.state.instances[track.instance].version.nodes[track.node];
        Err(Box::new(node.place.diagnostic(fault.as_str(), message)))
    }
}
