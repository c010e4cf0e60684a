//! The engine's side of the conversation with the sandbox.

use super::{Code, Reads};
use crate::api::{Json, Variables, parse_json};
use crate::read::free_expression;
use bpmn_wasm_sandbox::wire::{Compiled, Failure, Key, Operation, STATUS_AT, Source, Status};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use std::rc::Rc;

const FREE_EXPRESSIONS: usize = 64;
const FREE_EXPRESSION_BYTES: usize = 4096;

/// Carries requests to whatever compiles and runs programs: a linked crate, or another wasm module.
pub trait Evaluator {
    fn is_loaded(&self) -> bool;

    /// Replaces `reply` with the answer to `request`, both in the sandbox's wire format.
    fn answer(&self, request: &[u8], fuel: u32, reply: &mut Vec<u8>);
}

/// What a program gave, and the variables that it has set.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Effects {
    pub value: Json,
    pub writes: Variables,
}

impl From<Json> for Effects {
    fn from(value: Json) -> Self {
        Self {
            value,
            writes: Variables::default(),
        }
    }
}

#[derive(Clone)]
pub struct Sandbox {
    evaluator: Rc<dyn Evaluator>,
    fuel: u32,
    /// Fuel used since the budget last took it.
    pub burnt: u32,
    request: Vec<u8>,
    reply: Vec<u8>,
    /// Expressions that stand in no document, by their text. A caller tends to repeat a few.
    free: FxHashMap<Box<str>, Rc<Code>>,
}

impl Sandbox {
    pub fn new(evaluator: Rc<dyn Evaluator>, fuel: u32) -> Self {
        Self {
            evaluator,
            fuel,
            burnt: 0,
            request: Vec::new(),
            reply: Vec::new(),
            free: FxHashMap::default(),
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.evaluator.is_loaded()
    }

    pub fn compile(&mut self, source: Source) -> Result<Code, Failure> {
        let mut key = Key::default();
        let digest = Sha256::digest(serde_json::to_vec(&source).unwrap_or_default());
        key.copy_from_slice(&digest[..size_of::<Key>()]);
        let compiled = self.load(&key, &source)?;
        let reads = Reads::of(&compiled);
        let Compiled {
            unknown_calls,
            calling_cells,
            formula,
            zones,
            ..
        } = compiled;
        Ok(Code {
            key,
            source,
            reads,
            unknown_calls,
            calling_cells,
            formula,
            zones,
        })
    }

    pub fn compile_free(&mut self, text: &str) -> Result<Rc<Code>, Failure> {
        if let Some(code) = self.free.get(text) {
            return Ok(code.clone());
        }
        let code = Rc::new(self.compile(free_expression(text))?);
        if self.free.len() >= FREE_EXPRESSIONS {
            self.free.clear();
        }
        if text.len() <= FREE_EXPRESSION_BYTES {
            self.free.insert(text.into(), code.clone());
        }
        Ok(code)
    }

    pub fn run(&mut self, code: &Code, now: i64, seed: u64, variables: &impl Serialize) -> Result<Effects, Failure> {
        let mut header = [0; 16];
        header[..8].copy_from_slice(&(now as f64).to_le_bytes());
        header[8..].copy_from_slice(&seed.to_le_bytes());
        let mut status = self.send(Operation::Run, &code.key, &header, variables);
        if status == Status::Unknown as u8 {
            self.load(&code.key, &code.source)?;
            status = self.send(Operation::Run, &code.key, &header, variables);
        }
        let mut supplier = super::supplement::Supplier::default();
        while status == Status::Needs as u8 {
            supplier.add_offsets(&self.body::<Vec<_>>()?)?;
            let header = [&header[..], &supplier.encoded()].concat();
            status = self.send(Operation::RunWith, &code.key, &header, variables);
            if status == Status::Unknown as u8 {
                self.load(&code.key, &code.source)?;
                status = self.send(Operation::RunWith, &code.key, &header, variables);
            }
        }
        let used = self.reply.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
        self.burnt = self.burnt.saturating_add(used);
        match status {
            _ if status == Status::Done as u8 => match &self.reply[STATUS_AT + 1..] {
                b"true" => Ok(Json::boolean(true).into()),
                b"false" => Ok(Json::boolean(false).into()),
                _ => self.body::<Json>().map(Effects::from),
            },
            _ if status == Status::Wrote as u8 => self.body(),
            _ => Err(self.body()?),
        }
    }

    fn load(&mut self, key: &Key, source: &Source) -> Result<Compiled, Failure> {
        if self.send(Operation::Compile, key, &[], source) == Status::Done as u8 {
            self.body()
        } else {
            Err(self.body()?)
        }
    }

    fn send(&mut self, operation: Operation, key: &Key, header: &[u8], body: &impl Serialize) -> u8 {
        self.request.clear();
        self.request.push(operation as u8);
        self.request.extend_from_slice(key);
        self.request.extend_from_slice(header);
        // Writing JSON values into memory cannot fail.
        let _ = serde_json::to_writer(&mut self.request, body);
        self.evaluator.answer(&self.request, self.fuel, &mut self.reply);
        self.reply.get(STATUS_AT).copied().unwrap_or(Status::Failed as u8)
    }

    fn body<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        parse_json(self.reply.get(STATUS_AT + 1..).unwrap_or_default()).map_err(|error| Failure::Thrown {
            message: format!("its result cannot be stored: {}", error.message),
        })
    }
}

/// A failure in the words of a fault or diagnostic.
pub fn describe(failure: &Failure) -> String {
    match failure {
        Failure::Unset { name } => format!("the variable '{name}' is not set"),
        Failure::Cells { .. } => "it has cells that do not compile".into(),
        Failure::BpmnError { code, .. } => format!("it threw the BPMN error '{code}'"),
        Failure::Syntax { message, .. } | Failure::Thrown { message } | Failure::Exhausted { message } => {
            message.clone()
        }
    }
}
