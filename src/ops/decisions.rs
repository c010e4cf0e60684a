//! Evaluates deployed decisions.

use super::evaluate::Input;
use super::{Runtime, Vantage};
use crate::api::Error;
use crate::model::Shape;
use serde_json::Value;

impl Runtime {
    /// `wanted` is an id, or else a name.
    pub fn decide(&mut self, wanted: &str, shape: Shape, vantage: Vantage<'_>) -> Result<Value, Error> {
        let (document, index) = self.registry.decisions.find(wanted)?.clone();
        let decider = &document.decisions[index];
        let seed = self.begin_evaluation();
        let request = (decider.element, shape, Input(&self.state, vantage, decider.reads()));
        let outcome = self.sandbox.run(&decider.code, self.now, seed, &request);
        outcome
            .map(|effects| effects.value)
            .map_err(|failure| self.error_of(&decider.id, &failure))
    }
}
