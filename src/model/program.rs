use super::{ExpressionIx, Input, MessageTrigger, Place, Policy, Process, Reads, Sandbox, SignalTrigger, Trigger};
use crate::api::Json;
use crate::read::{Expression, Findings, Form, Position};
use crate::zones::TimeZone;
use bpmn_wasm_sandbox::dmn::CellIx;
use bpmn_wasm_sandbox::formula::Formula;
use bpmn_wasm_sandbox::wire::{ExecutionUse, Failure, Key, Language, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::rc::Rc;

/// A compiled expression or script.
pub struct Program {
    pub place: Place,
    pub text: Rc<str>,
    pub body: ProgramBody,
    pub policy: &'static Policy,
}

impl Program {
    /// Its text, if that is its value.
    pub fn literal(&self) -> Option<&Rc<str>> {
        matches!(&self.body, ProgramBody::Constant(value) if value.view().is_text()).then_some(&self.text)
    }

    /// Whether the failure only makes its value unknown. Running out of fuel or memory is always a fault.
    pub fn tolerates(&self, failure: &Failure) -> bool {
        self.policy.tolerates_unknown && !matches!(failure, Failure::Exhausted { .. })
    }
}

pub enum ProgramBody {
    Constant(Json),
    Unusable,
    Variable(Rc<str>),
    List(Vec<Program>),
    Map(Vec<(Program, Program)>),
    Code(Rc<Code>),
}

/// What the sandbox runs.
pub struct Code {
    pub key: Key,
    pub source: Source,
    pub reads: Reads,
    /// The paths of lists and objects of which it only picks parts.
    pub keyed: Vec<Vec<String>>,
    /// Calls on beans, which fail if they are reached.
    pub unknown_calls: Vec<String>,
    /// In a DMN document, the first cell that makes each.
    pub calling_cells: Vec<CellIx>,
    /// The names of time zones in its literals.
    pub zones: Vec<String>,
    pub formula: Option<Formula>,
    pub execution: ExecutionUse,
}

pub fn is_code(expression: &Expression) -> bool {
    match &expression.form {
        Form::Code(_) => true,
        Form::List(items) => items.iter().any(is_code),
        Form::Map(entries) => entries.iter().any(|(key, value)| is_code(key) || is_code(value)),
        Form::Literal(_) | Form::Variable(_) | Form::Unusable => false,
    }
}

pub fn compile_all(
    expressions: Vec<Expression>,
    ignored: &FxHashSet<ExpressionIx>,
    policy: &'static Policy,
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Vec<Program> {
    let mut compiler = Compiler {
        sandbox,
        findings,
        policy,
        known: FxHashMap::default(),
    };
    let compile = |(index, mut expression): (usize, Expression)| {
        if ignored.contains(&index) {
            expression.form = Form::Literal(Value::Null);
        }
        compiler.compile(expression)
    };
    expressions.into_iter().enumerate().map(compile).collect()
}

struct Compiler<'a> {
    sandbox: &'a mut Sandbox,
    findings: &'a mut Findings,
    policy: &'static Policy,
    known: FxHashMap<Source, Result<Rc<Code>, Failure>>,
}

impl Compiler<'_> {
    fn compile(&mut self, Expression { place, text, form }: Expression) -> Program {
        let body = match form {
            Form::Literal(value) => ProgramBody::Constant(value.into()),
            Form::Unusable => ProgramBody::Unusable,
            Form::Variable(name) => ProgramBody::Variable(name),
            Form::List(items) => ProgramBody::List(items.into_iter().map(|item| self.compile(item)).collect()),
            Form::Map(entries) => ProgramBody::Map(
                entries
                    .into_iter()
                    .map(|(key, value)| (self.compile(key), self.compile(value)))
                    .collect(),
            ),
            Form::Code(source) => self.code(source, &place),
        };
        Program {
            place,
            text,
            body,
            policy: self.policy,
        }
    }

    fn code(&mut self, source: Source, place: &Place) -> ProgramBody {
        match self
            .known
            .entry(source)
            .or_insert_with_key(|source| self.sandbox.compile(source.clone()).map(Rc::new))
        {
            Ok(code) => {
                let outcome = if code.source.language == Language::Feel {
                    "gives null"
                } else {
                    "fails"
                };
                for call in &code.unknown_calls {
                    self.findings.warn(
                        "UNKNOWN_CALL",
                        place,
                        format!("`{call}` is not known here, and {outcome} if it is reached"),
                    );
                }
                for name in code.zones.iter().filter(|name| TimeZone::named(name).is_none()) {
                    self.findings
                        .warn("UNKNOWN_TIME_ZONE", place, format!("'{name}' is not a known time zone"));
                }
                ProgramBody::Code(code.clone())
            }
            Err(failure) => {
                report(failure, place, self.findings);
                ProgramBody::Unusable
            }
        }
    }
}

/// A start event waits before there is any variable, so its message's or signal's name is evaluated once, now.
pub fn fix_start_names(process: &mut Process, sandbox: &mut Sandbox, findings: &mut Findings) {
    for &start in &process.body.start_events {
        for trigger in &process.nodes[start].triggers {
            if let Trigger::Message(MessageTrigger { name, .. }) | Trigger::Signal(SignalTrigger { name, .. }) = trigger
            {
                fix_name(&mut process.programs[*name], sandbox, findings);
            }
        }
    }
}

fn fix_name(program: &mut Program, sandbox: &mut Sandbox, findings: &mut Findings) {
    let ProgramBody::Code(code) = &program.body else { return };
    let value = sandbox.run(code, &Input::default()).unwrap_or_default().value;
    let Some(text) = value.view().as_str() else {
        let message = "the name at a start event must give text without any variable";
        return findings.error("INVALID_EXPRESSION", &program.place, message);
    };
    program.text = text.into();
    program.body = ProgramBody::Constant(value);
}

fn report(failure: &Failure, place: &Place, findings: &mut Findings) {
    let position = match *failure {
        Failure::Syntax { line, column, .. } => place.position.offset_by(Position { line, column }),
        _ => place.position,
    };
    let message = format!(
        "the expression does not compile: {}",
        super::evaluator::describe(failure)
    );
    findings.error("INVALID_EXPRESSION", &place.at(position), message);
}

/// The names in the texts of a user task's candidates. Each text may list several.
pub fn split_at_commas(texts: &[String]) -> Vec<String> {
    let names = texts.iter().flat_map(|text| text.split(',')).map(str::trim);
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}
