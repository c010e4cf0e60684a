//! A fault fails its instance, or parks its token as an incident.

use super::{Fault, Runtime};
use crate::api::OnFault;
use crate::model::NodeIx;
use crate::state::{Awaited, Owner, Resume, WaitKey};

impl Runtime {
    /// Returns the incident, if the instance lives on.
    pub fn fault(&mut self, owner: Owner, node: NodeIx, error: Fault, resume: Resume) -> Option<WaitKey> {
        if self.options.on_fault == OnFault::Incident {
            return Some(self.open_wait(owner, node, Awaited::Incident { error, resume }));
        }
        let culprit = match owner {
            Owner::Track(track) => Some(track),
            Owner::Scope(_) => None,
        };
        self.fail_instance(self.state.instance_of(owner), *error, culprit);
        None
    }
}
