//! Functions that read a list or make a changed copy of it.

use super::arguments::boolean;
use super::{Arguments, variadic};
use crate::feel::{Builtin, Evaluation, Outcome, Value};

pub const TABLE: &[Builtin] = &[
    metered!("count", ["list"], |it, evaluation| Ok(count(it, evaluation)?.into())),
    metered!("is empty", ["list"], |it, evaluation| {
        Ok(count(it, evaluation)?.map(|count| count == 0).into())
    }),
    pure!("list contains", ["list", "element"], |it| Some(
        it.list(0)?.contains(it.any(1))
    )),
    pure!("index of", ["list", "match"], index_of),
    pure!(
        "sublist",
        ["list", "start position"] | ["list", "start position", "length"],
        sublist
    ),
    variadic(pure!("append", ["list", "item"] | ["list", "items"], |it| Some(
        [it.list(0)?, &it.0[1..]].concat()
    ))),
    variadic(pure!("concatenate", ["list"] | ["lists"], Arguments::concatenated)),
    pure!("insert before", ["list", "position", "newItem"], |it| splice(it, 0)),
    pure!("remove", ["list", "position"], |it| splice(it, 1)),
    metered!(
        "list replace",
        ["list", "position", "newItem"] | ["list", "match", "newItem"],
        list_replace
    ),
    pure!("reverse", ["list"], |it| Some(Value::list(
        it.list(0)?.iter().rev().cloned()
    ))),
    pure!("flatten", ["list"], flatten),
    pure!("partition", ["list", "size"], partition),
];

fn count(arguments: Arguments, evaluation: &Evaluation) -> Outcome<Option<usize>> {
    match evaluation.excerpts.find(arguments.any(0)) {
        Some(excerpt) => excerpt.length().map(Some),
        None => Ok(arguments.list(0).map(<[Value]>::len)),
    }
}

fn index_of(arguments: Arguments) -> Option<Value> {
    let found = arguments
        .list(0)?
        .iter()
        .zip(1_usize..)
        .filter(|(item, _)| *item == arguments.any(1));
    Some(Value::list(found.map(|(_, position)| position.into())))
}

fn sublist(arguments: Arguments) -> Option<Value> {
    let items = arguments.list(0)?;
    Some(Value::list(
        items[arguments.position(1, items.len())?..]
            .iter()
            .take(arguments.length(2)?)
            .cloned(),
    ))
}

/// Drops `removed` items at the position, and puts the third argument there if there is one.
fn splice(arguments: Arguments, removed: usize) -> Option<Vec<Value>> {
    let items = arguments.list(0)?;
    let (before, after) = items.split_at(arguments.position(1, items.len())?);
    Some([before, &arguments.0[2..], &after[removed..]].concat())
}

fn list_replace(arguments: Arguments, evaluation: &mut Evaluation) -> Outcome {
    let (Some(items), Some(test)) = (arguments.list(0), arguments.relation(1)) else {
        return Ok(splice(arguments, 1).into());
    };
    let (new, mut items) = (arguments.any(2), items.to_vec());
    for item in &mut items {
        match boolean(&test.call(&[item.clone(), new.clone()], evaluation)?) {
            Some(true) => *item = new.clone(),
            Some(false) => {}
            None => return Ok(Value::Null),
        }
    }
    Ok(items.into())
}

fn flatten(arguments: Arguments) -> Option<Vec<Value>> {
    let (mut flat, mut open) = (Vec::new(), vec![arguments.list(0)?.iter()]);
    while let Some(items) = open.last_mut() {
        match items.next() {
            Some(Value::List(inner)) => open.push(inner.iter()),
            Some(item) => flat.push(item.clone()),
            None => _ = open.pop(),
        }
    }
    Some(flat)
}

fn partition(arguments: Arguments) -> Option<Value> {
    let size = arguments.number(1).and(arguments.length(1)).filter(|size| *size > 0)?;
    Some(Value::list(
        arguments.list(0)?.chunks(size).map(|part| part.to_vec().into()),
    ))
}
