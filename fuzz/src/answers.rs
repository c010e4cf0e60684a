//! Takes the sandbox's place. Natively a script can overflow the stack or hang, which would hide the engine's own
//! faults. So every text compiles, and an evaluation gives any answer that a program could give.

use crate::choices;
use bpmn_wasm_sandbox::wire::{Compiled, Failure, Operation, STATUS_AT, Status};
use serde_json::{Value, json};

pub fn answer(request: &[u8]) -> Vec<u8> {
    let (status, body) = if request[0] == Operation::Compile as u8 {
        (Status::Done, json!(Compiled::default()))
    } else {
        run(request)
    };
    [&[0; STATUS_AT][..], &[status as u8], body.to_string().as_bytes()].concat()
}

fn run(request: &[u8]) -> (Status, Value) {
    let mut rng = choices(request);
    let failed = |failure: Failure| (Status::Failed, json!(failure));
    match rng.u8(..20) {
        0..8 => (Status::Done, json!(rng.bool())),
        8..11 => (Status::Done, json!(rng.i8(-1..4))),
        11 | 12 => (Status::Done, json!([1, "b", {"c": 3}])),
        13 | 14 => (
            Status::Done,
            json!(rng.choice(["PT1S", "R2/PT1S", "1970-01-02T00:00:00Z", "p", ""])),
        ),
        15 => (
            Status::Done,
            json!(rng.choice([json!(null), json!(1e300), json!(u32::MAX), json!({})])),
        ),
        16 => (Status::Wrote, json!({"writes": {"n": rng.u8(..3), "loopCounter": "x"}})),
        17 => failed(Failure::Unset { name: "n".into() }),
        18 => failed(Failure::BpmnError {
            code: "E".into(),
            message: String::new(),
            variables: Default::default(),
        }),
        _ => failed(Failure::Thrown {
            message: "it failed".into(),
        }),
    }
}
