//! Functions on contexts.

use super::arguments::{context, text};
use super::{Arguments, variadic};
use crate::feel::{Builtin, Context, Evaluation, Outcome, Value};

/// Each key nests the result once more, and a value is dropped by recursion.
const MAX_PATH: usize = 256;

pub const TABLE: &[Builtin] = &[
    metered!(
        "get value",
        ["m", "key"] | ["context", "key"] | ["context", "keys"],
        get_value
    ),
    pure!("get entries", ["m"] | ["context"], get_entries),
    metered!("context", ["entries"], |it, evaluation| Ok(from_entries(
        it,
        evaluation.is_camunda
    )
    .into())),
    metered!(
        "context put",
        ["context", "key", "value"] | ["context", "keys", "value"],
        |it, evaluation| Ok(put(it, evaluation.is_camunda).into())
    ),
    pure!("put", ["context", "key", "value"], |it| put(it, true)),
    variadic(pure!("context merge", ["contexts"], merge)),
    variadic(pure!("put all", ["contexts"], merge)),
];

fn get_value(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let Some(keys @ [first, rest @ ..]) = arguments.list(1) else {
        return Ok(Value::Null);
    };
    Ok(match (evaluation.excerpts.find(arguments.any(0)), text(first)) {
        (Some(excerpt), Some(key)) => follow(&excerpt.entry(key)?, rest).into(),
        (Some(_), None) => Value::Null,
        (None, _) => follow(arguments.single(0), keys).into(),
    })
}

fn follow(mut value: &Value, keys: &[Value]) -> Option<Value> {
    for key in keys {
        value = context(value)?.get(text(key)?)?;
    }
    Some(value.clone())
}

fn get_entries(arguments: Arguments) -> Option<Value> {
    Some(Value::list(arguments.context(0)?.iter().map(|(key, value)| {
        Context::from_iter([("key".into(), key.clone().into()), ("value".into(), value.clone())]).into()
    })))
}

/// A key that comes twice is an error by the standard. In Camunda, its last value holds.
fn from_entries(arguments: Arguments, is_camunda: bool) -> Option<Context> {
    let entries = arguments.list(0)?;
    let pair = |entry| {
        Some((
            text(context(entry)?.get("key")?)?.into(),
            context(entry)?.get("value")?.clone(),
        ))
    };
    entries
        .iter()
        .map(pair)
        .collect::<Option<Context>>()
        .filter(|made| is_camunda || made.len() == entries.len())
}

/// Contexts that are missing along the path are made. Camunda also makes one in the place of any other value.
fn put(arguments: Arguments, is_camunda: bool) -> Option<Value> {
    let keys = arguments.list(1).filter(|keys| (1..=MAX_PATH).contains(&keys.len()))?;
    let mut parent = Some(arguments.context(0)?);
    let mut is_blocked = false;
    let mut path = Vec::new();
    for key in keys {
        if is_blocked && !is_camunda {
            return None;
        }
        let key = text(key)?;
        path.push((key, parent.cloned().unwrap_or_default()));
        let entry = parent.and_then(|parent| parent.get(key));
        parent = entry.and_then(context);
        is_blocked = entry.is_some() && parent.is_none();
    }
    Some(
        path.into_iter()
            .rfold(arguments.any(2).clone(), |value, (key, mut parent)| {
                parent.insert(key.into(), value);
                parent.into()
            }),
    )
}

fn merge(arguments: Arguments) -> Option<Context> {
    let contexts = arguments.spread()?.iter().map(context).collect::<Option<Vec<_>>>()?;
    Some(
        contexts
            .iter()
            .flat_map(|it| it.iter())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}
