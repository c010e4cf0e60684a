//! The engine's side of the conversation with the sandbox.

use super::supplement::{FUEL_PER_BYTE, Supplier};
use super::{Code, Input, Reads};
use crate::api::{Error, Json, Variables, parse_json, parse_record};
use crate::read::free_expression;
use crate::zones::TimeZone;
use bpmn_wasm_sandbox::wire::{
    Compiled, Decoded, Failure, Key, Match, Need, Operation, STATUS_AT, Source, Status, Supplement,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use std::rc::Rc;

const FREE_EXPRESSIONS: usize = 64;
const FREE_EXPRESSION_BYTES: usize = 4096;
/// A call of the sandbox takes about as long as so much fuel, beside its copying and its own work.
const FUEL_PER_RUN: usize = 128;
/// The most room that is kept for the next request, and for the next reply.
const KEPT_BYTES: usize = 1 << 16;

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
    /// Of a decision.
    pub rules: Vec<Match>,
    #[serde(skip)]
    pub changes: Option<Box<Changes>>,
}

/// What a script has done through `execution` or `task`, beside setting variables.
pub struct Changes {
    /// These are removed before any is set.
    pub removed: Vec<String>,
    /// The variables that it has set as local to the execution.
    pub locals: Variables,
    /// Those that it has set as local to the user task.
    pub own: Variables,
    /// The description of the user task, as it has left that.
    pub task: Variables,
}

impl From<Json> for Effects {
    fn from(value: Json) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

#[derive(Clone)]
pub struct Sandbox {
    evaluator: Rc<dyn Evaluator>,
    fuel: u32,
    time_zone: TimeZone,
    /// Fuel used since the budget last took it, with the copying.
    pub burnt: u32,
    request: Vec<u8>,
    reply: Vec<u8>,
    /// Expressions that stand in no document, by their text. A caller tends to repeat a few.
    free: FxHashMap<Box<str>, Rc<Code>>,
}

impl Sandbox {
    pub fn new(evaluator: Rc<dyn Evaluator>, fuel: u32, time_zone: TimeZone) -> Self {
        Self {
            evaluator,
            fuel,
            time_zone,
            burnt: 0,
            request: Vec::new(),
            reply: Vec::new(),
            free: FxHashMap::default(),
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.evaluator.is_loaded()
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Decoded, Failure> {
        let request = [&[Operation::Decode as u8], &Key::default()[..], bytes].concat();
        let mut reply = Vec::new();
        self.evaluator.answer(&request, self.fuel, &mut reply);
        if status_of(&reply) == Status::Done as u8 {
            record_in(&reply)
        } else {
            Err(record_in(&reply)?)
        }
    }

    pub fn compile(&mut self, source: Source) -> Result<Code, Failure> {
        let mut key = Key::default();
        let digest = Sha256::digest(serde_json::to_vec(&source).unwrap_or_default());
        key.copy_from_slice(&digest[..size_of::<Key>()]);
        let compiled = self.load(&key, &source)?;
        let reads = Reads::of(&compiled);
        let Compiled {
            keyed,
            unknown_calls,
            calling_cells,
            formula,
            zones,
            execution,
            ..
        } = compiled;
        Ok(Code {
            key,
            source,
            reads,
            keyed,
            unknown_calls,
            calling_cells,
            formula,
            zones,
            execution,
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

    /// Runs a program, and repeats the run until it has all that it needs.
    pub fn run(&mut self, code: &Code, input: &Input<'_>) -> Result<Effects, Failure> {
        let outcome = self.run_to_end(code, input);
        self.request.clear();
        self.request.shrink_to(KEPT_BYTES);
        self.reply.clear();
        self.reply.shrink_to(KEPT_BYTES);
        outcome
    }

    fn run_to_end(&mut self, code: &Code, input: &Input<'_>) -> Result<Effects, Failure> {
        let mut supplier = Supplier::new(code, input, self.time_zone.name());
        let mut cost = 0_usize;
        loop {
            self.write_run(code, input, &supplier.supplement);
            let status = self.send_run(code)?;
            cost = cost.saturating_add(self.charge());
            let needs = match status {
                _ if status == Status::Done as u8 => return self.value().map(Effects::from),
                _ if status == Status::Wrote as u8 => return parse_json(body_of(&self.reply)).map_err(unreadable),
                _ if status == Status::Needs as u8 => self.body()?,
                // A script that catches the lack of a part and tries again would not have run away with the whole.
                _ if status == Status::Trapped as u8 && !supplier.supplement.excerpts.is_empty() => vec![Need::Whole],
                _ => return Err(self.body()?),
            };
            supplier.supply(&needs, cost)?;
        }
    }

    fn write_run(&mut self, code: &Code, input: &Input<'_>, supplement: &Supplement) {
        let is_plain = *supplement == Supplement::default();
        let request = &mut self.request;
        request.clear();
        request.push(if is_plain { Operation::Run } else { Operation::RunWith } as u8);
        request.extend_from_slice(&code.key);
        request.extend_from_slice(&(input.now as f64).to_le_bytes());
        request.extend_from_slice(&input.seed.to_le_bytes());
        if !is_plain {
            let json = serde_json::to_vec(supplement).unwrap_or_default();
            request.extend_from_slice(&(json.len() as u32).to_le_bytes());
            request.extend_from_slice(&json);
        }
        input.write(&supplement.excerpts, request);
    }

    /// Gives the status of the reply. A sandbox that does not know the program compiles it first.
    fn send_run(&mut self, code: &Code) -> Result<u8, Failure> {
        // A sandbox that others have used forgets the program once more, if it then runs out of memory.
        for _ in 0..2 {
            self.evaluator.answer(&self.request, self.fuel, &mut self.reply);
            if self.status() != Status::Unknown as u8 {
                return Ok(self.status());
            }
            self.load(&code.key, &code.source)?;
        }
        self.evaluator.answer(&self.request, self.fuel, &mut self.reply);
        Ok(self.status())
    }

    /// Counts the last run towards the budget, with its copying, and gives that cost in fuel.
    fn charge(&mut self) -> usize {
        let used = self.reply.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
        let copying = (self.request.len() + self.reply.len()).saturating_mul(FUEL_PER_BYTE);
        let cost = copying.saturating_add(FUEL_PER_RUN).saturating_add(used as usize);
        self.burnt = self.burnt.saturating_add(cost.try_into().unwrap_or(u32::MAX));
        cost
    }

    fn load(&mut self, key: &Key, source: &Source) -> Result<Compiled, Failure> {
        let mut request = vec![Operation::Compile as u8];
        request.extend_from_slice(key);
        // Writing into memory cannot fail.
        let _ = serde_json::to_writer(&mut request, source);
        self.evaluator.answer(&request, self.fuel, &mut self.reply);
        if self.status() == Status::Done as u8 {
            self.body()
        } else {
            Err(self.body()?)
        }
    }

    fn status(&self) -> u8 {
        status_of(&self.reply)
    }

    fn value(&self) -> Result<Json, Failure> {
        match &self.reply[STATUS_AT + 1..] {
            b"true" => Ok(Json::boolean(true)),
            b"false" => Ok(Json::boolean(false)),
            json => parse_json(json).map_err(unreadable),
        }
    }

    fn body<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        record_in(&self.reply)
    }
}

fn status_of(reply: &[u8]) -> u8 {
    reply.get(STATUS_AT).copied().unwrap_or(Status::Failed as u8)
}

fn body_of(reply: &[u8]) -> &[u8] {
    reply.get(STATUS_AT + 1..).unwrap_or_default()
}

fn record_in<T: DeserializeOwned>(reply: &[u8]) -> Result<T, Failure> {
    parse_record(body_of(reply)).map_err(unreadable)
}

fn unreadable(error: Error) -> Failure {
    Failure::Thrown {
        message: format!("its result cannot be stored: {}", error.message),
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
