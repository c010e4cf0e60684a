//! Builds the two WebAssembly modules of the npm package into `pkg/dist`.

mod artifact;
mod engine;
mod glue;
mod layout;
mod sandbox;

use std::thread;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask all | sandbox | engine [--quick]

  all       builds both modules side by side
  sandbox   builds pkg/dist/sandbox.wasm
  engine    builds pkg/dist/engine.wasm and its JavaScript glue
  --quick   compiles incrementally and keeps function names; the result is larger and slower";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["all"] => build_both(),
        ["sandbox"] => sandbox::build(),
        ["engine"] => engine::build(engine::Profile::Release),
        ["engine", "--quick"] => engine::build(engine::Profile::Quick),
        _ => bail!(USAGE),
    }
}

/// Each build spends its last minutes on one core. Their profiles differ, so neither waits for the other's lock.
fn build_both() -> Result<()> {
    let sandbox = thread::spawn(sandbox::build);
    let engine = engine::build(engine::Profile::Release);
    sandbox.join().expect("the build of the sandbox panicked")?;
    engine
}
