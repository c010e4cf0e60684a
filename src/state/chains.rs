//! Counts the steps since the last input from outside, so that no model can run for ever by itself.
//!
//! Those steps are a chain. An instance that a model calls or starts goes on with the chain of the one that caused it.

use super::counters::next;
use super::{InstanceKey, State, WaitKey};

/// A chain as it stands at one moment.
#[derive(Clone, Copy)]
pub struct Chain {
    pub number: u64,
    pub steps: u32,
}

#[derive(Clone)]
pub(super) struct SharedCount {
    steps: u32,
    instances: u32,
}

impl State {
    pub fn chain_of(&self, instance: InstanceKey) -> Chain {
        let number = self.instances[instance].chain;
        Chain {
            number,
            steps: self.chains[&number].steps,
        }
    }

    pub fn new_chain(&mut self) -> Chain {
        Chain {
            number: next(&mut self.counters.chains),
            steps: 0,
        }
    }

    /// Counts a step of the instance, and returns false instead if its chain has reached `limit`.
    #[inline(always)]
    pub fn count_step(&mut self, instance: InstanceKey, limit: u32) -> bool {
        match self.chains.get_mut(&self.instances[instance].chain) {
            Some(chain) if chain.steps < limit => {
                chain.steps += 1;
                true
            }
            _ => false,
        }
    }

    /// Something from outside has reached the instance, so its count begins anew.
    pub fn note_input(&mut self, instance: InstanceKey) {
        self.restart_chain(instance, 0);
    }

    /// As `note_input`, for the instance of a wait.
    pub fn note_input_at(&mut self, wait: WaitKey) {
        self.note_input(self.instance_of(self.waits[wait].owner));
    }

    /// Something reaches the instance, from outside or from a model's throw. The instance goes on from the thrower's
    /// count, but on a chain of its own, because one signal to many instances is not one long run.
    pub fn note_cause(&mut self, instance: InstanceKey, cause: Option<Chain>) {
        let Some(cause) = cause else {
            return self.note_input(instance);
        };
        let own = self.chain_of(instance);
        if own.number != cause.number {
            let own_steps = if self.has_ready_track(instance) { own.steps } else { 0 };
            self.restart_chain(instance, cause.steps.max(own_steps));
        }
    }

    fn restart_chain(&mut self, instance: InstanceKey, steps: u32) {
        let number = self.instance_mut(instance).chain;
        if let Some(chain) = self.chains.get_mut(&number)
            && chain.instances == 1
        {
            chain.steps = steps;
            return;
        }
        self.leave_chain(number);
        let chain = Chain {
            steps,
            ..self.new_chain()
        };
        self.join_chain(chain);
        self.instances[instance].chain = chain.number;
    }

    pub(super) fn join_chain(&mut self, Chain { number, steps }: Chain) {
        let chain = self.chains.entry(number).or_insert(SharedCount { steps, instances: 0 });
        chain.steps = chain.steps.max(steps);
        chain.instances += 1;
    }

    pub(super) fn leave_chain(&mut self, number: u64) {
        if let Some(chain) = self.chains.get_mut(&number) {
            chain.instances -= 1;
            if chain.instances == 0 {
                self.chains.remove(&number);
            }
        }
    }
}
