use bpmn_wasm_sandbox::Sandbox;
use bpmn_wasm_sandbox::wire::{
    Api, Compiled, Failure, Language, Operation, Role, STATUS_AT, Source, Status, Supplement,
};
use serde_json::{Value, json};

pub fn variables() -> Value {
    json!({
        "n": 5, "price": 19.99, "flag": true, "nothing": null, "count": 3, "item": 9, "größe": 7,
        "first name": "Ada", "net-total": 80, "some value": 1, "line 2": "b", "date": 1, "time": 2,
        "order": {"total": 120, "in": "stock", "ship to": {"city": "Oslo"}},
        "lines": [{"sku": "a", "qty": 1, "length": 4}, {"sku": "b", "qty": 6, "length": 2}, {"sku": "c"}],
    })
}

fn send(sandbox: &mut Sandbox, operation: Operation, body: &[u8]) -> Result<Value, Failure> {
    let mut reply = Vec::new();
    sandbox.answer(&[&[operation as u8][..], &[0; 16], body].concat(), &mut reply);
    let body = &reply[STATUS_AT + 1..];
    if reply[STATUS_AT] == Status::Done as u8 {
        Ok(serde_json::from_slice(body).unwrap())
    } else {
        Err(serde_json::from_slice(body).unwrap())
    }
}

fn compile_in(sandbox: &mut Sandbox, text: &str) -> Result<Compiled, Failure> {
    let source = Source {
        language: Language::Feel,
        role: Role::Expression,
        api: Api::Plain,
        text: text.into(),
    };
    Ok(serde_json::from_value(send(
        sandbox,
        Operation::Compile,
        &serde_json::to_vec(&source).unwrap(),
    )?)
    .unwrap())
}

pub fn compile(text: &str) -> Result<Compiled, Failure> {
    compile_in(&mut Sandbox::new(), text)
}

/// Runs with all variables and with only those that it reads, which must agree.
pub fn run(text: &str) -> Result<Value, Failure> {
    let [whole, least] = [false, true].map(|only_read| {
        let mut sandbox = Sandbox::new();
        sandbox.set_fuel(200_000);
        let reads = compile_in(&mut sandbox, text)?.reads.unwrap();
        let variables = if only_read {
            least(&variables(), &[], &reads)
        } else {
            variables()
        };
        send(
            &mut sandbox,
            Operation::Run,
            &[&[0; 16], variables.to_string().as_bytes()].concat(),
        )
    });
    assert_eq!(whole, least, "{text}");
    whole
}

pub fn run_with(text: &str, supplement: &Supplement) -> Result<Value, Failure> {
    let mut sandbox = Sandbox::new();
    compile_in(&mut sandbox, text)?;
    let json = serde_json::to_vec(supplement).unwrap();
    let length = (json.len() as u32).to_le_bytes();
    let body = [&[0; 16][..], &length, &json, variables().to_string().as_bytes()].concat();
    send(&mut sandbox, Operation::RunWith, &body)
}

fn least(value: &Value, path: &[String], reads: &[Vec<String>]) -> Value {
    match value {
        Value::Object(members) if !reads.iter().any(|read| read == path) => (members.iter())
            .map(|(name, member)| (name, member, [path, std::slice::from_ref(name)].concat()))
            .filter(|(.., path)| reads.iter().any(|read| read.starts_with(path)))
            .map(|(name, member, path)| (name, least(member, &path, reads)))
            .collect(),
        _ => value.clone(),
    }
}

/// Each line is an expression, ` => ` and its value as JSON.
#[track_caller]
pub fn assert_values(cases: &str) {
    let wrong: Vec<_> = (cases.trim().lines())
        .map(|line| line.trim().rsplit_once(" => ").unwrap())
        .map(|(text, expected)| (text, run(text), serde_json::from_str(expected).unwrap()))
        .filter(|(_, found, expected): &(_, _, Value)| found.as_ref() != Ok(expected))
        .map(|(text, found, expected)| format!("{text} gave {found:?}, not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
