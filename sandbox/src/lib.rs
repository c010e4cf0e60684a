//! Compiles and evaluates expressions and scripts. It knows nothing of processes.

pub mod wire;
