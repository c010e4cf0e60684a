use bpmn_wasm_sandbox::Sandbox;
use bpmn_wasm_sandbox::wire::{
    Api, Compiled, Effects, Failure, Key, Language, Operation, Role, STATUS_AT, Source, Status,
};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub struct Client {
    pub sandbox: Sandbox,
    pub now: f64,
    pub seed: u64,
}

pub fn key(role: Role, text: &str) -> Key {
    let mut hasher = DefaultHasher::new();
    (role, text).hash(&mut hasher);
    u128::from(hasher.finish()).to_le_bytes()
}

impl Client {
    pub fn send(&mut self, request: &[u8]) -> (u8, Vec<u8>) {
        let mut reply = b"an earlier reply".to_vec();
        self.sandbox.answer(request, &mut reply);
        assert_eq!(reply[..STATUS_AT], [0; STATUS_AT]);
        (reply[STATUS_AT], reply.split_off(STATUS_AT + 1))
    }

    pub fn compile(&mut self, role: Role, text: &str) -> Result<Compiled, Failure> {
        let source = serde_json::to_vec(&Source {
            language: Language::JavaScript,
            role,
            api: Api::Plain,
            text: text.into(),
        })
        .unwrap();
        match self.send(&[&[Operation::Compile as u8][..], &key(role, text), &source].concat()) {
            (status, body) if status == Status::Done as u8 => Ok(serde_json::from_slice(&body).unwrap()),
            (_, body) => Err(serde_json::from_slice(&body).unwrap()),
        }
    }

    pub fn run_key(&mut self, key: Key, variables: &str) -> (u8, Vec<u8>) {
        let header = [self.now.to_le_bytes(), self.seed.to_le_bytes()].concat();
        self.send(&[&[Operation::Run as u8][..], &key, &header, variables.as_bytes()].concat())
    }

    pub fn run(&mut self, role: Role, text: &str, variables: &Value) -> Result<Effects, Failure> {
        self.compile(role, text)?;
        let (status, body) = self.run_key(key(role, text), &variables.to_string());
        match status {
            _ if status == Status::Done as u8 => Ok(Effects {
                value: serde_json::from_slice(&body).unwrap(),
                ..Effects::default()
            }),
            _ if status == Status::Wrote as u8 => Ok(serde_json::from_slice(&body).unwrap()),
            _ => Err(serde_json::from_slice(&body).unwrap()),
        }
    }

    #[track_caller]
    pub fn value(&mut self, text: &str, variables: &Value) -> Value {
        let effects = self.run(Role::Expression, text, variables).expect(text);
        assert!(effects.writes.is_empty(), "{text}");
        effects.value
    }

    #[track_caller]
    pub fn writes(&mut self, text: &str, variables: &Value) -> Value {
        let effects = self.run(Role::Script, text, variables).expect(text);
        assert_eq!(effects.value, Value::Null, "{text}");
        effects.writes.into()
    }

    #[track_caller]
    pub fn failure(&mut self, text: &str) -> Failure {
        self.run(Role::ScriptWithResult, text, &json!({})).expect_err(text)
    }
}
