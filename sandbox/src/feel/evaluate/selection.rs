//! Paths and filters.

use crate::feel::excerpts::lack;
use crate::feel::syntax::tree::Node;
use crate::feel::{Evaluation, Name, Number, Outcome, Range, Scope, Value, temporal};
use crate::wire::Need;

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
    let name = Name::from("item");
    let excerpt = evaluation.excerpts.find(value);
    let mut select = |item: &Value| {
        let scope = scope.with(name.clone(), item.clone());
        let scope = if let Value::Context(entries) = item {
            scope.with_entries(entries.clone())
        } else {
            scope
        };
        selector.evaluate(&scope, evaluation)
    };
    if let Some(excerpt) = excerpt {
        let length = excerpt.length()?;
        let Value::Number(position) = select(&excerpt.item(0)?)? else {
            return lack(Need::Whole);
        };
        return index_of(position, length).map_or(Ok(Value::Null), |index| excerpt.item(index));
    }
    let items = value.items();
    let first = select(items.first().unwrap_or(&Value::Null))?;
    if let Value::Number(position) = first {
        return Ok(index_of(position, items.len()).map(|index| items[index].clone()).into());
    }
    let mut kept = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let answer = if index == 0 { first.clone() } else { select(item)? };
        if answer.is_true() {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

/// A position counts from 1, or from -1 at the end.
fn index_of(position: Number, length: usize) -> Option<usize> {
    let distance = usize::try_from(position.abs().to_i64()?).ok()?;
    if !(1..=length).contains(&distance) {
        return None;
    }
    Some(if position.is_negative() {
        length - distance
    } else {
        distance - 1
    })
}
