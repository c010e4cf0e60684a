//! Paths and filters.

use crate::feel::syntax::tree::Node;
use crate::feel::{Evaluation, Name, Number, Outcome, Range, Scope, Value, temporal};

/// `value.name`. On a list it gives that member of each item.
pub fn member(value: &Value, name: &str, evaluation: &mut Evaluation) -> Outcome {
    Ok(match value {
        Value::Context(entries) => entries.get(name).cloned().into(),
        Value::List(items) => {
            evaluation.pay(items.len())?;
            Value::List(
                items
                    .iter()
                    .map(|item| member(item, name, evaluation))
                    .collect::<Outcome<_>>()?,
            )
        }
        Value::Range(range) => range_property(range, name),
        _ => temporal::property(value, name).into(),
    })
}

fn range_property(range: &Range, name: &str) -> Value {
    match name {
        "start" => range.start.clone().into(),
        "end" => range.end.clone().into(),
        "start included" => range.start_included.into(),
        "end included" => range.end_included.into(),
        _ => Value::Null,
    }
}

/// `value[selector]`. The selector is an index if it gives a number for the first item, and otherwise a condition.
pub fn filter(value: &Value, selector: &Node, scope: &Scope, evaluation: &mut Evaluation) -> Outcome {
    if value.is_null() {
        return Ok(Value::Null);
    }
    let (items, name) = (value.items(), Name::from("item"));
    let mut select = |item: &Value| {
        let scope = scope.with(name.clone(), item.clone());
        let scope = if let Value::Context(entries) = item {
            scope.with_entries(entries.clone())
        } else {
            scope
        };
        selector.evaluate(&scope, evaluation)
    };
    let first = select(items.first().unwrap_or(&Value::Null))?;
    if let Value::Number(index) = first {
        return Ok(item_at(items, index).cloned().into());
    }
    let mut kept = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if if index == 0 {
            first.is_true()
        } else {
            select(item)?.is_true()
        } {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

/// Counts from 1, or from -1 at the end.
fn item_at(items: &[Value], index: Number) -> Option<&Value> {
    let distance = usize::try_from(index.abs().to_i64()?).ok()?;
    items.get(if index.is_negative() {
        items.len().checked_sub(distance)?
    } else {
        distance.checked_sub(1)?
    })
}
