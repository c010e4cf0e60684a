use serde::{Deserialize, Serialize};

/// How many of each thing the engine has made. They are saved, so that a restored run numbers things alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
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

pub fn next(counter: &mut u64) -> u64 {
    *counter += 1;
    *counter
}

/// What follows from the seed.
pub struct Ids {
    pub seed: u64,
    prefix: String,
}

impl Ids {
    /// JavaScript's numbers hold this many bits, and a snapshot passes through them.
    pub const MAX_EXACT: u64 = (1 << 53) - 1;

    pub fn new(seed: u64) -> Self {
        let seed = seed & Self::MAX_EXACT;
        Self {
            seed,
            prefix: format!("{:013x}", scramble(seed) >> 12),
        }
    }

    pub fn instance(&self, number: u64) -> String {
        format!("{}-{number}", self.prefix)
    }

    pub fn wait(&self, number: u64) -> String {
        format!("{}-w{number}", self.prefix)
    }

    pub fn message(&self, number: u64) -> String {
        format!("{}-m{number}", self.prefix)
    }

    pub fn wait_number(&self, id: &str) -> Option<u64> {
        let digits = id.strip_prefix(&self.prefix)?.strip_prefix("-w")?;
        digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
    }

    pub fn evaluation_seed(&self, number: u64) -> u64 {
        scramble(scramble(self.seed) ^ number)
    }
}

/// The SplitMix64 finaliser. It is written out because stored ids depend on it, and so it may never change.
fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
