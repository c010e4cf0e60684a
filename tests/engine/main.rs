//! The engine's behaviour, through its public surface.
#![cfg(not(target_arch = "wasm32"))]

mod boundaries;
mod business_rules;
mod calls;
mod camunda7;
mod camunda8;
mod compensation;
mod complex;
mod conditional;
mod data;
mod decision_tables;
mod decisions;
mod deploying;
mod dialects;
mod errors;
mod event_gateway;
mod exclusive;
mod faults;
mod formats;
mod inclusive;
mod iteration;
mod limits;
mod links;
mod messages;
mod multiple;
mod parallel;
mod reading;
mod rules;
mod scopes;
mod signals;
mod simulation;
mod snapshots;
mod starts;
mod support;
mod tasks;
mod timers;
