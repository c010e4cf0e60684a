//! Any text is compiled as FEEL or refused with a position, and what compiles gives a value or a failure.

#![no_main]

use bpmn_wasm_sandbox::wire::Language;

libfuzzer_sys::fuzz_target!(|text: &str| bpmn_wasm_fuzz::evaluate(Language::Feel, text.into()));
