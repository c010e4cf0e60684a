//! A stable merge sort. The standard library's sorts may panic if a user's function is not an order.

use super::Arguments;
use super::arguments::boolean;
use crate::feel::{Builtin, Evaluation, Outcome, Value};
use std::cmp::Ordering;

pub const TABLE: &[Builtin] = &[metered!("sort", ["list", "precedes"] | ["list"], sort)];

fn sort(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let function = arguments.relation(1);
    let Some(items) = arguments
        .list(0)
        .filter(|_| function.is_some() || arguments.any(1).is_null())
    else {
        return Ok(Value::Null);
    };
    let mut precedes = |a: &Value, b: &Value| match function {
        Some(function) => function
            .call(&[a.clone(), b.clone()], evaluation)
            .map(|answer| boolean(&answer)),
        None => evaluation.pay(1).map(|()| a.compare(b).map(Ordering::is_lt)),
    };
    let (mut items, mut run) = (items.to_vec(), 1);
    while run < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (Some(a), Some(b)) = (left.first(), right.first()) {
                let Some(right_first) = precedes(b, a)? else {
                    return Ok(Value::Null);
                };
                merged.extend(
                    if right_first {
                        right.split_off_first()
                    } else {
                        left.split_off_first()
                    }
                    .cloned(),
                );
            }
            merged.extend(left.iter().chain(right).cloned());
        }
        (items, run) = (merged, 2 * run);
    }
    Ok(items.into())
}
