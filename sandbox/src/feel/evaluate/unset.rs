//! Finds out whether a result depends on a variable that is unset or null, which a simulation has to know.
//!
//! The value cannot tell: `approved = true` is plainly false when nothing has set `approved`.

use super::operators::truth;
use crate::feel::syntax::tree::{Comparison, Node, Step};
use crate::feel::{Evaluation, Function, Outcome, Scope, Value};

/// The built-ins whose purpose is to deal with a value that is missing.
const GUARDS: [&str; 2] = ["is defined", "get or else"];

/// The paths without a value on which the evaluation depends so far.
#[derive(Default)]
pub struct Unset {
    pub is_watched: bool,
    pub paths: Vec<String>,
}

impl Unset {
    /// Takes note of what was read by this name, and gives it back.
    pub(super) fn check(&mut self, name: &str, value: Value, scope: &Scope) -> Value {
        if self.is_watched && value.is_null() && !scope.is_local(name) {
            self.paths.push(name.into());
        }
        value
    }
}

/// Gives the value of a chain. What it reads without a value is noted, unless a later step makes that irrelevant.
pub(super) fn chain(first: &Node, steps: &[Step], scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    let before_chain = evaluation.unset.paths.len();
    let mut value = first.evaluate(scope, evaluation)?;
    let mut path = match first {
        Node::Variable(name) if !scope.is_local(name) && !value.is_null() => Some(name.to_string()),
        _ => None,
    };
    for step in steps {
        let before_step = evaluation.unset.paths.len();
        let is_junction = matches!(step, Step::And(_) | Step::Or(_));
        let left_is_open = before_step > before_chain;
        if is_junction && left_is_open {
            value = Value::Null;
        }
        evaluation.pay(1)?;
        let result = step.apply(&value, scope, evaluation)?;
        evaluation.admit(result.size())?;

        let paths = &mut evaluation.unset.paths;
        let right_decides = is_junction && truth(&result).is_some() && paths.len() == before_step;
        if right_decides || is_guard(step, &value, left_is_open) {
            paths.truncate(before_chain);
        } else if matches!(step, Step::Filter(_)) {
            let noted = paths.split_off(before_step);
            paths.extend(noted.into_iter().filter(|name| !may_be_entry(name, value.items())));
        }
        path = match (path, step) {
            (Some(path), Step::Member(name)) => Some(format!("{path}.{name}")),
            _ => None,
        };
        if result.is_null() {
            paths.extend(path.take());
        }
        value = result;
    }
    Ok(value)
}

/// Whether the step asks if a value is missing, to which null is a real answer.
fn is_guard(step: &Step, left: &Value, left_is_open: bool) -> bool {
    match (step, left) {
        (Step::Compare(Comparison::Equal | Comparison::Unequal, right), _) => {
            matches!(right, Node::Literal(Value::Null)) || (left.is_null() && !left_is_open)
        }
        (Step::Call(_) | Step::CallNamed(_), Value::Function(Function::Builtin(builtin))) => {
            GUARDS.contains(&builtin.name)
        }
        _ => false,
    }
}

/// In a filter, a name may be that of an entry which only some of the items have.
fn may_be_entry(name: &str, items: &[Value]) -> bool {
    let has_entry = |item: &Value| matches!(item, Value::Context(entries) if entries.contains_key(name));
    items.is_empty() || items.iter().any(has_entry)
}
