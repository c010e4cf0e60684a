//! Builds sandbox.wasm: without imports, and with limits on work and memory that its host sets.

mod growth;
mod meter;
mod snapshot;

use anyhow::{Context, Result, ensure};
use walrus::Module;
use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};

use crate::artifact::Artifact;
use crate::layout;

/// The smallest code inlines next to nothing, with a threshold of 5, and boa then spends its time on calls.
const INLINING: &str = "-Cllvm-args=-inline-threshold=40";

const OUTPUTS: [&str; 2] = ["pkg/dist/sandbox.wasm", ".tools/sandbox-functions.txt"];

pub fn build() -> Result<()> {
    Artifact::compile("bpmn-wasm-sandbox", "sandbox", &[INLINING])?.derive(OUTPUTS, |wasm| {
        let mut module = Module::from_buffer(&wasm)?;
        snapshot::take(&mut module)?;
        confine(&mut module)?;
        let arranged = layout::arrange(&mut module)?;
        Ok([arranged.wasm, arranged.names.into_bytes()])
    })
}

fn confine(module: &mut Module) -> Result<()> {
    let imports: Vec<_> = module
        .imports
        .iter()
        .map(|import| format!("{}.{}", import.module, import.name))
        .collect();
    ensure!(
        imports.is_empty(),
        "the sandbox must import nothing, but imports {}",
        imports.join(", ")
    );

    let memory = module.memories.iter().next().context("the sandbox has no memory")?.id();
    growth::limit(module, memory);
    meter::add(module);
    Ok(())
}

/// Lets `edit` change the instructions of each block of each function.
fn edit_blocks(module: &mut Module, edit: impl FnMut(&mut Vec<Instr>)) {
    struct Editor<F>(F);

    impl<F: FnMut(&mut Vec<Instr>)> VisitorMut for Editor<F> {
        fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
            let mut instructions = block.instrs.drain(..).map(|(instruction, _)| instruction).collect();
            self.0(&mut instructions);
            let located = instructions
                .into_iter()
                .map(|instruction| (instruction, Default::default()));
            block.instrs.extend(located);
        }
    }

    let mut editor = Editor(edit);
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut editor, function, function.entry_block());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_with_an_import_is_refused() {
        let mut module = Module::default();
        let signature = module.types.add(&[], &[]);
        module.add_import_func("env", "now", signature);
        let error = confine(&mut module).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the sandbox must import nothing, but imports env.now"
        );
    }

    #[test]
    fn the_limits_are_exported() {
        let mut module = Module::default();
        module.memories.add_local(false, false, 1, None, None);
        confine(&mut module).unwrap();
        let confined = Module::from_buffer(&module.emit_wasm()).unwrap();
        assert_eq!(
            confined
                .exports
                .iter()
                .map(|export| export.name.as_str())
                .collect::<Vec<_>>(),
            ["pages", "page_limit", "fuel"]
        );
    }
}
