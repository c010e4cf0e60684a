//! What the fuzz targets share.

mod answers;
mod exercise;
mod expression;
mod mutation;

pub use exercise::{engine, exercise, give_commands};
pub use expression::evaluate;
pub use mutation::mutate;

use fastrand::Rng;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Choices that follow from the input alone, so that a finding can be replayed.
pub fn choices(input: &[u8]) -> Rng {
    Rng::with_seed(BuildHasherDefault::<DefaultHasher>::default().hash_one(input))
}
