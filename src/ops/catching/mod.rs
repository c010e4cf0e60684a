//! How an event or task comes to wait, and what happens when its trigger comes. Each file calls only those before it:
//! `timers`, `arm`, `jobs`, `handlers`, `fire`, `conditions`.

pub mod arm;
pub mod conditions;
pub mod fire;
pub mod handlers;
pub mod jobs;
pub mod timers;
