//! Builds sandbox.wasm: metered, memory-capped and without imports.

use anyhow::{Context, Result, ensure};
use walrus::ir::{BinaryOp, InstrSeqId, Loop, UnaryOp, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, GlobalId, LocalFunction, Module, ModuleConfig, ValType};

use crate::artifact::Artifact;

const PAGE_BYTES: u64 = 64 << 10;
const MEMORY_BYTES: u64 = 64 << 20;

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

    let memory = module.memories.iter_mut().next().context("the sandbox has no memory")?;
    memory.maximum = Some(MEMORY_BYTES / PAGE_BYTES);

    add_meter(&mut module);

    let custom_sections: Vec<_> = module.customs.iter().map(|(id, _)| id).collect();
    for id in custom_sections {
        module.customs.delete(id);
    }
    Ok(module.emit_wasm())
}

/// Exports `fuel`, which the host fills before a call. It stays at zero after the trap, which tells the host why.
fn add_meter(module: &mut Module) {
    let fuel = module
        .globals
        .add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(i32::MAX)));
    module.exports.add("fuel", fuel);
    for (_, function) in module.funcs.iter_local_mut() {
        let mut loops = Loops::default();
        dfs_in_order(&mut loops, function, function.entry_block());
        for body in loops.0 {
            charge_each_round(function, body, fuel);
        }
    }
}

fn charge_each_round(function: &mut LocalFunction, loop_body: InstrSeqId, fuel: GlobalId) {
    let mut body = function.builder_mut().instr_seq(loop_body);
    let work = std::mem::take(body.instrs_mut());
    body.global_get(fuel)
        .unop(UnaryOp::I32Eqz)
        .if_else(None, |empty| _ = empty.unreachable(), |_| {});
    body.global_get(fuel)
        .i32_const(1)
        .binop(BinaryOp::I32Sub)
        .global_set(fuel);
    body.instrs_mut().extend(work);
}

#[derive(Default)]
struct Loops(Vec<InstrSeqId>);

impl Visitor<'_> for Loops {
    fn visit_loop(&mut self, instruction: &Loop) {
        self.0.push(instruction.seq);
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
    fn memory_is_capped_and_fuel_is_exported() {
        let mut module = Module::default();
        module.memories.add_local(false, false, 1, None, None);
        let confined = Module::from_buffer(&confine(&module.emit_wasm()).unwrap()).unwrap();
        assert_eq!(confined.memories.iter().next().unwrap().maximum, Some(1024));
        assert_eq!(
            confined
                .exports
                .iter()
                .map(|export| export.name.as_str())
                .collect::<Vec<_>>(),
            ["fuel"]
        );
    }
}
