//! Counts the steps since the last outside input, across throws too, so that no model can run for ever by itself.

use super::Runtime;
use crate::state::{Chain, InstanceKey, TrackKey, next};
use std::{cell::Cell, rc::Rc};

impl Runtime {
    pub fn new_chain(&mut self) -> Rc<Chain> {
        Rc::new(Chain {
            number: next(&mut self.state.counters.chains),
            steps: Cell::new(0),
        })
    }

    pub fn chain_of(&self, track: TrackKey) -> Rc<Chain> {
        self.state.instances[self.state.tracks[track].instance].chain.clone()
    }

    /// Something from outside has reached the instance, so its count begins anew.
    pub fn note_input(&mut self, instance: InstanceKey) {
        self.state.changes.touch(instance);
        if Rc::strong_count(&self.state.instances[instance].chain) == 1 {
            self.state.instances[instance].chain.steps.set(0);
        } else {
            self.state.instances[instance].chain = self.new_chain();
        }
    }

    /// Something reaches the instance, from outside or from a model's throw. It goes on from the thrower's count, but on
    /// a chain of its own: one signal to many instances is not one long run.
    pub fn note_cause(&mut self, instance: InstanceKey, cause: Option<&Rc<Chain>>) {
        let own = &self.state.instances[instance].chain;
        if cause.is_some_and(|cause| Rc::ptr_eq(cause, own)) {
            return;
        }
        let own = own.steps.get();
        let own = if self.state.has_ready_track(instance) { own } else { 0 };
        self.note_input(instance);
        self.state.instances[instance]
            .chain
            .steps
            .set(cause.map_or(0, |cause| cause.steps.get().max(own)));
    }
}
