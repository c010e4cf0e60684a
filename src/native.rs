//! Outside WebAssembly the sandbox crate is linked directly, with boa's own limits and no meter.

use crate::model::Evaluator;
use bpmn_wasm_sandbox::Sandbox;
use std::cell::RefCell;

thread_local! {
    /// Shared by the engines of a thread, because its contexts are costly to make.
    static SANDBOX: RefCell<Sandbox> = RefCell::new(Sandbox::new());
}

pub struct Linked;

impl Evaluator for Linked {
    fn is_loaded(&self) -> bool {
        true
    }

    fn answer(&mut self, request: &[u8], fuel: u32, reply: &mut Vec<u8>) {
        SANDBOX.with_borrow_mut(|sandbox| {
            sandbox.set_fuel(fuel);
            sandbox.answer(request, reply);
        });
    }
}
