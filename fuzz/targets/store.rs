//! Any records are loaded or refused. What is loaded runs, and the store that it leaves opens again.
//!
//! The input is a JSON object of records by their keys.

#![no_main]

use bpmn_wasm_fuzz::{choices, engine, give_commands, mutate};
use serde_json::Value;
use std::collections::BTreeMap;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(records) = serde_json::from_slice::<BTreeMap<String, Value>>(input) else {
        return;
    };
    let mut store: BTreeMap<_, _> = records
        .into_iter()
        .map(|(key, record)| (key, record.to_string()))
        .collect();
    let mut rng = choices(input);
    let (mut next, mut engine) = (engine(&mut rng.clone()), engine(&mut rng));
    if engine.load(&Vec::from_iter(store.clone())).is_err() {
        return;
    }
    give_commands(&mut engine, &mut rng);
    for (key, text) in engine.take_changes() {
        match text {
            Some(text) => store.insert(key, text),
            None => store.remove(&key),
        };
    }
    let refusal = next.load(&Vec::from_iter(store)).err();
    // What was set aside may have been blamed for a clash with something that has ended since.
    if refusal.is_none() && !engine.set_aside().is_empty() {
        return;
    }
    match refusal.as_ref().or(next.set_aside().first()) {
        None => assert_eq!(next.waiting(&Default::default()), engine.waiting(&Default::default())),
        // A counter that the input has put at the very end of its range runs past it.
        Some(error) => assert!(error.message.contains("a counter is out of range"), "{error}"),
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(buffer, size, max_size, seed)
});
