//! `for`, `some` and `every`.

use super::operators::{join, truth};
use crate::feel::syntax::tree::{Iteration, Node};
use crate::feel::temporal::Date;
use crate::feel::value::Size;
use crate::feel::{Evaluation, Number, Outcome, Range, RangeForm, Scope, Value};
use std::cmp::Ordering;

/// How a walk over the iterations goes on.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Continue,
    Decided,
    /// A domain cannot be iterated, which makes the whole null.
    Invalid,
}

type Visit<'a> = dyn FnMut(&Scope, &mut Evaluation) -> Outcome<Flow> + 'a;
type Domain<'a> = Box<dyn Iterator<Item = Value> + 'a>;

pub fn collect(
    iterations: &[Iteration],
    body: &Node,
    uses_partial: bool,
    scope: &Scope,
    evaluation: &mut Evaluation,
) -> Outcome {
    let (mut results, mut size) = (Vec::new(), Size::default());
    let flow = walk(iterations, scope, evaluation, &mut |scope, evaluation| {
        let result = if uses_partial {
            evaluation.pay(results.len())?;
            body.evaluate(&scope.with("partial".into(), results.clone().into()), evaluation)
        } else {
            body.evaluate(scope, evaluation)
        }?;
        size = size.holding(&result);
        results.push(result);
        evaluation.admit(size).map(|()| Flow::Continue)
    })?;
    Ok((flow != Flow::Invalid).then_some(results).into())
}

pub fn quantify(
    every: bool,
    iterations: &[Iteration],
    condition: &Node,
    scope: &Scope,
    evaluation: &mut Evaluation,
) -> Outcome {
    let mut answer = Some(every);
    let flow = walk(iterations, scope, evaluation, &mut |scope, evaluation| {
        answer = join(!every, answer, truth(&condition.evaluate(scope, evaluation)?));
        Ok(if answer == Some(!every) {
            Flow::Decided
        } else {
            Flow::Continue
        })
    })?;
    Ok(answer.filter(|_| flow != Flow::Invalid).into())
}

/// Visits each combination of the iterations' values. A later domain sees the earlier variables.
fn walk(iterations: &[Iteration], scope: &Scope, evaluation: &mut Evaluation, visit: &mut Visit) -> Outcome<Flow> {
    let Some((iteration, inner)) = iterations.split_first() else {
        return visit(scope, evaluation);
    };
    let start = iteration.domain.evaluate(scope, evaluation)?;
    let domain = match &iteration.end {
        Some(end) => steps(&start, &end.evaluate(scope, evaluation)?, [true; 2]),
        None => members(&start),
    };
    let Some(domain) = domain else { return Ok(Flow::Invalid) };
    let mut flow = Flow::Continue;
    for value in domain {
        evaluation.nested(|evaluation| {
            flow = walk(inner, &scope.with(iteration.name.clone(), value), evaluation, visit)?;
            Ok(Value::Null)
        })?;
        if flow != Flow::Continue {
            break;
        }
    }
    Ok(flow)
}

fn members(value: &Value) -> Option<Domain<'_>> {
    match value {
        Value::Null => None,
        Value::Range(range) => {
            let Range {
                start: Some(start),
                end: Some(end),
                form: RangeForm::Interval,
                ..
            } = &**range
            else {
                return None;
            };
            start.compare(end).filter(|order| *order != Ordering::Greater)?;
            steps(start, end, [range.start_included, range.end_included])
        }
        _ => Some(Box::new(value.items().iter().cloned())),
    }
}

/// The whole numbers or the days from `start` to `end`, upward or downward.
fn steps(start: &Value, end: &Value, included: [bool; 2]) -> Option<Domain<'static>> {
    let (from, to, value): (_, _, fn(i64) -> Value) = match (start, end) {
        (Value::Number(from), Value::Number(to)) => (from.to_i64()?, to.to_i64()?, |it| Number::from(it).into()),
        (Value::Date(from), Value::Date(to)) => (from.days(), to.days(), |it| Date::from_days(it).into()),
        _ => return None,
    };
    let all = std::iter::successors(Some(from), move |&at| {
        (at != to).then(|| if at < to { at + 1 } else { at - 1 })
    });
    Some(Box::new(
        all.filter(move |&at| (included[0] || at != from) && (included[1] || at != to))
            .map(value),
    ))
}
