//! Functions that sum up a list, given as one or as its items.

use super::arguments::{boolean, number};
use super::{Arguments, variadic};
use crate::feel::{Builtin, Number, Value};
use std::cmp::Ordering;

pub const TABLE: &[Builtin] = &[
    variadic(pure!("min", ["list"], |it| extreme(it, Ordering::Less))),
    variadic(pure!("max", ["list"], |it| extreme(it, Ordering::Greater))),
    variadic(pure!("sum", ["list"], |it| fold(&numbers(it)?, Number::checked_add))),
    variadic(pure!("product", ["list"], |it| fold(
        &numbers(it)?,
        Number::checked_mul
    ))),
    variadic(pure!("mean", ["list"], |it| mean(&numbers(it)?))),
    variadic(pure!("median", ["list"], median)),
    variadic(pure!("stddev", ["list"], stddev)),
    variadic(pure!("mode", ["list"], mode)),
    variadic(pure!("all", ["list"], |it| decided_by(it, false))),
    variadic(pure!("any", ["list"], |it| decided_by(it, true))),
    variadic(pure!("and", ["list"], |it| decided_by(it, false))),
    variadic(pure!("or", ["list"], |it| decided_by(it, true))),
];

fn numbers(arguments: Arguments) -> Option<Vec<Number>> {
    arguments.spread()?.iter().map(number).collect()
}

fn sorted(arguments: Arguments) -> Option<Vec<Number>> {
    let mut numbers = numbers(arguments)?;
    numbers.sort_unstable();
    Some(numbers)
}

fn fold(numbers: &[Number], step: fn(Number, Number) -> Option<Number>) -> Option<Number> {
    let (first, rest) = numbers.split_first()?;
    rest.iter().copied().try_fold(*first, step)
}

fn extreme(arguments: Arguments, wanted: Ordering) -> Option<Value> {
    let items = arguments.spread()?;
    let best = items.iter().try_fold(items.first()?, |best, item| {
        item.compare(best)
            .map(|order| if order == wanted { item } else { best })
    });
    best.cloned()
}

fn mean(numbers: &[Number]) -> Option<Number> {
    fold(numbers, Number::checked_add)?.checked_div(numbers.len().into())
}

fn median(arguments: Arguments) -> Option<Number> {
    let numbers = sorted(arguments)?;
    mean(&numbers[numbers.len().checked_sub(1)? / 2..=numbers.len() / 2])
}

/// That of a sample, so it needs two numbers.
fn stddev(arguments: Arguments) -> Option<Number> {
    let numbers = numbers(arguments)?;
    let mean = mean(&numbers)?;
    let squares = numbers.iter().try_fold(Number::ZERO, |sum, number| {
        let deviation = number.checked_sub(mean)?;
        sum.checked_add(deviation.checked_mul(deviation)?)
    });
    squares?.checked_div((numbers.len() - 1).into())?.sqrt()
}

fn mode(arguments: Arguments) -> Option<Value> {
    let numbers = sorted(arguments)?;
    let runs = || numbers.chunk_by(Number::eq);
    let longest = runs().map(<[Number]>::len).max();
    Some(Value::list(
        runs().filter(|run| Some(run.len()) == longest).map(|run| run[0].into()),
    ))
}

/// One item that is `decisive` settles the result, whatever the others are.
fn decided_by(arguments: Arguments, decisive: bool) -> Option<bool> {
    let items = arguments.spread()?;
    if items.iter().any(|item| boolean(item) == Some(decisive)) {
        return Some(decisive);
    }
    items.iter().all(|item| boolean(item).is_some()).then_some(!decisive)
}
