//! Functions that find the equal items of a list.

use super::{Arguments, variadic};
use crate::feel::{Builtin, Evaluation, Outcome, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub const TABLE: &[Builtin] = &[
    metered!("distinct values", ["list"], |it, evaluation| occurring(
        it, 1, evaluation
    )),
    metered!("duplicate values", ["list"], |it, evaluation| occurring(
        it, 2, evaluation
    )),
    variadic(metered!("union", ["list"] | ["lists"], |it, evaluation| occurring(
        it, 1, evaluation
    ))),
];

/// Each item that occurs at least `times`, in the order of first occurrence.
fn occurring(arguments: Arguments, times: usize, evaluation: &mut Evaluation) -> Outcome {
    let Some(items) = arguments.concatenated() else {
        return Ok(Value::Null);
    };
    let mut counts = vec![0; items.len()];
    let mut firsts = FxHashMap::<u64, Vec<usize>>::default();
    for (index, item) in items.iter().enumerate() {
        let alike = firsts.entry(fingerprint(item)).or_default();
        evaluation.pay(alike.len().saturating_mul(item.size().weight as usize + 1))?;
        let first = alike
            .iter()
            .copied()
            .find(|first| items[*first] == *item)
            .unwrap_or(index);
        if first == index {
            alike.push(index);
        }
        counts[first] += 1;
    }
    Ok(Value::list(
        items
            .into_iter()
            .zip(counts)
            .filter(|(_, count)| *count >= times)
            .map(|(item, _)| item),
    ))
}

/// The same for equal values, so that only few pairs need comparing.
fn fingerprint(value: &Value) -> u64 {
    let hasher = FxBuildHasher;
    match value {
        Value::Number(number) => hasher.hash_one(number),
        Value::String(text) => hasher.hash_one(text),
        Value::Date(date) => hasher.hash_one(date.days()),
        Value::Time(time) => hasher.hash_one(time.utc_millis()),
        Value::DateTime(moment) => hasher.hash_one(moment.utc_millis()),
        Value::DaysTime(span) => hasher.hash_one(span),
        Value::YearsMonths(months) => hasher.hash_one(months),
        Value::List(items) => items
            .iter()
            .fold(0, |hash, item| hasher.hash_one((hash, fingerprint(item)))),
        Value::Context(entries) => entries.iter().fold(0, |hash, (key, entry)| {
            hash ^ hasher.hash_one((key, fingerprint(entry)))
        }),
        _ => 0,
    }
}
