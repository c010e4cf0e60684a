//! Builds engine.wasm and its JavaScript glue.

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::artifact::Artifact;
use crate::{glue, layout};

/// Every engine has a memory of its own, which starts as the stack and the static data.
const STACK_SIZE: &str = "-Clink-arg=-zstack-size=524288";

/// Optimising for size inlines too little: this is between its threshold of 50 and that of optimising for speed, 250.
const INLINING: &str = "-Cllvm-args=-inline-threshold=110";

/// tsc reads the glue beside the source but does not copy it.
const OUTPUTS: [&str; 6] = [
    "pkg/dist/engine.wasm",
    ".tools/engine-functions.txt",
    "pkg/src/generated/glue.js",
    "pkg/src/generated/glue.d.ts",
    "pkg/dist/generated/glue.js",
    "pkg/dist/generated/glue.d.ts",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    Quick,
}

pub fn build(profile: Profile) -> Result<()> {
    let cargo_profile = match profile {
        Profile::Release => "engine",
        Profile::Quick => "engine-quick",
    };
    Artifact::compile("bpmn-wasm", cargo_profile, &[STACK_SIZE, INLINING])?.derive(OUTPUTS, |wasm| {
        let mut bindings = Bindgen::new()
            .input_bytes("engine", wasm)
            .nodejs(true)?
            .typescript(true)
            .remove_producers_section(true)
            .generate_output()?;
        let script = glue::factory(bindings.js())?.into_bytes();
        let types = glue::declarations(bindings.js(), bindings.ts().context("wasm-bindgen made no types")?);
        let types = types.into_bytes();
        let (wasm, names) = match profile {
            Profile::Release => {
                let arranged = layout::arrange(bindings.wasm_mut())?;
                (arranged.wasm, arranged.names)
            }
            Profile::Quick => (bindings.wasm_mut().emit_wasm(), String::new()),
        };
        Ok([wasm, names.into_bytes(), script.clone(), types.clone(), script, types])
    })
}
