//! How gateways join, and the event-based gateway. All other splits are in `nodes/split.rs`.

mod complex;
pub mod event_based;
mod inclusive;
pub mod join;
pub mod lack;
mod reach;
mod site;
