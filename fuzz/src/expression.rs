//! Compiles and runs one expression in the sandbox.

use bpmn_wasm_sandbox::Sandbox;
use bpmn_wasm_sandbox::wire::{Api, Failure, Language, Operation, Role, STATUS_AT, Source, Status};
use std::cell::RefCell;

const VARIABLES: &[u8] = br#"{"n": 5, "s": "Ada", "b": true, "z": null, "l": [1, "b", {"c": 3}], "o": {"n": 1.5}}"#;

thread_local! {
    static SANDBOX: RefCell<Sandbox> = RefCell::default();
}

fn ask(operation: Operation, key: u128, body: &[u8]) -> Result<(), Failure> {
    let mut reply = Vec::new();
    SANDBOX.with_borrow_mut(|sandbox| {
        sandbox.set_fuel(100_000);
        sandbox.answer(&[&[operation as u8][..], &key.to_le_bytes(), body].concat(), &mut reply);
    });
    let body = &reply[STATUS_AT + 1..];
    if reply[STATUS_AT] == Status::Failed as u8 {
        return Err(serde_json::from_slice(body).unwrap());
    }
    serde_json::from_slice::<serde::de::IgnoredAny>(body).unwrap();
    Ok(())
}

/// Text is compiled or refused with a position, and what compiles gives a value or a failure.
pub fn evaluate(language: Language, text: String) {
    let mut rng = crate::choices(text.as_bytes());
    let (key, role) = (
        rng.u128(..),
        if rng.bool() {
            Role::Expression
        } else {
            Role::ScriptWithResult
        },
    );
    let source = serde_json::to_vec(&Source {
        language,
        role,
        api: Api::Plain,
        text,
    })
    .unwrap();
    match ask(Operation::Compile, key, &source) {
        Ok(()) => drop(ask(Operation::Run, key, &[&[0; 16], VARIABLES].concat())),
        Err(failure) => assert!(
            matches!(
                failure,
                Failure::Syntax {
                    line: 1..,
                    column: 1..,
                    ..
                }
            ),
            "{failure:?}"
        ),
    }
}
