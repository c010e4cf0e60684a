//! Opens and closes waits, and keeps the indexes in step with them.

use super::Runtime;
use crate::api::{Detail, EventType};
use crate::hub::Rank;
use crate::model::{NodeIx, Synchronization};
use crate::state::{Awaited, Owner, Wait, WaitKey, next};

impl Runtime {
    pub fn open_wait(&mut self, owner: Owner, node: NodeIx, awaited: Awaited) -> WaitKey {
        let number = next(&mut self.state.counters.waits);
        self.reopen_wait(Wait::new(number, owner, node, awaited))
    }

    /// Opens a wait that already has its number.
    pub fn reopen_wait(&mut self, wait: Wait) -> WaitKey {
        // Its id follows from the seed, which must be saved with it even if nobody has asked for that id yet.
        self.ids();
        let instance = self.state.instance_of(wait.owner);
        let key = self.state.add_wait(wait);
        self.index_wait(key);
        self.emit_in(EventType::WaitOpened, instance, |runtime| Detail::WaitOpened {
            wait: Box::new(runtime.view_wait(key)),
        });
        key
    }

    /// Makes a wait known to whatever can end it.
    pub fn index_wait(&mut self, key: WaitKey) {
        let wait = &self.state.waits[key];
        let instance = self.state.instance_of(wait.owner);
        let rank = self.rank(wait);
        let instance = &mut self.state.instances[instance];
        self.hub
            .register(key, wait, rank, instance.version.nodes[wait.node].address.as_ref());
        match wait.awaited {
            Awaited::Job { .. } => self.outbox.jobs.push(key),
            Awaited::Condition { .. } => instance.watchers.insert(wait.number, key),
            Awaited::Join if instance.version.nodes[wait.node].synchronization == Some(Synchronization::Complex) => {
                instance.watchers.insert(wait.number, key);
            }
            _ => {}
        }
    }

    /// The arming order, except that the waits of parallel iterations stand together, in the order of their ordinals.
    pub fn rank(&self, wait: &Wait) -> Rank {
        let (mut first, mut rest) = (wait.number, Vec::new());
        for key in self.state.ancestry(wait.owner) {
            let track = &self.state.tracks[key];
            if let Some(ordinal) = track.ordinal
                && self
                    .state
                    .node_of(key)
                    .multi_instance()
                    .is_some_and(|multi| !multi.sequential)
                && let Some(iterations) = self.state.scopes[track.scope].iterations()
            {
                rest.extend([std::mem::replace(&mut first, iterations.anchor), ordinal.into()]);
            }
        }
        rest.reverse();
        Rank(first, rest.into())
    }

    /// What it waited for has come.
    pub fn resolve_wait(&mut self, key: WaitKey) -> Option<Wait> {
        self.close_wait(key, "resolved")
    }

    pub fn cancel_wait(&mut self, key: WaitKey) {
        if let Some(Wait {
            number,
            awaited: Awaited::Job { .. },
            ..
        }) = self.close_wait(key, "cancelled")
        {
            let id = self.ids().wait(number);
            self.outbox.cancelled_jobs.push(id);
        }
    }

    pub fn close_waits(&mut self, owner: Owner) {
        self.agenda.arming.retain(|arming| arming.owner != owner);
        while let Some(wait) = self.state.waits_of(owner).first() {
            self.cancel_wait(wait);
        }
    }

    fn close_wait(&mut self, key: WaitKey, reason: &'static str) -> Option<Wait> {
        let wait = *self.state.waits.remove(key)?;
        let instance = self.state.instance_of(wait.owner);
        self.state.waits_of_mut(wait.owner).remove(&wait.number);
        self.state.wait_numbers.remove(&wait.number);
        self.state.changes.touch(instance);
        self.state.instances[instance].watchers.remove(&wait.number);
        let address = self.state.instances[instance].version.nodes[wait.node].address.as_ref();
        self.hub.unregister(&wait, self.rank(&wait), address);
        self.emit_in(EventType::WaitClosed, instance, |runtime| Detail::WaitClosed {
            wait_id: runtime.ids().wait(wait.number),
            reason,
        });
        Some(wait)
    }
}
