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

    fn answer(&self, request: &[u8], fuel: u32, reply: &mut Vec<u8>) {
        SANDBOX.with_borrow_mut(|sandbox| {
            sandbox.set_fuel(fuel);
            sandbox.answer(request, reply);
        });
    }
}

#[cfg(feature = "fuzzing")]
impl Evaluator for fn(&[u8]) -> Vec<u8> {
    fn is_loaded(&self) -> bool {
        true
    }

    fn answer(&self, request: &[u8], _fuel: u32, reply: &mut Vec<u8>) {
        *reply = self(request);
    }
}

#[cfg(feature = "fuzzing")]
impl crate::Engine {
    /// An engine whose requests go to `answer`, because the linked sandbox does not contain a fuzzer's scripts.
    #[doc(hidden)]
    pub fn answered_by(options: crate::Options, answer: fn(&[u8]) -> Vec<u8>) -> Self {
        Self::hosted(options, std::rc::Rc::new(answer), std::rc::Rc::new(|| 0))
    }
}
