//! These tests stand in the crate because they switch the reduction off, and replay the search's own steps.

mod findings;
mod generator;
#[path = "../../../tests/engine/support/notation.rs"]
mod notation;
mod prognosis;
mod properties;
mod sizes;

use super::Verifier;
use crate::api::{Verification, VerifyOptions};
use notation::bpmn;

fn verifier(model: &str, options: VerifyOptions) -> Verifier {
    Verifier::new(&[&bpmn(model)], options).unwrap()
}

fn verify_with(model: &str, options: VerifyOptions) -> Verification {
    let mut verifier = verifier(model, options);
    verifier.run(u32::MAX);
    verifier.finish()
}

fn verify(model: &str) -> Verification {
    verify_with(model, VerifyOptions::default())
}

fn at_most(states: u32) -> VerifyOptions {
    VerifyOptions {
        max_states: Some(states),
        ..VerifyOptions::default()
    }
}
