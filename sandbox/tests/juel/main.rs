//! JUEL through the wire format, as the engine uses it.

mod calls;
mod client;
mod operators;
mod reads;
mod syntax;
