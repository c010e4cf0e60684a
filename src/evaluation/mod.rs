//! Runs expressions, scripts and decisions over the variables that a token can read. It changes none of them.

mod context;
mod execution;
mod faults;

pub use context::Context;
pub use faults::{error_of, fault_of, wrong_kind};

use crate::api::{Error, Fault, Json, JsonView, NoAnswer, Variables};
use crate::model::{Code, Effects, Input, Program, ProgramBody, Registry, Sandbox, Shape, describe};
use crate::state::State;
use bpmn_wasm_sandbox::formula::{Answer, Scalar};
use bpmn_wasm_sandbox::wire::{ExecutionUse, Failure, Language};
use std::rc::Rc;

/// What one evaluation costs of the budget of `run`, besides its fuel.
const EFFORT: u32 = 8;

/// What a condition gave. Only a policy that tolerates unknown values lets it give no answer.
pub enum Truth {
    Known(bool),
    Unknown(NoAnswer),
}

impl Truth {
    pub fn known(&self) -> Option<bool> {
        match self {
            Self::Known(truth) => Some(*truth),
            Self::Unknown(_) => None,
        }
    }
}

/// The parts of an engine that an evaluation needs.
pub struct Evaluation<'a> {
    pub state: &'a mut State,
    pub sandbox: &'a mut Sandbox,
    pub effort: &'a mut u32,
}

impl Evaluation<'_> {
    /// The value of a program. Where the policy tolerates a failure, it gives null.
    pub fn value<'c>(&mut self, program: &Program, context: impl Into<Context<'c>>) -> Result<Json, Fault> {
        match self.attempt(program, context.into()) {
            Err(failure) if program.tolerates(&failure) => Ok(Json::NULL),
            outcome => outcome.map_err(|failure| fault_of(program, &failure)),
        }
    }

    /// A name, type or key.
    pub fn text<'c>(&mut self, program: &Program, context: impl Into<Context<'c>>) -> Result<Rc<str>, Fault> {
        match program.literal() {
            Some(text) => Ok(text.clone()),
            None => as_text(program, self.value(program, context)?.view()),
        }
    }

    /// Only a boolean is an answer, because guessing at anything else would take wrong branches in silence.
    pub fn truth<'c>(&mut self, program: &Program, context: impl Into<Context<'c>>) -> Result<Truth, Fault> {
        let reason = match self.condition(program, context.into()) {
            Ok(value) => match value.view().as_bool() {
                Some(truth) => return Ok(Truth::Known(truth)),
                None if !program.policy.tolerates_unknown => {
                    return Err(wrong_kind(program, "true or false", value.view()));
                }
                None if value.view().is_null() => NoAnswer::Null,
                None => NoAnswer::NotBoolean,
            },
            Err(failure) if !program.tolerates(&failure) => return Err(fault_of(program, &failure)),
            Err(_) if matches!(program.body, ProgramBody::Unusable) => NoAnswer::Unusable,
            Err(Failure::Unset { name }) => NoAnswer::Unset { variable: name },
            Err(failure) => NoAnswer::Failed {
                message: describe(&failure),
            },
        };
        Ok(Truth::Unknown(reason))
    }

    /// FEEL reads what is unset as null, and so would make `approved = true` false where it is really unknown.
    fn condition(&mut self, program: &Program, context: Context<'_>) -> Result<Json, Failure> {
        if program.policy.tolerates_unknown
            && let ProgramBody::Code(code) = &program.body
            && code.source.language == Language::Feel
        {
            let seed = self.begin();
            let input = Input {
                refuses_unset: true,
                ..context.input(self.state, &code.reads, seed)
            };
            return self.sandbox.run(code, &input).map(|effects| effects.value);
        }
        self.attempt(program, context)
    }

    /// As `truth`, where no answer counts as false. Where the policy hides the data, it is guessed.
    pub fn holds<'c>(&mut self, program: &Program, context: impl Into<Context<'c>>) -> Result<bool, Fault> {
        let known = self.truth(program, context)?.known();
        Ok(known.unwrap_or_else(|| program.policy.hides_data && self.state.guess()))
    }

    /// The value of a program, for a caller that has its own rule for failures.
    pub fn attempt(&mut self, program: &Program, context: Context<'_>) -> Result<Json, Failure> {
        match &program.body {
            ProgramBody::Constant(value) => Ok(value.clone()),
            ProgramBody::Unusable => Err(Failure::Unset {
                name: program.text.to_string(),
            }),
            ProgramBody::Variable(name) => {
                let value = context.lookup(self.state, name);
                value
                    .map(JsonView::to_json)
                    .ok_or_else(|| Failure::Unset { name: name.to_string() })
            }
            ProgramBody::List(items) => {
                let mut values = Vec::new();
                for item in items {
                    values.push(self.attempt(item, context)?);
                }
                Ok(Json::list(values.iter().map(Json::view)))
            }
            ProgramBody::Map(entries) => {
                let mut members = Variables::default();
                for (key, value) in entries {
                    let key = self.attempt(key, context)?;
                    let name = key.view().as_str().unwrap_or(key.text().into());
                    members.insert(&name, self.attempt(value, context)?.view());
                }
                Ok(Json::of(&members))
            }
            ProgramBody::Code(_) => self.effects(program, context).map(|effects| effects.value),
        }
    }

    /// The value of a program, and the variables that it writes.
    pub fn effects(&mut self, program: &Program, context: Context<'_>) -> Result<Effects, Failure> {
        let ProgramBody::Code(code) = &program.body else {
            return self.attempt(program, context).map(Effects::from);
        };
        let seed = self.begin();
        self.run(code, context, seed)
    }

    /// Runs code with this seed of its random numbers, and does not count it among the engine's evaluations.
    pub fn run(&mut self, code: &Code, context: Context<'_>, seed: u64) -> Result<Effects, Failure> {
        if code.execution == ExecutionUse::Nothing {
            return self.run_on_variables(code, context, seed);
        }
        let nearest = execution::with_record(self.state, context, code.execution);
        let context = Context {
            nearest: Some(&nearest),
            ..context
        };
        let mut effects = self.run_on_variables(code, context, seed)?;
        execution::take_changes(&mut effects);
        Ok(effects)
    }

    fn run_on_variables(&mut self, code: &Code, context: Context<'_>, seed: u64) -> Result<Effects, Failure> {
        let state = &*self.state;
        if let Some(formula) = &code.formula
            && let Some(answer) = formula.evaluate(&|path| context.scalar_at(state, path))
        {
            return Ok(effects_of(answer));
        }
        self.sandbox.run(code, &context.input(state, &code.reads, seed))
    }

    /// Evaluates the deployed decision that has `wanted` as its id, or else as its name.
    pub fn decide(
        &mut self,
        registry: &Registry,
        wanted: &str,
        shape: Shape,
        context: Context<'_>,
    ) -> Result<Effects, Error> {
        let (document, index) = registry.decisions.find(wanted)?;
        let decider = &document.decisions[*index];
        let seed = self.begin();
        let input = Input {
            decision: Some((decider.element, shape)),
            ..context.input(self.state, decider.reads(), seed)
        };
        let outcome = self.sandbox.run(&decider.code, &input);
        outcome.map_err(|failure| error_of(&decider.id, &failure))
    }

    fn begin(&mut self) -> u64 {
        *self.effort = self.effort.saturating_add(EFFORT);
        self.state.next_evaluation_seed()
    }
}

fn effects_of(answer: Answer<'_>) -> Effects {
    let json = |scalar| match scalar {
        Scalar::Boolean(truth) => Json::boolean(truth),
        other => Json::from(serde_json::Value::from(other)),
    };
    let mut effects = Effects::default();
    match answer {
        Answer::Value(value) => effects.value = json(value),
        Answer::Write(name, value) => effects.writes.insert(name, json(value).view()),
        Answer::NoChange => {}
    }
    effects
}

/// Where the policy tolerates an unknown value, the expression's own text stands in for it.
pub fn as_text(program: &Program, value: JsonView<'_>) -> Result<Rc<str>, Fault> {
    match value.as_str() {
        Some(text) => Ok(text.into()),
        None if value.is_number() => Ok(value.text().into()),
        None if program.policy.tolerates_unknown => Ok(program.text.clone()),
        None => Err(wrong_kind(program, "text or a number", value)),
    }
}
