//! Gathers what a run says that it needs, until the run can finish.
//!
//! A large list or object of which a program only picks parts is first sent as an empty excerpt. Each part that the
//! program asks for costs another run, so the whole is sent once those runs have cost as much as that does.

use super::{Code, Input};
use crate::zones;
use bpmn_wasm_sandbox::wire::{Excerpt, Failure, Need, Supplement};

/// Copying a byte into the sandbox or out of it takes about as long as so much fuel.
pub const FUEL_PER_BYTE: usize = 2;
/// A smaller value is sent whole at once.
const EXCERPTED_BYTES: usize = 4096;
const MAX_RUNS_FOR_PARTS: usize = 32;
/// One evaluation may ask for the offsets of about 500 years, in one zone or several.
const MAX_SPANS: usize = 2048;
/// Offsets that follow from other offsets need a further run each.
const MAX_RUNS: usize = 128;

pub struct Supplier {
    pub supplement: Supplement,
    /// The size of the values that the excerpts stand for.
    withheld_bytes: usize,
    runs: usize,
}

impl Supplier {
    pub fn new(code: &Code, input: &Input<'_>, time_zone: Option<&str>) -> Self {
        let mut supplement = Supplement {
            time_zone: time_zone.map(String::from),
            refuses_unset: input.refuses_unset,
            ..Supplement::default()
        };
        let mut withheld_bytes = 0;
        for path in &code.keyed {
            if let Some(whole) = input.value_at(path)
                && whole.text().len() >= EXCERPTED_BYTES
                && let Some(size) = whole.length()
            {
                withheld_bytes += whole.text().len();
                let excerpt = Excerpt {
                    path: path.clone(),
                    is_list: whole.is_list(),
                    size,
                    keys: Vec::new(),
                };
                supplement.excerpts.push(excerpt);
            }
        }
        Self {
            supplement,
            withheld_bytes,
            runs: 0,
        }
    }

    /// Meets the needs of a run. `cost` is that of all runs so far, in fuel.
    pub fn supply(&mut self, needs: &[Need], cost: usize) -> Result<(), Failure> {
        self.runs += 1;
        // A part that is asked for again is one that an excerpt cannot stand in for, such as a method.
        let needs_whole = needs.iter().any(|need| *need == Need::Whole || self.has_supplied(need));
        if needs_whole || self.runs > MAX_RUNS_FOR_PARTS || cost / FUEL_PER_BYTE > self.withheld_bytes {
            self.supplement.excerpts.clear();
        }
        for need in needs {
            match need {
                Need::Offsets(zone, span) => self.supplement.offsets.push(zones::offsets(zone, *span)),
                Need::Part(index, key) if !self.has_supplied(need) => {
                    if let Some(excerpt) = self.supplement.excerpts.get_mut(*index) {
                        excerpt.keys.push(key.clone());
                    }
                }
                Need::Part(..) | Need::Whole => {}
            }
        }
        if self.supplement.offsets.len() > MAX_SPANS || self.runs > MAX_RUNS {
            let message = "it needs the rules of too many time zones or years".into();
            return Err(Failure::Exhausted { message });
        }
        Ok(())
    }

    fn has_supplied(&self, need: &Need) -> bool {
        let Need::Part(index, key) = need else { return false };
        self.supplement
            .excerpts
            .get(*index)
            .is_some_and(|excerpt| excerpt.keys.contains(key))
    }
}
