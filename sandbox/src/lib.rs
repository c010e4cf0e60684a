//! Compiles and evaluates expressions and scripts. It knows nothing of processes.

#[cfg(feature = "runtime")]
mod decision;
pub mod dmn;
#[cfg(feature = "runtime")]
mod encoding;
#[cfg(all(feature = "runtime", target_arch = "wasm32"))]
mod exports;
#[cfg(feature = "runtime")]
mod feel;
pub mod formula;
#[cfg(feature = "runtime")]
mod java;
#[cfg(feature = "runtime")]
mod javascript;
#[cfg(feature = "runtime")]
mod juel;
#[cfg(feature = "runtime")]
mod language;
#[cfg(feature = "runtime")]
mod needs;
pub mod offsets;
#[cfg(feature = "runtime")]
mod programs;
#[cfg(feature = "runtime")]
mod sandbox;
pub mod wire;

#[cfg(feature = "runtime")]
pub use sandbox::Sandbox;
