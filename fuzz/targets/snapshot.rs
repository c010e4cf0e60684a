//! Any text is restored or refused, and what is restored runs.

#![no_main]

use bpmn_wasm_fuzz::{choices, engine, exercise, mutate};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = choices(input);
    let mut engine = engine(&mut rng);
    if str::from_utf8(input).is_ok_and(|text| engine.restore(text).is_ok()) {
        exercise(engine, &mut rng);
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(buffer, size, max_size, seed)
});
