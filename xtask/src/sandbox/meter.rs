//! Makes the module pay fuel for each round of a loop, and for the bytes that it copies or fills.

use walrus::ir::{BinaryOp, Call, Instr, InstrSeqId, Loop, UnaryOp, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, FunctionBuilder, FunctionId, GlobalId, LocalFunction, Module, ValType};

use super::edit_blocks;

/// JavaScript's `text += line` copies the whole text each time, so a higher price would stop ordinary scripts.
const BYTES_PER_UNIT: i32 = 512;

/// Exports `fuel`, which the host fills before a call. It stays at zero after the trap, which tells the host why.
pub fn add(module: &mut Module) {
    let full = ConstExpr::Value(Value::I32(i32::MAX));
    let fuel = module.globals.add_local(ValType::I32, true, false, full);
    module.exports.add("fuel", fuel);
    for (_, function) in module.funcs.iter_local_mut() {
        let mut loops = Loops::default();
        dfs_in_order(&mut loops, function, function.entry_block());
        for body in loops.0 {
            charge_each_round(function, body, fuel);
        }
    }
    let func = charge_for_bytes(module, fuel);
    edit_blocks(module, |instructions| {
        for instruction in std::mem::take(instructions) {
            // A constant length is that of a small structure which is moved.
            let is_bulk = matches!(instruction, Instr::MemoryCopy(_) | Instr::MemoryFill(_));
            if is_bulk && !matches!(instructions.last(), Some(Instr::Const(_))) {
                instructions.push(Call { func }.into());
            }
            instructions.push(instruction);
        }
    });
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

/// Adds a function that takes a number of bytes, pays for them, and gives the number back.
fn charge_for_bytes(module: &mut Module, fuel: GlobalId) -> FunctionId {
    let [bytes, price] = [(); 2].map(|()| module.locals.add(ValType::I32));
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
    let mut body = function.func_body();
    body.local_get(bytes).i32_const(BYTES_PER_UNIT).binop(BinaryOp::I32DivU);
    body.local_tee(price).global_get(fuel).binop(BinaryOp::I32GtU);
    body.if_else(
        None,
        |short| _ = short.i32_const(0).global_set(fuel).unreachable(),
        |_| {},
    );
    body.global_get(fuel).local_get(price).binop(BinaryOp::I32Sub);
    body.global_set(fuel).local_get(bytes);
    function.finish(vec![bytes], &mut module.funcs)
}

#[derive(Default)]
struct Loops(Vec<InstrSeqId>);

impl Visitor<'_> for Loops {
    fn visit_loop(&mut self, instruction: &Loop) {
        self.0.push(instruction.seq);
    }
}
