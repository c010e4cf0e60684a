//! Builds the WebAssembly modules.

fn main() {}
