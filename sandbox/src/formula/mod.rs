//! Most conditions only compare or add a few numbers, texts and booleans. Such a formula can neither run away nor reach
//! anything, so the engine evaluates it where the variables are, with no interpreter and no copy of them.
//!
//! A formula answers only where JavaScript and JUEL agree and nothing is coerced. For any other input, and for every
//! failure, it gives no answer and the interpreter decides.

#[cfg(all(test, feature = "runtime"))]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::mem::discriminant;

/// A formula is not metered and is evaluated recursively, so its text must be short.
pub const MAX_TEXT: usize = 256;
const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

/// A term, and the variable that gets its value if the formula is an assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula(pub(crate) Term, pub(crate) Option<String>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Term {
    Constant(Value),
    /// A variable, and the members within it.
    Path(Vec<String>),
    Operation(Operator, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Operator {
    Add,
    And,
    AtLeast,
    AtMost,
    Choose,
    Divide,
    Equal,
    Greater,
    Less,
    Multiply,
    Negate,
    Not,
    Or,
    Remainder,
    Subtract,
    Unequal,
}

/// A value that a formula can work with.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "they are JSON's")]
pub enum Scalar<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
}

/// What a formula comes to.
pub enum Answer<'a> {
    /// An expression's value.
    Value(Scalar<'a>),
    /// An assignment gives this variable a new value.
    Write(&'a str, Scalar<'a>),
    /// An assignment gives a variable the value that it has.
    NoChange,
}

/// Gives the value at a path, which is a variable and the members within it, if that is a scalar.
type Lookup<'a, 'b> = &'b dyn Fn(&[String]) -> Option<Scalar<'a>>;

impl Formula {
    /// What the interpreter would give with these variables, or `None` if it has to be asked.
    pub fn evaluate<'a>(&'a self, variables: Lookup<'a, '_>) -> Option<Answer<'a>> {
        let value = self.0.value(variables)?;
        Some(match &self.1 {
            None => Answer::Value(value),
            Some(target) if variables(std::slice::from_ref(target)) == Some(value) => Answer::NoChange,
            Some(target) => Answer::Write(target, value),
        })
    }
}

impl Term {
    fn value<'a>(&'a self, variables: Lookup<'a, '_>) -> Option<Scalar<'a>> {
        let (operator, operands) = match self {
            Self::Constant(value) => return Scalar::of(value),
            Self::Path(path) => return variables(path),
            Self::Operation(operator, operands) => (*operator, operands),
        };
        let value = |index: usize| operands.get(index)?.value(variables);
        let truth = |index| {
            if let Scalar::Boolean(truth) = value(index)? {
                Some(truth)
            } else {
                None
            }
        };
        let number = |index| {
            if let Scalar::Number(number) = value(index)? {
                Some(number)
            } else {
                None
            }
        };
        let finite = |number: f64| number.is_finite().then_some(Scalar::Number(number));
        Some(Scalar::Boolean(match operator {
            Operator::Choose => return value(if truth(0)? { 1 } else { 2 }),
            Operator::Negate => return finite(-number(0)?),
            Operator::Add => return finite(number(0)? + number(1)?),
            Operator::Subtract => return finite(number(0)? - number(1)?),
            Operator::Multiply => return finite(number(0)? * number(1)?),
            Operator::Divide => return finite(number(0)? / number(1)?),
            Operator::Remainder => return finite(number(0)? % number(1)?),
            Operator::Not => !truth(0)?,
            Operator::And => truth(0)? && truth(1)?,
            Operator::Or => truth(0)? || truth(1)?,
            Operator::Equal => value(0)?.equals(value(1)?)?,
            Operator::Unequal => !value(0)?.equals(value(1)?)?,
            Operator::Less => number(0)? < number(1)?,
            Operator::AtMost => number(0)? <= number(1)?,
            Operator::Greater => number(0)? > number(1)?,
            Operator::AtLeast => number(0)? >= number(1)?,
        }))
    }
}

/// How a finite number is stored, whether a formula or the interpreter worked it out.
pub(crate) fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER {
        (number as i64).into()
    } else {
        number.into()
    }
}

impl<'a> Scalar<'a> {
    fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::Null),
            Value::Bool(truth) => Some(Self::Boolean(*truth)),
            Value::Number(number) => number.as_f64().map(Self::Number),
            Value::String(text) => Some(Self::Text(text)),
            Value::Array(_) | Value::Object(_) => None,
        }
    }

    fn equals(self, other: Self) -> Option<bool> {
        let needs_no_coercion = discriminant(&self) == discriminant(&other) || [self, other].contains(&Self::Null);
        needs_no_coercion.then_some(self == other)
    }
}

impl From<Scalar<'_>> for Value {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Null => Self::Null,
            Scalar::Boolean(truth) => truth.into(),
            Scalar::Number(number) => json_number(number),
            Scalar::Text(text) => text.into(),
        }
    }
}
