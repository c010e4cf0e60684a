//! The stored format. It names elements by their BPMN ids and records by their numbers, never by where they lie.

mod format;
mod load;
mod load_instance;
mod records;
mod save;
mod verify;

pub use load::load;
pub use records::{Written, load_records};
pub use save::save;

use crate::api::{Error, ErrorCode};
use crate::model::Registry;
use crate::state::State;

/// What a snapshot holds, ready to run.
pub struct Contents {
    pub state: State,
    pub registry: Registry,
    pub now: i64,
    pub seed: Option<u64>,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::InvalidSnapshot,
        format!("the saved state is damaged: {what}"),
    )
}

fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}
