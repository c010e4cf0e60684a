//! What one evaluation may know and spend.

use super::evaluate::Unset;
use super::excerpts::Excerpts;
use super::value::Size;
use super::{Context, Value};
use crate::language::Inputs;
use crate::wire::Failure;

/// How deep expressions and calls may nest while they run.
const MAX_NESTING: u32 = 1000;
const MAX_VALUE_DEPTH: u32 = 300;
/// A value may weigh this much, and so many times the variables on top of it.
const BASE_WEIGHT: u32 = 1 << 21;
const TIMES_VARIABLES: u32 = 4;
/// So many bytes of new text cost one unit of the wasm build's meter.
const BYTES_PER_ROUND: usize = 64;

/// A value, or the reason why the whole evaluation ends. FEEL's own errors are `Ok(Value::Null)`.
pub type Outcome<T = Value> = Result<T, Box<Failure>>;

pub struct Evaluation {
    /// The engine's time, in milliseconds since 1970.
    pub now: f64,
    /// Whether Camunda's result holds where it differs from the standard's.
    pub is_camunda: bool,
    /// The element of a DMN document that is being evaluated.
    pub element: crate::dmn::ElementIx,
    /// The rules of decision tables that have matched so far.
    pub matches: Vec<crate::wire::Match>,
    pub(super) excerpts: Excerpts,
    pub(super) unset: Unset,
    max_weight: u32,
    max_depth: u32,
    seed: u64,
    fuel: u64,
    nesting: u32,
}

impl Evaluation {
    pub fn new(inputs: &Inputs, variables: &Context) -> Self {
        let size = variables.size();
        Self {
            now: inputs.now,
            is_camunda: false,
            element: 0,
            matches: Vec::new(),
            excerpts: Excerpts::within(variables, &inputs.supplement.excerpts),
            unset: Unset::default(),
            max_weight: size.weight.saturating_mul(TIMES_VARIABLES).saturating_add(BASE_WEIGHT),
            max_depth: size.depth.max(MAX_VALUE_DEPTH),
            seed: inputs.seed,
            fuel: inputs.fuel.map_or(u64::MAX, u64::from),
            nesting: 0,
        }
    }

    /// The next 64 bits of the seeded sequence (SplitMix64).
    pub fn random(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.seed ^ (self.seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// Pays for work of about this many loop rounds.
    pub fn pay(&mut self, rounds: usize) -> Outcome<()> {
        self.fuel = self.fuel.checked_sub(rounds as u64).ok_or_else(|| exhausted("fuel"))?;
        Ok(())
    }

    /// Fails if a string of this many bytes would be too large. Ask before building one that can outgrow its parts.
    pub fn reserve_text(&mut self, bytes: usize) -> Outcome<()> {
        if bytes / 16 > self.max_weight as usize / 4 {
            return Err(exhausted("memory"));
        }
        // The meter counts the rounds of this loop. Its own price for copying bytes is lower, for JavaScript's sake.
        for round in 0..bytes / BYTES_PER_ROUND {
            std::hint::black_box(round);
        }
        self.pay(bytes / 16)
    }

    /// Fails if a value of this size is too large.
    pub(super) fn admit(&self, size: Size) -> Outcome<()> {
        if size.weight > self.max_weight || size.depth > self.max_depth {
            Err(exhausted("memory"))
        } else {
            Ok(())
        }
    }

    /// Runs `step` one level deeper, and refuses a result that is too large to walk. All recursion goes through here.
    pub fn nested(&mut self, step: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.enter()?;
        let outcome = step(self);
        self.nesting -= 1;
        self.admit(outcome.as_ref().map_or(Size::default(), Value::size))?;
        outcome
    }

    fn enter(&mut self) -> Outcome<()> {
        // The meter of the wasm build counts loop headers, so recursion has to pass one.
        while std::hint::black_box(false) {}
        self.pay(1)?;
        if self.nesting >= MAX_NESTING {
            return Err(exhausted("stack"));
        }
        self.nesting += 1;
        Ok(())
    }
}

#[cold]
pub(super) fn exhausted(what: &str) -> Box<Failure> {
    Box::new(Failure::Exhausted {
        message: format!("the expression ran out of {what}"),
    })
}
