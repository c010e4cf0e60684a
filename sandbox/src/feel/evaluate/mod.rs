//! Walks the tree. Each kind of node has a function of its own, which keeps the frames of the recursion small.

mod iteration;
mod operators;
mod selection;
mod unary_tests;
mod unset;

pub use unary_tests::passes_any;
pub use unset::Unset;

use super::function::Body;
use super::syntax::tree::{Node, Step};
use super::value::Size;
use super::{Builtin, Context, Evaluation, Function, Name, Outcome, Parameter, Range, Scope, Value, temporal};
use std::rc::Rc;

impl Node {
    pub fn evaluate(&self, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
        evaluation.nested(|evaluation| match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Zoned(text) => Ok(temporal::literal(text).into()),
            Self::Variable(name) => variable(name, scope, evaluation),
            Self::Callee(builtin) => hidden(builtin, |it| matches!(it, Value::Function(_)), scope, evaluation),
            Self::VariableOr(builtin) => hidden(builtin, |_| true, scope, evaluation),
            Self::Chain(first, steps) if evaluation.unset.is_watched => unset::chain(first, steps, scope, evaluation),
            Self::Chain(first, steps) => chain(first, steps, scope, evaluation),
            Self::Negation(inner) => inner.evaluate(scope, evaluation).map(operators::negate),
            Self::If(branches, otherwise) => conditional(branches, otherwise, scope, evaluation),
            Self::For {
                iterations,
                body,
                uses_partial,
            } => iteration::collect(iterations, body, *uses_partial, scope, evaluation),
            Self::Quantified {
                every,
                iterations,
                condition,
            } => iteration::quantify(*every, iterations, condition, scope, evaluation),
            Self::List(items) => values(items, scope, evaluation).map(Value::from),
            Self::Context(entries) => context(entries, scope, evaluation),
            Self::Range { ends, included } => range(ends, *included, scope, evaluation),
            Self::Comparing(comparison, end) => end.evaluate(scope, evaluation).map(|end| comparison.range(end).into()),
            Self::Function { name, parameters, body } => Ok(closure(name, parameters, body, scope)),
        })
    }
}

impl Step {
    fn apply(&self, left: &Value, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
        match self {
            Self::Or(right) => operators::junction(true, left, right, scope, evaluation),
            Self::And(right) => operators::junction(false, left, right, scope, evaluation),
            Self::Compare(comparison, right) => comparison.apply(left, right, scope, evaluation).map(Value::from),
            Self::Between(low, high) => operators::between(left, low, high, scope, evaluation),
            Self::In(tests) => passes_any(tests, left, scope, evaluation).map(Value::from),
            Self::InstanceOf(kind) => kind.has_instance(left, evaluation).map(Value::from),
            Self::Calculate(operator, right) => right
                .evaluate(scope, evaluation)
                .and_then(|right| operator.apply(left, &right, evaluation)),
            Self::Member(name) => selection::member(left, name, evaluation),
            Self::Filter(selector) => selection::filter(left, selector, scope, evaluation),
            Self::Call(arguments) => call(left, arguments, scope, evaluation),
            Self::CallNamed(arguments) => call_named(left, arguments, scope, evaluation),
        }
    }
}

fn variable(name: &str, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let value = scope.look_up(name, evaluation)?.cloned().into();
    Ok(evaluation.unset.check(name, value, scope))
}

fn chain(first: &Node, steps: &[Step], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let mut value = first.evaluate(scope, evaluation)?;
    for step in steps {
        evaluation.pay(1)?;
        value = step.apply(&value, scope, evaluation)?;
        evaluation.admit(value.size())?;
    }
    Ok(value)
}

/// A built-in, unless a variable of its name hides it.
fn hidden(builtin: &'static Builtin, hides: fn(&Value) -> bool, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let variable = scope.look_up(builtin.name, evaluation)?.filter(|value| hides(value));
    let value = variable.cloned().unwrap_or(Function::Builtin(builtin).into());
    Ok(evaluation.unset.check(builtin.name, value, scope))
}

fn conditional(branches: &[(Node, Node)], otherwise: &Node, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    for (condition, result) in branches {
        if condition.evaluate(scope, evaluation)?.is_true() {
            return result.evaluate(scope, evaluation);
        }
    }
    otherwise.evaluate(scope, evaluation)
}

fn values(nodes: &[Node], scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Vec<Value>> {
    let (mut values, mut size) = (Vec::with_capacity(nodes.len()), Size::default());
    for node in nodes {
        let value = node.evaluate(scope, evaluation)?;
        size = size.holding(&value);
        evaluation.admit(size)?;
        values.push(value);
    }
    Ok(values)
}

fn context(entries: &[(Name, Node)], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let (mut context, mut scope) = (Context::default(), scope.clone());
    for (key, node) in entries {
        if context.contains_key(key) {
            return Ok(Value::Null);
        }
        let value = node.evaluate(&scope, evaluation)?;
        scope = scope.with(key.clone(), value.clone());
        context.insert(key.clone(), value);
    }
    Ok(context.into())
}

fn range([start, end]: &[Node; 2], included: [bool; 2], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let (start, end) = (start.evaluate(scope, evaluation)?, end.evaluate(scope, evaluation)?);
    Ok(Range::new(included[0], start, end, included[1]).into())
}

fn closure(name: &Option<Name>, parameters: &Rc<[Parameter]>, body: &Rc<Node>, scope: &Scope) -> Value {
    let node = body.clone();
    let body: Body = Rc::new(move |scope, evaluation| node.evaluate(scope, evaluation));
    Function::new(name.clone(), parameters.clone(), body, scope.clone()).into()
}

fn call(callee: &Value, arguments: &[Node], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let Value::Function(function) = callee else {
        return Ok(Value::Null);
    };
    function.call(&values(arguments, scope, evaluation)?, evaluation)
}

fn call_named(callee: &Value, arguments: &[(Name, Node)], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let Value::Function(function) = callee else {
        return Ok(Value::Null);
    };
    let mut values = Vec::with_capacity(arguments.len());
    for (name, node) in arguments {
        values.push((name.clone(), node.evaluate(scope, evaluation)?));
    }
    function.call_named(&values, evaluation)
}
