use super::{ExpressionIx, Place, Reads, Sandbox};
use crate::read::{Expression, Findings, Form, Position};
use bpmn_wasm_sandbox::wire::{Failure, Key, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::rc::Rc;

/// A compiled expression or script.
pub struct Program {
    pub place: Place,
    pub text: Rc<str>,
    pub body: ProgramBody,
}

impl Program {
    /// Its text, if that is its value.
    pub fn literal(&self) -> Option<&Rc<str>> {
        matches!(&self.body, ProgramBody::Constant(value) if value.is_string()).then_some(&self.text)
    }
}

pub enum ProgramBody {
    Constant(Rc<Value>),
    Variable(Rc<str>),
    Code(Rc<Code>),
}

/// What the sandbox runs.
pub struct Code {
    pub key: Key,
    pub source: Source,
    pub reads: Reads,
    /// Calls on beans, which fail if they are reached.
    pub unknown_calls: Vec<String>,
}

pub fn is_code(expression: &Expression) -> bool {
    matches!(expression.form, Form::Code(_))
}

pub fn compile_all(
    expressions: Vec<Expression>,
    ignored: &FxHashSet<ExpressionIx>,
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Vec<Program> {
    let mut known: FxHashMap<Source, Result<Rc<Code>, Failure>> = FxHashMap::default();
    let nothing = || ProgramBody::Constant(Rc::new(Value::Null));
    let compile = |(index, Expression { place, text, form })| {
        let body = match form {
            _ if ignored.contains(&index) => nothing(),
            Form::Literal(value) => ProgramBody::Constant(Rc::new(value)),
            Form::Variable(name) => ProgramBody::Variable(name),
            Form::Code(source) => {
                match known.entry(source).or_insert_with_key(|source| sandbox.compile(source.clone()).map(Rc::new)) {
                    Ok(code) => {
                        for call in &code.unknown_calls {
                            findings.warn(
                                "UNKNOWN_BEAN",
                                &place,
                                format!("there are no Java beans here, so `{call}` fails if it is reached"),
                            );
                        }
                        ProgramBody::Code(code.clone())
                    }
                    Err(failure) => {
                        report(failure, &place, findings);
                        nothing()
                    }
                }
            }
        };
        Program { place, text, body }
    };
    expressions.into_iter().enumerate().map(compile).collect()
}

fn report(failure: &Failure, place: &Place, findings: &mut Findings) {
    let position = match *failure {
        Failure::Syntax { line, column, .. } => place.position.offset_by(Position { line, column }),
        _ => place.position,
    };
    let message = format!("the expression does not compile: {}", super::evaluator::describe(failure));
    findings.error("INVALID_EXPRESSION", &place.at(position), message);
}
