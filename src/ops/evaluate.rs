//! Runs expressions over the variables that a token can see.

use super::{Fault, Runtime};
use crate::api::{Error, ErrorCode, Variables};
use crate::model::{Code, Program, ProgramBody, Reads, describe};
use crate::state::{Owner, State, next};
use bpmn_wasm_sandbox::wire::{Effects, Failure};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::{collections::BTreeMap, rc::Rc};

/// Where an expression finds its variables.
#[derive(Clone, Copy)]
pub struct Vantage<'a> {
    /// Looked at first.
    pub nearest: Option<&'a Variables>,
    pub from: Option<Owner>,
}

impl From<Owner> for Vantage<'_> {
    fn from(owner: Owner) -> Self {
        Self {
            nearest: None,
            from: Some(owner),
        }
    }
}

impl<'a> Vantage<'a> {
    pub fn with(nearest: &'a Variables, owner: Owner) -> Self {
        Self {
            nearest: Some(nearest),
            from: Some(owner),
        }
    }

    pub fn only(variables: &'a Variables) -> Self {
        Self {
            nearest: Some(variables),
            from: None,
        }
    }

    fn frames(self, state: &'a State) -> impl Iterator<Item = &'a Variables> {
        self.nearest
            .into_iter()
            .chain(self.from.into_iter().flat_map(|from| state.frames(from)))
    }

    pub fn lookup(self, state: &'a State, name: &str) -> Option<&'a Rc<Value>> {
        self.frames(state).find_map(|frame| frame.0.get(name))
    }
}

/// The variables that a program reads, as the sandbox gets them.
pub(super) struct Input<'a>(pub &'a State, pub Vantage<'a>, pub &'a Reads);

impl Serialize for Input<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(state, vantage, reads) = self;
        match reads {
            Reads::Members(names) => serializer.collect_map(
                names
                    .iter()
                    .filter_map(|(name, reads)| Some((name, reads.part_of(vantage.lookup(state, name)?)))),
            ),
            Reads::Everything | Reads::Size => {
                let mut visible = BTreeMap::new();
                for (name, value) in vantage.frames(state).flat_map(Variables::iter) {
                    visible.entry(name).or_insert(value);
                }
                visible.serialize(serializer)
            }
        }
    }
}

impl Runtime {
    /// Counts an evaluation, and gives the seed of its random numbers.
    pub(super) fn begin_evaluation(&mut self) -> u64 {
        let number = next(&mut self.state.counters.evaluations);
        self.effort = self.effort.saturating_add(8);
        self.ids().evaluation_seed(number)
    }

    pub fn run_code(&mut self, code: &Code, vantage: Vantage<'_>) -> Result<Effects, Failure> {
        let seed = self.begin_evaluation();
        self.run_seeded(code, vantage, seed)
    }

    fn run_seeded(&mut self, code: &Code, vantage: Vantage<'_>, seed: u64) -> Result<Effects, Failure> {
        let variable = |name: &str| vantage.lookup(&self.state, name).map(Rc::as_ref);
        match code.formula.as_ref().and_then(|formula| formula.evaluate(&variable)) {
            Some(effects) => Ok(effects),
            None => self
                .sandbox
                .run(code, self.now, seed, &Input(&self.state, vantage, &code.reads)),
        }
    }

    /// Runs a program that is no part of any instance, so it takes no number and does not draw the seed.
    pub fn run_aside(&mut self, code: &Code, variables: &Variables) -> Result<Effects, Failure> {
        let seed = self.aside_seed.map_or_else(
            || self.options.seed.unwrap_or_else(&self.entropy),
            |last| last.wrapping_add(1),
        );
        self.aside_seed = Some(seed);
        self.run_seeded(code, Vantage::only(variables), seed)
    }

    pub fn try_evaluate(&mut self, program: &Program, vantage: Vantage<'_>) -> Result<Rc<Value>, Failure> {
        match &program.body {
            ProgramBody::Constant(value) => Ok(value.clone()),
            ProgramBody::Unusable => Err(Failure::Unset {
                name: program.text.to_string(),
            }),
            ProgramBody::Variable(name) => vantage
                .lookup(&self.state, name)
                .cloned()
                .ok_or_else(|| Failure::Unset { name: name.to_string() }),
            ProgramBody::List(items) => {
                let items = items
                    .iter()
                    .map(|item| self.try_evaluate(item, vantage).map(Rc::unwrap_or_clone));
                items.collect::<Result<Value, _>>().map(Rc::new)
            }
            ProgramBody::Map(entries) => {
                let mut map = serde_json::Map::new();
                for (key, value) in entries {
                    let key = self.try_evaluate(key, vantage)?;
                    let key = key.as_str().map_or_else(|| key.to_string(), String::from);
                    map.insert(key, Rc::unwrap_or_clone(self.try_evaluate(value, vantage)?));
                }
                Ok(Rc::new(map.into()))
            }
            ProgramBody::Code(code) => self.run_code(code, vantage).map(|effects| Rc::new(effects.value)),
        }
    }

    /// In a simulation, what cannot be evaluated is null.
    pub fn evaluate<'a>(&mut self, program: &Program, vantage: impl Into<Vantage<'a>>) -> Result<Rc<Value>, Fault> {
        match self.try_evaluate(program, vantage.into()) {
            Err(failure) if tolerates(program, &failure) => Ok(Rc::new(Value::Null)),
            outcome => outcome.map_err(|failure| self.fault_of(program, &failure)),
        }
    }

    /// Only a boolean will do: guessing at anything else would take wrong branches in silence. A simulation gets `None`.
    pub fn ask<'a>(&mut self, program: &Program, vantage: impl Into<Vantage<'a>>) -> Result<Option<bool>, Fault> {
        let value = self.evaluate(program, vantage)?;
        if value.is_boolean() || program.lenient {
            Ok(value.as_bool())
        } else {
            Err(wrong_kind(program, "true or false", &value))
        }
    }

    pub fn test<'a>(&mut self, program: &Program, vantage: impl Into<Vantage<'a>>) -> Result<bool, Fault> {
        Ok(self.ask(program, vantage)? == Some(true))
    }

    /// A name, type or key.
    pub fn evaluate_text<'a>(&mut self, program: &Program, vantage: impl Into<Vantage<'a>>) -> Result<Rc<str>, Fault> {
        match program.literal() {
            Some(text) => Ok(text.clone()),
            None => as_text(program, &*self.evaluate(program, vantage)?),
        }
    }

    pub fn fault_of(&self, program: &Program, failure: &Failure) -> Fault {
        let Error { code, message, .. } = self.error_of(&program.text, failure);
        Box::new(program.place.diagnostic(code.as_str(), message))
    }

    pub fn error_of(&self, text: &str, failure: &Failure) -> Error {
        let message = format!("`{}` failed: {}", excerpt(text), describe(failure));
        match failure {
            Failure::Exhausted { .. } => Error::new(ErrorCode::LimitExceeded, message),
            _ => Error::new(ErrorCode::ExpressionFailed, message),
        }
    }
}

/// Not even a simulation goes on after a runaway.
pub fn tolerates(program: &Program, failure: &Failure) -> bool {
    program.lenient && !matches!(failure, Failure::Exhausted { .. })
}

pub fn as_text(program: &Program, value: &Value) -> Result<Rc<str>, Fault> {
    match value {
        Value::String(text) => Ok(text.as_str().into()),
        Value::Number(number) => Ok(number.to_string().into()),
        _ if program.lenient => Ok(program.text.clone()),
        other => Err(wrong_kind(program, "text or a number", other)),
    }
}

pub fn wrong_kind(program: &Program, expected: &str, found: &Value) -> Fault {
    let message = format!(
        "`{}` must give {expected}, but gave {}",
        excerpt(&program.text),
        excerpt(&found.to_string())
    );
    Box::new(program.place.diagnostic(ErrorCode::ExpressionFailed.as_str(), message))
}

fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let shown: String = line.chars().take(80).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}
