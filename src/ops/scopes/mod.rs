//! How processes and sub-processes begin and complete. Each file calls only those before it: `completion`,
//! `instances`, `calls`, `start_events`.

pub mod calls;
pub mod completion;
pub mod instances;
pub mod start_events;
