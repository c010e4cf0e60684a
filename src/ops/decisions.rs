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
        self.effort = self.effort.saturating_add(8);
        let request = (decider.element, shape, Input(&self.state, vantage, decider.reads()));
        // FEEL has no random numbers, so it needs no seed.
        let outcome = self.sandbox.run(&decider.code, self.now, 0, &request);
        outcome.map(|effects| effects.value).map_err(|failure| self.error_of(&decider.id, &failure))
    }
}
