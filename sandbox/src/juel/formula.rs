//! Recognises an expression that is one [`Formula`].

use super::tree::Node;
use crate::formula::{Formula, Operator, Term};

pub fn of(tree: &Node) -> Option<Formula> {
    Some(Formula(term(tree)?, None))
}

fn term(node: &Node) -> Option<Term> {
    match node {
        Node::Literal(value) => Some(Term::Constant(value.clone())),
        Node::Unary(name, operand) => Some(Term::Operation(operator(name)?, vec![term(operand)?])),
        Node::Binary(first, rest) => rest.iter().try_fold(term(first)?, |left, (name, right)| {
            Some(Term::Operation(operator(name)?, vec![left, term(right)?]))
        }),
        Node::Choice(parts) => Some(Term::Operation(
            Operator::Choose,
            parts.iter().map(term).collect::<Option<_>>()?,
        )),
        _ => path(node).map(Term::Path),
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
        "not" => Operator::Not,
        "negate" => Operator::Negate,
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
