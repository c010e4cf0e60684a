use bpmn_wasm_sandbox::Sandbox;
use bpmn_wasm_sandbox::wire::{
    Api, Compiled, Effects, Failure, Language, Operation, Role, SIZE, STATUS_AT, Source, Status,
};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

pub struct Client {
    sandbox: Sandbox,
    pub variables: Value,
}

impl Client {
    pub fn new() -> Self {
        let variables = json!({
            "n": 5, "flag": true, "nothing": null, "name": "Ada Lovelace", "items": [1, "b", {"c": 3}], "none": [],
            "order": {"total": 120, "paid": true, "URL": "u", "customer": null, "lines": [7, 8]}, "blank": {},
            "box": {"length": 0}, "var": 1, "class": 2, "default": 3, "undefined": 4, "el": 5, "t0": 6, "größe": 7,
        });
        Self {
            sandbox: Sandbox::new(),
            variables,
        }
    }

    fn send(&mut self, operation: Operation, role: Role, text: &str, body: &[u8]) -> Result<(u8, Value), Failure> {
        let (mut hasher, mut reply) = (DefaultHasher::new(), Vec::new());
        (role, text).hash(&mut hasher);
        let key = u128::from(hasher.finish()).to_le_bytes();
        self.sandbox
            .answer(&[&[operation as u8][..], &key, body].concat(), &mut reply);
        let body = &reply[STATUS_AT + 1..];
        match reply[STATUS_AT] {
            status if status == Status::Failed as u8 => Err(serde_json::from_slice(body).unwrap()),
            status => {
                let mut parser = serde_json::Deserializer::from_slice(body);
                parser.disable_recursion_limit();
                Ok((status, parser.into_iter().next().unwrap().unwrap()))
            }
        }
    }

    pub fn compile(&mut self, role: Role, text: &str) -> Result<Compiled, Failure> {
        let source = serde_json::to_vec(&Source {
            language: Language::Juel,
            role,
            api: Api::Plain,
            text: text.into(),
        })
        .unwrap();
        Ok(serde_json::from_value(self.send(Operation::Compile, role, text, &source)?.1).unwrap())
    }

    /// Runs with all variables and with the least that an engine may send, which must agree.
    pub fn run(&mut self, role: Role, text: &str) -> Result<Effects, Failure> {
        let compiled = self.compile(role, text)?;
        let [whole, least] = [self.variables.clone(), least(&self.variables, &[], &compiled)].map(|variables| {
            let body = [
                &86_400_000_f64.to_le_bytes()[..],
                &[0; 8],
                variables.to_string().as_bytes(),
            ]
            .concat();
            Ok(match self.send(Operation::Run, role, text, &body)? {
                (status, effects) if status == Status::Wrote as u8 => serde_json::from_value(effects).unwrap(),
                (_, value) => Effects {
                    value,
                    ..Effects::default()
                },
            })
        });
        assert_eq!(whole, least, "{text}");
        whole
    }

    #[track_caller]
    pub fn value(&mut self, text: &str) -> Value {
        self.run(Role::Expression, text).expect(text).value
    }
}

fn least(value: &Value, path: &[String], compiled: &Compiled) -> Value {
    let Some(reads) = &compiled.reads else {
        return value.clone();
    };
    let is_in = |paths: &[Vec<String>]| paths.iter().any(|listed| listed == path);
    match value {
        Value::Array(items) if is_in(&compiled.sizes) => json!({SIZE: items.len()}),
        Value::Object(members) if is_in(&compiled.sizes) => json!({SIZE: members.len()}),
        Value::Object(members) if !is_in(reads) => (members.iter())
            .map(|(name, member)| (name, member, [path, std::slice::from_ref(name)].concat()))
            .filter(|(.., path)| reads.iter().any(|read| read.starts_with(path)))
            .map(|(name, member, path)| (name, least(member, &path, compiled)))
            .collect(),
        _ => value.clone(),
    }
}

/// Each key is an expression without its `${…}`.
#[track_caller]
pub fn assert_values(cases: Value) {
    let mut client = Client::new();
    for (expression, value) in cases.as_object().unwrap() {
        assert_eq!(client.value(&format!("${{{expression}}}")), *value, "{expression}");
    }
}

#[track_caller]
pub fn assert_throws(cases: &[(&str, &str)]) {
    let mut client = Client::new();
    for &(expression, message) in cases {
        let outcome = client.run(Role::Expression, &format!("${{{expression}}}"));
        assert_eq!(
            outcome,
            Err(Failure::Thrown {
                message: message.into()
            }),
            "{expression}"
        );
    }
}
