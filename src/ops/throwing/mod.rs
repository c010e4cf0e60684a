//! How a trigger finds its receivers. Each kind has a file, and `throws` calls them for a model's own events.

pub mod clock;
pub mod compensation;
mod correction;
pub mod errors;
pub mod failures;
pub mod messages;
pub mod routes;
pub mod signals;
pub mod throws;
