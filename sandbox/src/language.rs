//! What the sandbox asks of a language.

use crate::wire::{Compiled, Failure, Status, Supplement};

/// What one evaluation is given.
pub struct Inputs<'a> {
    /// Milliseconds since 1970.
    pub now: f64,
    pub seed: u64,
    /// A JSON object.
    pub variables: &'a [u8],
    pub supplement: &'a Supplement,
    /// Set where nothing outside meters the evaluation, so that the language must stop it as well as it can.
    pub fuel: Option<u32>,
}

/// A compiled program. An evaluation has two steps, because only the second is paid from the user's fuel.
pub trait Program {
    fn compiled(&self) -> &Compiled;

    /// Takes in the inputs, and runs none of the user's code.
    fn bind(&self, inputs: &Inputs) -> Result<(), Failure>;

    /// Evaluates with what was just bound, and appends the reply's body.
    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure>;
}
