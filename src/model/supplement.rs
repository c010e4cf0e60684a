//! Gathers what a run says that it needs, until the run can finish.

use crate::zones;
use bpmn_wasm_sandbox::wire::{Failure, Need, Supplement};

/// One evaluation may ask for the offsets of about 500 years, in one zone or several.
const MAX_SPANS: usize = 2048;
/// Offsets that follow from other offsets need a further run each.
const MAX_ROUNDS: usize = 64;

#[derive(Default)]
pub struct Supplier {
    pub supplement: Supplement,
    rounds: usize,
}

impl Supplier {
    /// Adds the offsets among `needs` to the supplement.
    pub fn add_offsets(&mut self, needs: &[Need]) -> Result<(), Failure> {
        let offsets = &mut self.supplement.offsets;
        for need in needs {
            if let Need::Offsets(zone, span) = need {
                offsets.push(zones::offsets(zone, *span));
            }
        }
        self.rounds += 1;
        if offsets.len() > MAX_SPANS || self.rounds > MAX_ROUNDS {
            let message = "it needs the rules of too many time zones or years".into();
            return Err(Failure::Exhausted { message });
        }
        Ok(())
    }

    /// The supplement as it stands in a request: its length and its JSON.
    pub fn encoded(&self) -> Vec<u8> {
        let json = serde_json::to_vec(&self.supplement).unwrap_or_default();
        [&(json.len() as u32).to_le_bytes()[..], &json].concat()
    }
}
