//! The numbers and ids that the engine gives out.

use super::State;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::rc::Rc;

/// How many of each thing the engine has made. They are saved, so that a restored run numbers things alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    pub instances: u64,
    pub waits: u64,
    pub evaluations: u64,
    pub events: u64,
    pub turns: u64,
    pub chains: u64,
    pub messages: u64,
    pub dropped_messages: u64,
}

pub(super) fn next(counter: &mut u64) -> u64 {
    *counter += 1;
    *counter
}

/// The seed, and the ids that follow from it.
#[derive(Clone)]
pub struct Ids {
    /// Some hosts have entropy only while they serve a request, so the seed is drawn when it is first needed.
    draw: Rc<dyn Fn() -> u64>,
    /// The seed, and the prefix of all ids.
    drawn: OnceCell<(u64, String)>,
}

impl Ids {
    /// JavaScript's numbers hold this many bits, and a snapshot passes through them.
    pub const MAX_EXACT: u64 = (1 << 53) - 1;

    pub fn new(draw: Rc<dyn Fn() -> u64>) -> Self {
        Self {
            draw,
            drawn: OnceCell::new(),
        }
    }

    /// The ids of a saved state, which may not have drawn its seed yet.
    pub fn with_seed(&self, seed: Option<u64>) -> Self {
        let drawn = seed.map(|seed| with_prefix(seed).into()).unwrap_or_default();
        Self {
            draw: self.draw.clone(),
            drawn,
        }
    }

    pub fn seed(&self) -> Option<u64> {
        self.drawn.get().map(|(seed, _)| *seed)
    }

    /// A seed that is not kept.
    pub fn draw_another(&self) -> u64 {
        (self.draw)()
    }

    fn drawn(&self) -> &(u64, String) {
        self.drawn.get_or_init(|| with_prefix(self.draw_another()))
    }

    /// What all made ids begin with, once the seed is drawn. `pkg/src/ids.ts` makes the same ids from it.
    #[cfg(target_arch = "wasm32")]
    pub fn prefix(&self) -> Option<&str> {
        self.drawn.get().map(|(_, prefix)| prefix.as_str())
    }

    pub fn instance(&self, number: u64) -> String {
        self.made("-", number)
    }

    pub fn wait(&self, number: u64) -> String {
        self.made("-w", number)
    }

    pub fn message(&self, number: u64) -> String {
        self.made("-m", number)
    }

    fn made(&self, kind: &str, number: u64) -> String {
        [&self.drawn().1, kind, itoa::Buffer::new().format(number)].concat()
    }

    /// Whether this is the id that is made for the instance with this number.
    #[cfg(target_arch = "wasm32")]
    pub fn is_made_for(&self, id: &str, number: u64) -> bool {
        let digits = self
            .prefix()
            .and_then(|prefix| id.strip_prefix(prefix)?.strip_prefix('-'));
        digits == Some(itoa::Buffer::new().format(number))
    }

    pub fn wait_number(&self, id: &str) -> Option<u64> {
        let digits = id.strip_prefix(&self.drawn().1)?.strip_prefix("-w")?;
        if digits.starts_with(['0', '+']) {
            None
        } else {
            digits.parse().ok()
        }
    }
}

impl State {
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// A wait's id follows from the seed. So the seed is drawn now, and is saved even if nobody asks for that id.
    pub fn next_wait_number(&mut self) -> u64 {
        self.ids.drawn();
        self.next_place_among_waits()
    }

    /// A number for something that has no id, but is ordered among the waits.
    pub fn next_place_among_waits(&mut self) -> u64 {
        next(&mut self.counters.waits)
    }

    /// The number of a message that a model throws. The seed is drawn whether or not anybody asks for its id.
    pub fn next_message_number(&mut self) -> u64 {
        self.ids.drawn();
        next(&mut self.counters.messages)
    }

    /// Counts an evaluation, and gives the seed of its random numbers.
    pub fn next_evaluation_seed(&mut self) -> u64 {
        scramble(scramble(self.ids.drawn().0) ^ next(&mut self.counters.evaluations))
    }

    #[inline(always)]
    pub fn count_event(&mut self) {
        next(&mut self.counters.events);
    }

    pub fn count_dropped_message(&mut self) {
        next(&mut self.counters.dropped_messages);
    }

    /// What `undo_evaluations` needs to go back to this point.
    pub fn evaluations_so_far(&self) -> (u64, Option<u64>) {
        (self.counters.evaluations, self.ids.seed())
    }

    /// Leaves no trace of the evaluations of a query, or of a command that is refused.
    pub fn undo_evaluations(&mut self, (count, seed): (u64, Option<u64>)) {
        self.counters.evaluations = count;
        if seed.is_none() {
            self.ids.drawn.take();
        }
    }
}

fn with_prefix(seed: u64) -> (u64, String) {
    let seed = seed & Ids::MAX_EXACT;
    (seed, format!("{:013x}", scramble(seed) >> 12))
}

/// The SplitMix64 finaliser. It is written out because stored ids depend on it, and so it may never change.
fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
