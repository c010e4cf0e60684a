//! The FEEL language, through the sandbox's wire format.

mod client;
mod collections;
mod functions;
mod limits;
mod numbers;
mod operators;
mod reads;
mod syntax;
mod unset;
