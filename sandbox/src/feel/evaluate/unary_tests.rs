//! Whether a value passes unary tests.

use super::operators::{join, truth};
use crate::feel::syntax::tree::{Test, TestKind};
use crate::feel::{Evaluation, Outcome, Scope, Value};

pub fn passes_any(tests: &[Test], input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<bool>> {
    let mut passed = Some(false);
    for test in tests {
        passed = join(true, passed, test.passes(input, scope, evaluation)?);
        if passed == Some(true) {
            break;
        }
    }
    Ok(passed)
}

impl Test {
    pub fn passes(&self, input: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Option<bool>> {
        let value = match self.kind {
            TestKind::OfInput => self.node.evaluate(&scope.with("?".into(), input.clone()), evaluation),
            _ => self.node.evaluate(scope, evaluation),
        }?;
        evaluation.pay(value.size().weight as usize)?;
        Ok(match (self.kind, &value) {
            (TestKind::OfInput, Value::Boolean(_) | Value::Null) => truth(&value),
            (TestKind::Computed, Value::Boolean(answer)) if truth(input).is_none() => Some(*answer),
            (_, Value::List(items)) => Some(items.iter().any(|it| holds(it, input) == Some(true)) || value == *input),
            _ => holds(&value, input),
        })
    }
}

fn holds(value: &Value, input: &Value) -> Option<bool> {
    match value {
        Value::Range(range) if !matches!(input, Value::Range(_)) => range.contains(input),
        _ => input.equals(value),
    }
}
