//! The life of waits, tracks and instances, whatever the node. Each file calls only those before it: `waits`, `inbox`,
//! `tracks`, `endings`, `cancel`, `faults`.

pub mod cancel;
pub mod endings;
pub mod faults;
pub mod inbox;
pub mod tracks;
pub mod waits;
