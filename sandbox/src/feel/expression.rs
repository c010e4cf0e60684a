//! Parsed text, ready to evaluate any number of times.

use super::{Evaluation, Outcome, Scope, Type, Value};
use crate::wire::Failure;

/// The names that the parser should know. Only so can it read a name with a symbol or a keyword in it, such as
/// `Pre-bureau risk` or `Days in arrears`. Other names need no notice.
#[derive(Clone, Default)]
pub struct Names {}

/// An expression. It is cheap to clone.
#[derive(Clone)]
pub struct Expression {}

/// The tests of a decision table's input entry, such as `< 5, [10..20]`, `not("a")`, `? > limit` or `-`.
#[derive(Clone)]
pub struct UnaryTests {}

impl Names {
    /// Makes known the name of a variable, a function or an entry of some context.
    pub fn add(&mut self, name: &str) {}

    /// Makes a type known to `instance of` and to parameters, and the names of its entries to paths.
    pub fn add_type(&mut self, name: &str, kind: Type) {}
}

impl Expression {
    /// Fails with [`Failure::Syntax`].
    pub fn parse(text: &str, names: &Names) -> Result<Self, Failure> {
        Ok(Self {})
    }

    pub fn evaluate(&self, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
        Ok(Value::Null)
    }

    /// The paths of variables that it may read, each with all below it. They start with no name that it binds itself.
    pub fn reads(&self) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// The names that it calls which are neither built in, nor bound within it, nor among the [`Names`].
    pub fn unknown_calls(&self) -> Vec<String> {
        Vec::new()
    }
}

impl UnaryTests {
    /// Fails with [`Failure::Syntax`]. Empty text is `-`.
    pub fn parse(text: &str, names: &Names) -> Result<Self, Failure> {
        Ok(Self {})
    }

    /// Whether `input` passes; `None` is null.
    pub fn test(&self, input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<bool>> {
        Ok(None)
    }

    /// The index of the first of the comma-separated tests that `input` passes: its priority among output values.
    pub fn position(&self, input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<usize>> {
        Ok(None)
    }

    /// As [`Expression::reads`].
    pub fn reads(&self) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// As [`Expression::unknown_calls`].
    pub fn unknown_calls(&self) -> Vec<String> {
        Vec::new()
    }
}
