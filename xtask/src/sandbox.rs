//! Builds sandbox.wasm: without imports, and with limits on work and memory that its host sets.

mod growth;
mod meter;

use anyhow::{Context, Result, ensure};
use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};
use walrus::{Module, ModuleConfig};

use crate::artifact::Artifact;

pub fn build() -> Result<()> {
    Artifact::compile("bpmn-wasm-sandbox", "sandbox", &[])?
        .derive(["pkg/dist/sandbox.wasm"], |wasm| Ok([confine(&wasm)?]))
}

fn confine(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = ModuleConfig::new()
        .generate_name_section(false)
        .generate_producers_section(false)
        .parse(wasm)?;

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
    growth::limit(&mut module, memory);
    meter::add(&mut module);

    let custom_sections: Vec<_> = module.customs.iter().map(|(id, _)| id).collect();
    for id in custom_sections {
        module.customs.delete(id);
    }
    Ok(module.emit_wasm())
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
        let error = confine(&module.emit_wasm()).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the sandbox must import nothing, but imports env.now"
        );
    }

    #[test]
    fn the_limits_are_exported() {
        let mut module = Module::default();
        module.memories.add_local(false, false, 1, None, None);
        let confined = Module::from_buffer(&confine(&module.emit_wasm()).unwrap()).unwrap();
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
