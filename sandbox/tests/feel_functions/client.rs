use bpmn_wasm_sandbox::Sandbox;
use bpmn_wasm_sandbox::wire::{Api, Failure, Language, Operation, Role, STATUS_AT, Source, Status};
use serde_json::Value;

/// 2024-02-29T12:00:00.5Z
const NOW: f64 = 1_709_208_000_500.0;

pub fn run_seeded(text: &str, seed: u64) -> Result<Value, Failure> {
    let mut sandbox = Sandbox::new();
    let mut send = |operation: Operation, body: &[u8]| {
        let mut reply = Vec::new();
        sandbox.answer(&[&[operation as u8][..], &[0; 16], body].concat(), &mut reply);
        let body = &reply[STATUS_AT + 1..];
        match reply[STATUS_AT] {
            status if status == Status::Failed as u8 => Err(serde_json::from_slice::<Failure>(body).unwrap()),
            _ => Ok(serde_json::from_slice(body).unwrap()),
        }
    };
    let source = Source {
        language: Language::Feel,
        role: Role::Expression,
        api: Api::Plain,
        text: text.into(),
    };
    send(Operation::Compile, &serde_json::to_vec(&source).unwrap())?;
    send(
        Operation::Run,
        &[&NOW.to_le_bytes()[..], &seed.to_le_bytes(), b"{}"].concat(),
    )
}

pub fn run(text: &str) -> Result<Value, Failure> {
    run_seeded(text, 0)
}

/// Each line is an expression, ` => ` and its value as JSON.
#[track_caller]
pub fn check(table: &str) {
    let wrong = table.trim().lines().filter_map(|line| {
        let (expression, expected) = line.trim().rsplit_once(" => ").expect(line);
        let actual = run(expression);
        (actual != Ok(serde_json::from_str(expected).expect(line))).then(|| format!("{line}, not {actual:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}
