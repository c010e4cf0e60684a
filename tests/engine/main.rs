//! The engine's behaviour, through its public surface.

mod complex;
mod deploying;
mod exclusive;
mod faults;
mod inclusive;
mod limits;
mod parallel;
mod reading;
mod snapshots;
mod support;
mod tasks;
