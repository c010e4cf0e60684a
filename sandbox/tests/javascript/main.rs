//! JavaScript through the wire format, as the engine uses it.

mod client;
mod expressions;
mod isolation;
mod lifetime;
mod reads;
mod scripts;
