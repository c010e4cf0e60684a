//! Recognises an expression that is one [`Formula`].

use super::tree::Node;
use crate::formula::{Formula, Inputs, Operator, Scalar, Term};
use serde_json::Value;

pub fn of(tree: &Node) -> Option<Formula> {
    let mut inputs = Inputs::default();
    let term = term(tree, &mut inputs)?;
    Some(Formula::new(inputs, term, None))
}

fn term(node: &Node, inputs: &mut Inputs) -> Option<Term> {
    match node {
        Node::Literal(Value::Null) => Some(Term::Constant(Scalar::Null)),
        Node::Literal(Value::Bool(truth)) => Some(Term::Constant(Scalar::Boolean(*truth))),
        Node::Literal(Value::String(text)) => Some(Term::Text(text.as_str().into())),
        Node::Literal(number) => Term::number(number.as_f64()?),
        Node::Unary("not", operand) => Some(Term::Not(term(operand, inputs)?.into())),
        Node::Unary("negate", operand) => {
            Some(Term::binary(Term::number(0.0)?, Operator::Subtract, term(operand, inputs)?))
        }
        Node::Binary(first, rest) => rest.iter().try_fold(term(first, inputs)?, |left, (name, right)| {
            Some(Term::binary(left, operator(name)?, term(right, inputs)?))
        }),
        Node::Choice(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(|part| term(part, inputs));
            Some(Term::Choice([condition?, then?, otherwise?].into()))
        }
        _ => inputs.index_of(path(node)?).map(Term::Input),
    }
}

fn path(node: &Node) -> Option<Vec<String>> {
    match node {
        Node::Name(name) if name != "execution" => Some(vec![name.clone()]),
        Node::Access(base, steps) => steps.iter().try_fold(path(base)?, |mut path, step| {
            path.push(step.key.as_text().filter(|_| step.arguments.is_none())?.into());
            Some(path)
        }),
        _ => None,
    }
}

fn operator(name: &str) -> Option<Operator> {
    Some(match name {
        "and" => Operator::And,
        "or" => Operator::Or,
        "eq" => Operator::Equal,
        "ne" => Operator::Unequal,
        "lt" => Operator::Less,
        "le" => Operator::AtMost,
        "gt" => Operator::Greater,
        "ge" => Operator::AtLeast,
        "add" => Operator::Add,
        "subtract" => Operator::Subtract,
        "multiply" => Operator::Multiply,
        "divide" => Operator::Divide,
        "remainder" => Operator::Remainder,
        _ => return None,
    })
}
