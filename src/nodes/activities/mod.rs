pub mod job;
pub mod script;
pub mod user;
