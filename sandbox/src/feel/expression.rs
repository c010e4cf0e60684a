//! Parsed text, ready to evaluate any number of times.

use super::evaluate;
use super::syntax::tree::{Node, Tests};
use super::syntax::{Parser, Reads};
use super::{Evaluation, Names, Outcome, Scope, Value};
use crate::wire::Failure;
use std::rc::Rc;

/// An expression. It is cheap to clone.
#[derive(Clone)]
pub struct Expression {
    root: Rc<Node>,
    unknown_calls: Vec<String>,
}

/// The tests of a decision table's input entry, such as `< 5, [10..20]`, `not("a")`, `? > limit` or `-`.
#[derive(Clone)]
pub struct UnaryTests {
    root: Rc<Tests>,
    unknown_calls: Vec<String>,
}

impl Expression {
    /// Fails with [`Failure::Syntax`].
    pub fn parse(text: &str, names: &Names) -> Result<Self, Failure> {
        let (root, unknown_calls) = Parser::parse(text, names, Parser::expression)?;
        Ok(Self {
            root: root.into(),
            unknown_calls,
        })
    }

    pub fn evaluate(&self, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
        self.root.evaluate(scope, evaluation)
    }

    /// The paths of variables that it may read, each with all below it. They start with no name that it binds itself.
    pub fn reads(&self) -> Vec<Vec<String>> {
        Reads::of(&self.root)
    }

    /// The paths of which it only picks parts or asks for the size.
    pub fn keyed(&self) -> Vec<Vec<String>> {
        Reads::keyed(&self.root)
    }

    /// The names that it calls which are neither built in, nor bound within it, nor among the [`Names`].
    pub fn unknown_calls(&self) -> Vec<String> {
        self.unknown_calls.clone()
    }
}

impl UnaryTests {
    /// Fails with [`Failure::Syntax`]. Empty text is `-`.
    pub fn parse(text: &str, names: &Names) -> Result<Self, Failure> {
        let (root, unknown_calls) = Parser::parse(text, names, Parser::unary_tests)?;
        Ok(Self {
            root: root.into(),
            unknown_calls,
        })
    }

    /// Whether `input` passes; `None` is null.
    pub fn test(&self, input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<bool>> {
        Ok(match &*self.root {
            Tests::Anything => Some(true),
            Tests::AnyOf(tests) => evaluate::passes_any(tests, input, scope, evaluation)?,
            Tests::NoneOf(tests) => evaluate::passes_any(tests, input, scope, evaluation)?.map(|passed| !passed),
        })
    }

    /// The index of the first of the comma-separated tests that `input` passes: its priority among output values.
    pub fn position(&self, input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<usize>> {
        let Tests::AnyOf(tests) = &*self.root else {
            return Ok((self.test(input, scope, evaluation)? == Some(true)).then_some(0));
        };
        for (index, test) in tests.iter().enumerate() {
            if test.passes(input, scope, evaluation)? == Some(true) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// As [`Expression::reads`].
    pub fn reads(&self) -> Vec<Vec<String>> {
        Reads::of_tests(&self.root)
    }

    /// As [`Expression::unknown_calls`].
    pub fn unknown_calls(&self) -> Vec<String> {
        self.unknown_calls.clone()
    }
}
