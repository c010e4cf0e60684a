//! Drops the messages that nothing in a simulation receives, such as those to a customer. They do not expire, so the
//! inbox would grow with every case.

use crate::api::ReferenceKind;
use crate::engine::Engine;
use crate::model::Version;
use crate::ops::Runtime;
use crate::ops::tokens::inbox;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Sweeper {
    received_names: FxHashSet<String>,
    /// The number of the newest message that it has kept.
    last_kept: u64,
}

impl Sweeper {
    /// There is none if a receiver computes its name, because then any message may be received.
    pub fn of(engine: &Engine, versions: &[Rc<Version>]) -> Option<Self> {
        let mut received_names = FxHashSet::default();
        for version in versions {
            for reference in engine.references(version.id(), Some(version.number)).ok()? {
                if reference.kind == ReferenceKind::Message {
                    received_names.insert(reference.name?);
                }
            }
        }
        Some(Self {
            received_names,
            last_kept: 0,
        })
    }

    /// A message with an address goes along a message flow, whatever its name.
    pub fn sweep(&mut self, runtime: &mut Runtime) {
        while let Some((&number, message)) = runtime.state.inbox().range(self.last_kept + 1..).next() {
            if message.address.is_some() || self.received_names.contains(&*message.name) {
                self.last_kept = number;
            } else {
                inbox::take(runtime, number);
            }
        }
    }
}
