//! The shapes of a result that Camunda 7 has.

use super::thrown;
use crate::dmn::Shape;
use crate::feel::{Context, Outcome, Value};

pub fn shaped(shape: Shape, natural: Value, rows: &[Context]) -> Outcome {
    let whole = |row: &Context| Value::from(row.clone());
    Ok(match shape {
        Shape::Natural => natural,
        Shape::ResultList => Value::list(rows.iter().map(whole)),
        Shape::SingleResult => only_row(rows)?.map(whole).into(),
        Shape::SingleEntry => only_row(rows)?.map(only_entry).transpose()?.flatten().into(),
        Shape::CollectEntries => {
            rows.iter().filter_map(|row| only_entry(row).transpose()).collect::<Outcome<Vec<_>>>()?.into()
        }
    })
}

fn only_row(rows: &[Context]) -> Outcome<Option<&Context>> {
    match rows.len() {
        0 | 1 => Ok(rows.first()),
        count => Err(thrown(format!("the task takes a single result, and {count} rules match")).into()),
    }
}

fn only_entry(row: &Context) -> Outcome<Option<Value>> {
    match row.len() {
        0 | 1 => Ok(row.values().next().cloned()),
        count => Err(thrown(format!("the task takes a single output, and the result has {count}")).into()),
    }
}
