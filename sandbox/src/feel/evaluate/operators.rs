//! Logic, comparison and arithmetic.

use crate::feel::syntax::tree::{Arithmetic, Comparison, Node};
use crate::feel::{Evaluation, Number, Outcome, Range, RangeForm, Scope, Value, temporal};
use std::cmp::Ordering;

/// About how many loop rounds the long operations take.
const DIVISION_COST: usize = 20;
const POWER_COST: usize = 5000;

pub fn truth(value: &Value) -> Option<bool> {
    if let Value::Boolean(truth) = value {
        Some(*truth)
    } else {
        None
    }
}

/// `or` if `decisive` is true and `and` if it is false, in three-valued logic.
pub fn join(decisive: bool, left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(decisive) || right == Some(decisive) {
        Some(decisive)
    } else {
        left.and(right)
    }
}

pub fn junction(decisive: bool, left: &Value, right: &Node, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    if truth(left) == Some(decisive) {
        return Ok(decisive.into());
    }
    Ok(join(decisive, truth(left), truth(&right.evaluate(scope, evaluation)?)).into())
}

pub fn between(value: &Value, low: &Node, high: &Node, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let above = Comparison::AtLeast.apply(value, low, scope, evaluation)?;
    let below = Comparison::AtMost.apply(value, high, scope, evaluation)?;
    Ok(above.zip(below).map(|(above, below)| above && below).into())
}

pub fn negate(value: Value) -> Value {
    match value {
        Value::Number(number) => (-number).into(),
        _ => temporal::negate(&value).into(),
    }
}

impl Comparison {
    pub fn apply(
        self,
        left: &Value,
        right: &Node,
        scope: &Scope,
        evaluation: &mut Evaluation,
    ) -> Outcome<Option<bool>> {
        let right = right.evaluate(scope, evaluation)?;
        evaluation.pay(left.size().weight.min(right.size().weight) as usize)?;
        Ok(match self {
            Self::Equal => left.equals(&right),
            Self::Unequal => left.equals(&right).map(|equal| !equal),
            Self::Less => left.compare(&right).map(Ordering::is_lt),
            Self::AtMost => left.compare(&right).map(Ordering::is_le),
            Self::Greater => left.compare(&right).map(Ordering::is_gt),
            Self::AtLeast => left.compare(&right).map(Ordering::is_ge),
        })
    }

    /// The values that compare with `end` in this way.
    pub fn range(self, end: Value) -> Range {
        let point = Range::new(true, end.clone(), end, true);
        match self {
            Self::Equal => Range {
                form: RangeForm::Equal,
                ..point
            },
            Self::Unequal => Range {
                form: RangeForm::Unequal,
                ..point
            },
            Self::Less => Range {
                start: None,
                start_included: false,
                end_included: false,
                ..point
            },
            Self::AtMost => Range {
                start: None,
                start_included: false,
                ..point
            },
            Self::Greater => Range {
                end: None,
                start_included: false,
                end_included: false,
                ..point
            },
            Self::AtLeast => Range {
                end: None,
                end_included: false,
                ..point
            },
        }
    }
}

impl Arithmetic {
    pub fn apply(self, left: &Value, right: &Value, evaluation: &mut Evaluation) -> Outcome {
        Ok(match (self, left, right) {
            (_, Value::Number(a), Value::Number(b)) => self.on_numbers(*a, *b, evaluation)?.into(),
            (Self::Add, Value::String(a), Value::String(b)) => {
                evaluation.reserve_text(a.len() + b.len())?;
                [&**a, &**b].concat().into()
            }
            (Self::Add, ..) => temporal::add(left, right).into(),
            (Self::Subtract, ..) => temporal::subtract(left, right).into(),
            (Self::Multiply, ..) => temporal::multiply(left, right).into(),
            (Self::Divide, ..) => temporal::divide(left, right).into(),
            (Self::Power, ..) => Value::Null,
        })
    }

    fn on_numbers(self, a: Number, b: Number, evaluation: &mut Evaluation) -> Outcome<Option<Number>> {
        match self {
            Self::Add => Ok(a.checked_add(b)),
            Self::Subtract => Ok(a.checked_sub(b)),
            Self::Multiply => Ok(a.checked_mul(b)),
            Self::Divide => evaluation.pay(DIVISION_COST).map(|()| a.checked_div(b)),
            Self::Power => evaluation.pay(POWER_COST).map(|()| a.pow(b)),
        }
    }
}
