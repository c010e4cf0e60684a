//! Unary tests: the input entries of a decision table, and what follows `in`.

use super::lexer::Kind;
use super::parser::Level;
use super::tree::{Node, Step, Test, TestKind, Tests};
use super::{Parsed, Parser};
use crate::feel::Value;

impl Parser<'_> {
    pub fn unary_tests(&mut self) -> Parsed<Tests> {
        if self.peek(usize::from(self.is_at("-"))).kind == Kind::End {
            self.eat("-");
            return Ok(Tests::Anything);
        }
        self.has_input = true;
        if self.eat("not") && self.eat("(") {
            let tests = self.until(")", Self::input_entry)?;
            if self.peek(0).kind == Kind::End {
                return Ok(Tests::NoneOf(tests));
            }
        }
        // Any `not` was the function, at the start of a longer expression.
        self.next = 0;
        self.separated(Self::input_entry).map(Tests::AnyOf)
    }

    fn input_entry(&mut self) -> Parsed<Test> {
        let inputs = self.inputs;
        let mut node = self.expression()?;
        let joins_tests = apply_joined_tests(&mut node);
        let kind = match &node {
            _ if joins_tests || self.inputs > inputs => TestKind::OfInput,
            Node::Literal(_) => TestKind::Value,
            _ => TestKind::Computed,
        };
        Ok(Test { node, kind })
    }

    /// What follows `in`.
    pub(super) fn membership(&mut self) -> Parsed<Vec<Test>> {
        if !self.eat("(") {
            return Ok(vec![self.test(Level::Comparison)?]);
        }
        let mut tests = self.separated(|parser| parser.test(Level::Whole))?;
        if tests.len() == 1 && self.is_at("..") {
            return Ok(vec![Test {
                node: self.range(false, tests.remove(0).node)?,
                kind: TestKind::Value,
            }]);
        }
        self.expect(")").map(|()| tests)
    }

    fn test(&mut self, floor: Level) -> Parsed<Test> {
        let inputs = self.inputs;
        let node = self.above(floor)?;
        Ok(Test {
            node,
            kind: if self.inputs > inputs && !self.has_input {
                TestKind::OfInput
            } else {
                TestKind::Value
            },
        })
    }
}

/// Reads `>= 5 and < 10` as `? in >= 5 and ? in < 10`, and gives whether it found such operands. As they stand they
/// can never be true or false, so the entry would match nothing.
fn apply_joined_tests(node: &mut Node) -> bool {
    let Node::Chain(first, steps) = node else { return false };
    let mut found = matches!(steps.first(), Some(Step::And(_) | Step::Or(_))) && apply_operand(first);
    for step in steps {
        if let Step::And(operand) | Step::Or(operand) = step {
            found |= apply_operand(operand);
        }
    }
    found
}

fn apply_operand(operand: &mut Node) -> bool {
    match operand {
        Node::Literal(Value::Null | Value::Boolean(_)) => false,
        Node::Literal(_)
        | Node::Zoned(_)
        | Node::Negation(_)
        | Node::Comparing(..)
        | Node::Range { .. }
        | Node::List(_) => {
            let test = Test {
                node: std::mem::replace(operand, Node::Literal(Value::Null)),
                kind: TestKind::Value,
            };
            *operand = Node::Chain(Node::Variable("?".into()).into(), vec![Step::In(vec![test])]);
            true
        }
        _ => apply_joined_tests(operand),
    }
}
