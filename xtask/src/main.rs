//! Builds the two WebAssembly modules of the npm package into `pkg/dist`.

mod artifact;
mod engine;
mod glue;
mod sandbox;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask sandbox | engine [--quick]

  sandbox   builds pkg/dist/sandbox.wasm
  engine    builds pkg/dist/engine.wasm and its JavaScript glue
  --quick   compiles incrementally and keeps function names; the result is larger and slower";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sandbox"] => sandbox::build(),
        ["engine"] => engine::build(engine::Profile::Release),
        ["engine", "--quick"] => engine::build(engine::Profile::Quick),
        _ => bail!(USAGE),
    }
}
