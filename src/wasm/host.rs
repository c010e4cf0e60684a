//! What the engine asks of JavaScript.

use crate::model::Evaluator;

use std::rc::Rc;
use wasm_bindgen::prelude::*;

// Each import catches: an exception that passed through wasm frames would leave the engine borrowed for good.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    #[wasm_bindgen(method, catch, js_name = hasSandbox)]
    fn has_sandbox(this: &Host) -> Result<bool, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn answer(this: &Host, request: &[u8], fuel: u32, reply: &mut [u8]) -> Result<usize, JsValue>;

    #[wasm_bindgen(method, catch, js_name = copyReply)]
    fn copy_reply(this: &Host, reply: &mut [u8]) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    fn entropy(this: &Host) -> Result<f64, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn wake(this: &Host) -> Result<(), JsValue>;
}

impl Host {
    /// The host reports its own errors.
    pub fn ring(&self) {
        let _ = self.wake();
    }

    pub fn seed(&self) -> u64 {
        self.entropy()
            .unwrap_or_else(|_| js_sys::Math::random() * 2_f64.powi(53)) as u64
    }
}

/// A reply up to this size comes back in the same call.
const USUAL_REPLY: usize = 128;

pub struct HostedSandbox(pub Rc<Host>);

impl Evaluator for HostedSandbox {
    fn is_loaded(&self) -> bool {
        self.0.has_sandbox().unwrap_or(false)
    }

    fn answer(&self, request: &[u8], fuel: u32, reply: &mut Vec<u8>) {
        reply.resize(USUAL_REPLY, 0);
        let length = self.0.answer(request, fuel, reply).unwrap_or(0);
        reply.resize(length, 0);
        if length > USUAL_REPLY && self.0.copy_reply(reply).is_err() {
            reply.clear();
        }
    }
}
