//! Most conditions only compare or add a few numbers, texts and booleans. Such a formula needs no interpreter, whose
//! set-up takes longer than loading the whole engine and whose programs take several times the memory.
//!
//! A formula answers only where JavaScript and JUEL agree and nothing is coerced. For any other input, and for every
//! failure, it gives no answer and the interpreter decides.

mod inputs;
#[cfg(test)]
mod tests;

use crate::wire::Status;
use inputs::{MAX_INPUTS, Values};
use serde::{Serialize, Serializer};

/// A formula is not metered and is evaluated recursively, so it must be short.
pub const MAX_TEXT: usize = 512;
const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

pub struct Formula {
    inputs: Inputs,
    term: Term,
    /// The input that gets the value, if the formula is an assignment.
    target: Option<usize>,
}

/// The paths of the variables and members that a formula reads.
#[derive(Default)]
pub struct Inputs(Vec<Vec<String>>);

pub enum Term {
    Constant(Scalar<'static>),
    Text(Box<str>),
    Input(usize),
    Not(Box<Term>),
    Binary(Operator, Box<[Term; 2]>),
    Choice(Box<[Term; 3]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    Or,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
}

impl Inputs {
    pub fn index_of(&mut self, path: Vec<String>) -> Option<usize> {
        let index = self.0.iter().position(|known| *known == path).unwrap_or_else(|| {
            self.0.push(path);
            self.0.len() - 1
        });
        (index < MAX_INPUTS).then_some(index)
    }
}

impl Formula {
    pub fn new(inputs: Inputs, term: Term, target: Option<usize>) -> Self {
        Self { inputs, term, target }
    }

    /// Appends the reply's body, unless it is for the interpreter to answer.
    pub fn answer(&self, variables: &[u8], body: &mut Vec<u8>) -> Option<Status> {
        let values = inputs::read(&self.inputs.0, variables)?;
        let value = self.term.value(&values)?;
        // Writing scalars into memory cannot fail.
        let (_, status) = match self.target {
            None => (serde_json::to_writer(body, &value), Status::Done),
            Some(target) if values[target] == Some(value) => (serde_json::to_writer(body, &()), Status::Done),
            Some(target) => {
                let writes = Member(&self.inputs.0[target][0], value);
                (serde_json::to_writer(body, &Member("writes", writes)), Status::Wrote)
            }
        };
        Some(status)
    }
}

impl Term {
    pub fn number(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self::Constant(Scalar::Number(value)))
    }

    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    fn value<'a>(&'a self, inputs: &Values<'a>) -> Option<Scalar<'a>> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Text(text) => Some(Scalar::Text(text)),
            Self::Input(index) => inputs[*index],
            Self::Not(operand) => Some(Scalar::Boolean(!operand.truth(inputs)?)),
            Self::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let left = sides[0].truth(inputs)?;
                Some(Scalar::Boolean(if left == (*operator == Operator::Or) {
                    left
                } else {
                    sides[1].truth(inputs)?
                }))
            }
            Self::Binary(operator, sides) => operator.apply(sides[0].value(inputs)?, sides[1].value(inputs)?),
            Self::Choice(parts) => parts[if parts[0].truth(inputs)? { 1 } else { 2 }].value(inputs),
        }
    }

    fn truth(&self, inputs: &Values) -> Option<bool> {
        if let Scalar::Boolean(truth) = self.value(inputs)? { Some(truth) } else { None }
    }
}

impl Operator {
    fn apply(self, left: Scalar, right: Scalar) -> Option<Scalar<'static>> {
        if matches!(self, Self::Equal | Self::Unequal) {
            let needs_no_coercion = std::mem::discriminant(&left) == std::mem::discriminant(&right)
                || [left, right].contains(&Scalar::Null);
            return needs_no_coercion.then_some(Scalar::Boolean((left == right) == (self == Self::Equal)));
        }
        let (Scalar::Number(left), Scalar::Number(right)) = (left, right) else { return None };
        let finite = |number: f64| number.is_finite().then_some(Scalar::Number(number));
        match self {
            Self::Less => Some(Scalar::Boolean(left < right)),
            Self::AtMost => Some(Scalar::Boolean(left <= right)),
            Self::Greater => Some(Scalar::Boolean(left > right)),
            Self::AtLeast => Some(Scalar::Boolean(left >= right)),
            Self::Add => finite(left + right),
            Self::Subtract => finite(left - right),
            Self::Multiply => finite(left * right),
            Self::Divide => finite(left / right),
            Self::Remainder => finite(left % right),
            Self::And | Self::Or | Self::Equal | Self::Unequal => None,
        }
    }
}

impl Serialize for Scalar<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Boolean(truth) => serializer.serialize_bool(truth),
            Self::Number(whole) if whole.fract() == 0.0 && whole.abs() <= MAX_SAFE_INTEGER => {
                serializer.serialize_i64(whole as i64)
            }
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

/// An object with one member.
struct Member<'a, T>(&'a str, T);

impl<T: Serialize> Serialize for Member<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0, &self.1)])
    }
}
