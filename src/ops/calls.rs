//! Starts the child instance of a call activity, and tells the caller when one is cancelled from outside.

use super::{Fault, Runtime, Start, Thrown, Token};
use crate::api::{Error, ErrorCode, Status, Variables};
use crate::state::{InstanceKey, Owner, Resume};
use std::rc::Rc;

impl Runtime {
    pub fn call(
        &mut self,
        token: Token<'_>,
        process_id: &str,
        key: Option<Rc<str>>,
        variables: Variables,
    ) -> Result<(), Fault> {
        let (parent, place) = (
            &self.state.instances[self.state.tracks[token.track].instance],
            &token.node.place,
        );
        if parent.depth >= self.options.limits.call_depth {
            return Err(place.fault(Error::limit("callDepth", self.options.limits.call_depth)));
        }
        // Calls that branch would fill the memory long before they are too deep.
        let most = self.options.limits.tracks_per_instance;
        if parent
            .family
            .as_ref()
            .is_some_and(|family| Rc::strong_count(family) > most as usize)
        {
            return Err(place.fault(Error::limit("tracksPerInstance", most)));
        }
        let version = self
            .registry
            .find(process_id, None)
            .map_err(|error| place.fault(error))?
            .clone();
        let first = || {
            version
                .body
                .start_events
                .first()
                .copied()
                .filter(|_| token.process.options.simulate)
                .map(Some)
        };
        let at = version
            .choose_start(None)
            .or_else(|error| first().ok_or(error))
            .map_err(|error| {
                place.fault(Error {
                    message: format!("'{process_id}' needs exactly one none start event to be called"),
                    ..error
                })
            })?;
        let (key, chain) = (key.or_else(|| parent.key.clone()), Some(parent.chain.clone()));
        self.start_instance(
            version,
            Start {
                key,
                variables,
                at,
                chain,
                caller: Some(token.track),
                ..Start::default()
            },
        );
        Ok(())
    }

    /// A caller must not go on as if the work had been done, so it gets an error without a code.
    pub fn cancel_instance(&mut self, key: InstanceKey) {
        let id = self.state.instances[key].id.clone();
        self.note_input(key);
        self.cancel(Owner::Scope(self.state.instances[key].root), None);
        let Some(caller) = self.remove_instance(key, Status::Terminated, None) else {
            return;
        };
        let message = format!("the called instance '{id}' was cancelled");
        let error = Thrown {
            code: None,
            message,
            variables: Variables::default(),
            otherwise: ErrorCode::UncaughtError,
        };
        if let Err(fault) = self.throw_error(caller, error) {
            self.fault_at_work(caller, fault, Resume::Phase);
        }
    }
}
