//! The engine's behaviour, through its public surface.

mod boundaries;
mod complex;
mod conditional;
mod deploying;
mod errors;
mod event_gateway;
mod exclusive;
mod faults;
mod inclusive;
mod limits;
mod links;
mod messages;
mod multiple;
mod parallel;
mod reading;
mod rules;
mod scopes;
mod signals;
mod snapshots;
mod starts;
mod support;
mod tasks;
mod timers;
