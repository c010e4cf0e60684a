//! Puts a function between the allocator and `memory.grow`, which keeps to the host's limit and grows in large steps.
//!
//! The allocator asks for a page at a time, and each real growth can set off a collection of the host's whole heap.

use walrus::ir::{BinaryOp, Call, Instr, Value};
use walrus::{ConstExpr, FunctionBuilder, FunctionId, GlobalId, InstrSeqBuilder, MemoryId, Module, ValType};

use super::edit_blocks;

/// What `memory.grow` gives when it fails.
const REFUSED: i32 = -1;
/// 64 MiB, until the host sets another limit.
const FIRST_LIMIT: i32 = 1024;

/// Exports `pages`, the number that the allocator has been given, and `page_limit`, which the host sets before a call.
pub fn limit(module: &mut Module, memory: MemoryId) {
    let initial = module.memories.get(memory).initial as i32;
    let [pages, page_limit] = [("pages", initial), ("page_limit", FIRST_LIMIT)].map(|(name, count)| {
        let value = ConstExpr::Value(Value::I32(count));
        let global = module.globals.add_local(ValType::I32, true, false, value);
        module.exports.add(name, global);
        global
    });
    // Its body comes afterwards, so that its own `memory.grow` is not replaced.
    let asked = module.locals.add(ValType::I32);
    let func = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32])
        .finish(vec![asked], &mut module.funcs);
    edit_blocks(module, |instructions| {
        for instruction in instructions {
            if matches!(instruction, Instr::MemoryGrow(_)) {
                *instruction = Call { func }.into();
            }
        }
    });
    write_body(module, func, memory, pages, page_limit);
}

fn write_body(module: &mut Module, function: FunctionId, memory: MemoryId, pages: GlobalId, page_limit: GlobalId) {
    let [needed, ample] = [(); 2].map(|()| module.locals.add(ValType::I32));
    let function = module.funcs.get_mut(function).kind.unwrap_local_mut();
    let asked = function.args[0];
    let mut body = function.builder_mut().func_body();
    let refuse = |block: &mut InstrSeqBuilder| _ = block.i32_const(REFUSED).return_();

    // More than the limit is refused.
    body.global_get(pages).local_get(asked).binop(BinaryOp::I32Add);
    body.local_tee(needed).global_get(page_limit).binop(BinaryOp::I32GtU);
    body.if_else(None, refuse, |_| {});

    // A memory that is too small grows to a quarter more than is needed, or to the limit if that is less.
    body.local_get(needed).memory_size(memory).binop(BinaryOp::I32GtU);
    let grow = |block: &mut InstrSeqBuilder| {
        block.local_get(needed).i32_const(4).binop(BinaryOp::I32DivU);
        block.local_get(needed).binop(BinaryOp::I32Add).local_set(ample);
        block.local_get(ample).global_get(page_limit);
        block
            .local_get(ample)
            .global_get(page_limit)
            .binop(BinaryOp::I32LtU)
            .select(None);
        block.memory_size(memory).binop(BinaryOp::I32Sub).memory_grow(memory);
        block
            .i32_const(REFUSED)
            .binop(BinaryOp::I32Eq)
            .if_else(None, refuse, |_| {});
    };
    body.if_else(None, grow, |_| {});

    // Like `memory.grow`, it gives the number of pages that there were before.
    body.global_get(pages).local_get(needed).global_set(pages);
}
