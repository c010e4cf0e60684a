//! The stored format. It names elements by their BPMN ids and records by their numbers, never by where they lie.
//!
//! A snapshot is one JSON text. A store holds the same things as many records, so that a write costs what has changed.

mod format;
mod forms;
mod keys;
mod load;
mod save;
mod shared;

pub use load::{Records, load_snapshot, load_store};
pub use save::{Sink, Writer, save_snapshot};

use crate::api::{Error, ErrorCode};
use crate::model::Registry;
use crate::state::State;

/// What a snapshot or store holds, ready to run.
pub struct Contents {
    pub state: State,
    pub registry: Registry,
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
