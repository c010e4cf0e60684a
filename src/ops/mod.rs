//! What nodes share. An operation changes records and queues work. It never runs a node, so nothing here recurses.
//!
//! The folders are layers, and each calls only those before it: `tokens`, `data`, `catching`, `scopes`, `throwing`.

pub mod catching;
pub mod data;
mod runtime;
pub mod scopes;
pub mod throwing;
pub mod tokens;

pub use runtime::{Arming, FreedKey, Pauses, Runtime, Token};
