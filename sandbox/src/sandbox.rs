//! Decodes requests and encodes replies.

use crate::feel::zone_rules;
use crate::language::{Inputs, Program};
use crate::programs::Programs;
use crate::wire::{Failure, Key, Operation, STATUS_AT, Status, Supplement};
use crate::{encoding, needs};
use serde::Serialize;
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// Answers requests in the [wire format](crate::wire).
///
/// Outside WebAssembly it stops endless loops and recursion, but does not contain a hostile script.
pub struct Sandbox {
    state: ManuallyDrop<State>,
    fuel: Option<u32>,
}

#[derive(Default)]
struct State {
    programs: Programs,
    bound: Option<Rc<dyn Program>>,
}

impl Sandbox {
    /// An empty sandbox with no limit on loops. It is cheap: the first program pays for setting up its language.
    pub fn new() -> Self {
        Self {
            state: ManuallyDrop::default(),
            fuel: None,
        }
    }

    /// Limits the loops and the recursion of each evaluation to about what this much fuel buys in WebAssembly.
    pub fn set_fuel(&mut self, fuel: u32) {
        self.fuel = Some(fuel);
    }

    /// Replaces `reply` with the answer to `request`.
    pub fn answer(&mut self, request: &[u8], reply: &mut Vec<u8>) {
        if self.prepare(request, reply) {
            self.run(reply);
        }
    }

    /// Sets up the interpreter that most programs in JavaScript need.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn set_up(&mut self) -> Result<(), Failure> {
        self.state.programs.set_up()
    }

    /// Has it forget its programs before it takes another.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn note_full(&mut self) {
        self.state.programs.is_full = true;
    }

    /// Does all that runs none of the user's code. If it returns true, the reply is left for `run` to finish.
    pub(crate) fn prepare(&mut self, request: &[u8], reply: &mut Vec<u8>) -> bool {
        reply.clear();
        reply.resize(STATUS_AT + 1, 0);
        let outcome = self.dispatch(request, reply);
        self.conclude(outcome, reply);
        self.state.bound.is_some()
    }

    pub(crate) fn run(&mut self, reply: &mut Vec<u8>) {
        if let Some(program) = self.state.bound.take() {
            let outcome = program.run(reply);
            self.conclude(outcome, reply);
            let needs = needs::take();
            if !needs.is_empty() {
                reply.truncate(STATUS_AT);
                reply.push(Status::Needs as u8);
                append(&needs, reply);
            }
        }
    }

    fn dispatch(&mut self, request: &[u8], reply: &mut Vec<u8>) -> Result<Status, Failure> {
        let (&operation, rest) = request.split_first().ok_or_else(malformed)?;
        let (key, body): (&Key, _) = rest.split_first_chunk().ok_or_else(malformed)?;
        let key = u128::from_le_bytes(*key);
        match operation {
            _ if operation == Operation::Run as u8 => self.bind(key, body, false),
            _ if operation == Operation::RunWith as u8 => self.bind(key, body, true),
            _ if operation == Operation::Compile as u8 => self.compile(key, body, reply),
            _ if operation == Operation::Decode as u8 => {
                append(&encoding::decode(body), reply);
                Ok(Status::Done)
            }
            _ => Err(malformed()),
        }
    }

    fn compile(&mut self, key: u128, body: &[u8], reply: &mut Vec<u8>) -> Result<Status, Failure> {
        let programs = &mut self.state.programs;
        if programs.compiled(key).is_none() {
            programs.compile(key, &serde_json::from_slice(body).map_err(|_| malformed())?)?;
        }
        append(&programs.compiled(key), reply);
        Ok(Status::Done)
    }

    fn bind(&mut self, key: u128, body: &[u8], has_supplement: bool) -> Result<Status, Failure> {
        let (now, rest) = body.split_first_chunk().ok_or_else(malformed)?;
        let (seed, rest) = rest.split_first_chunk().ok_or_else(malformed)?;
        let (supplement, variables) = if has_supplement {
            split_supplement(rest).ok_or_else(malformed)?
        } else {
            (Supplement::default(), rest)
        };
        let Some(program) = self.state.programs.link(key)? else {
            return Ok(Status::Unknown);
        };
        let (now, seed) = (f64::from_le_bytes(*now), u64::from_le_bytes(*seed));
        zone_rules::provide(supplement.time_zone.as_deref(), &supplement.offsets);
        program.bind(&Inputs {
            now,
            seed,
            variables,
            supplement: &supplement,
            fuel: self.fuel,
        })?;
        self.state.bound = Some(program);
        Ok(Status::Done)
    }

    fn conclude(&mut self, outcome: Result<Status, Failure>, reply: &mut Vec<u8>) {
        let status = outcome.unwrap_or_else(|failure| {
            // An interpreter that was stopped halfway is not trusted again.
            if matches!(failure, Failure::Exhausted { .. }) {
                *self.state = State::default();
            }
            reply.truncate(STATUS_AT + 1);
            append(&failure, reply);
            Status::Failed
        });
        reply[STATUS_AT] = status as u8;
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // When a thread ends, boa's heap may go first, and then nothing that points into it may be touched.
        if self.state.programs.has_heap() {
            // SAFETY: the state is not used again.
            unsafe { ManuallyDrop::drop(&mut self.state) };
        }
    }
}

fn split_supplement(bytes: &[u8]) -> Option<(Supplement, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (json, variables) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((serde_json::from_slice(json).ok()?, variables))
}

fn append(body: &impl Serialize, reply: &mut Vec<u8>) {
    // Writing these types into memory cannot fail.
    let _ = serde_json::to_writer(reply, body);
}

fn malformed() -> Failure {
    Failure::Thrown {
        message: "the sandbox got a malformed request".into(),
    }
}
