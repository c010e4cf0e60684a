//! Any bytes are deployed or refused, and what is deployed runs.

#![no_main]

use bpmn_wasm::{DeployOptions, StartOptions, Variables};
use bpmn_wasm_fuzz::{choices, engine, exercise};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = choices(input);
    let mut engine = engine(&mut rng);
    let mut options = DeployOptions::default();
    options.simulate = rng.u8(..4) == 0;
    let Ok(deployment) = engine.deploy_bytes(input, options) else {
        return;
    };
    for process in deployment.processes {
        let mut options = StartOptions::default();
        options.start_event = rng.choice(process.start_events).map(|start| start.id);
        let _ = engine.start(&process.id, Variables::default(), options);
    }
    exercise(engine, &mut rng);
});
