//! FEEL's built-in functions and temporal values, through the sandbox's wire format.

mod client;
mod collections;
mod limits;
mod numbers;
mod ranges;
mod strings;
mod temporal;
