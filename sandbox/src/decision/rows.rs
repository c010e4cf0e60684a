//! The shapes of a result that Camunda 7 has.

use super::thrown;
use crate::dmn::Shape;
use crate::feel::{Context, Outcome, Value};
use std::collections::BTreeSet;

pub fn shaped(shape: Shape, natural: Value, rows: &[Context]) -> Outcome {
    let whole = |row: &Context| Value::from(row.clone());
    Ok(match shape {
        Shape::Natural => natural,
        Shape::ResultList => Value::list(rows.iter().map(whole)),
        Shape::SingleResult => only_row(rows)?.map(whole).into(),
        Shape::SingleEntry => only_output(only_row(rows)?.map_or(&[], std::slice::from_ref))?
            .pop()
            .into(),
        Shape::CollectEntries => only_output(rows)?.into(),
    })
}

fn only_row(rows: &[Context]) -> Outcome<Option<&Context>> {
    match rows.len() {
        0 | 1 => Ok(rows.first()),
        count => Err(thrown(format!("the task takes a single result, and {count} rules match")).into()),
    }
}

fn only_output(rows: &[Context]) -> Outcome<Vec<Value>> {
    match BTreeSet::from_iter(rows.iter().flat_map(|row| row.keys())).len() {
        0 | 1 => Ok(rows.iter().flat_map(|row| row.values()).cloned().collect()),
        count => Err(thrown(format!("the task takes a single output, and the result has {count}")).into()),
    }
}
