//! How points and ranges lie to one another. A point is taken for a range that holds only itself.

use super::Arguments;
use crate::feel::{Builtin, RangeForm, Value};
use std::cmp::Ordering;

pub const TABLE: &[Builtin] = &[
    pure!(
        "before",
        ["point1", "point2"] | ["point", "range"] | ["range1", "range2"],
        |it| before(pair(it)?)
    ),
    pure!(
        "after",
        ["point1", "point2"] | ["point", "range"] | ["range1", "range2"],
        |it| before(converse(it)?)
    ),
    pure!("meets", ["range1", "range2"], |it| meets(pair(it)?)),
    pure!("met by", ["range1", "range2"], |it| meets(converse(it)?)),
    pure!("overlaps", ["range1", "range2"], |it| overlaps(pair(it)?)),
    pure!("overlaps before", ["range1", "range2"], |it| overlaps_before(pair(it)?)),
    pure!("overlaps after", ["range1", "range2"], |it| overlaps_before(converse(
        it
    )?)),
    pure!("finishes", ["point", "range"] | ["range1", "range2"], |it| finishes(
        pair(it)?
    )),
    pure!("finished by", ["range", "point"] | ["range1", "range2"], |it| finishes(
        converse(it)?
    )),
    pure!("during", ["point", "range"] | ["range1", "range2"], |it| during(pair(
        it
    )?)),
    pure!("includes", ["range", "point"] | ["range1", "range2"], |it| during(
        converse(it)?
    )),
    pure!("starts", ["point", "range"] | ["range1", "range2"], |it| starts(pair(
        it
    )?)),
    pure!("started by", ["range", "point"] | ["range1", "range2"], |it| starts(
        converse(it)?
    )),
    pure!(
        "coincides",
        ["point1", "point2"] | ["range1", "range2"],
        |it| coincides(pair(it)?)
    ),
];

/// Where a range starts or ends.
#[derive(Clone, Copy)]
struct Edge<'a> {
    /// `None` if the range is unbounded on this side.
    value: Option<&'a Value>,
    /// 1 for just above the value or above all, -1 for just below it or below all, and 0 for at it.
    nudge: i8,
}

struct Span<'a> {
    start: Edge<'a>,
    end: Edge<'a>,
    is_range: bool,
}

type Pair<'a> = (Span<'a>, Span<'a>);

impl Edge<'_> {
    fn to(self, other: Self) -> Option<Ordering> {
        Some(match (self.value, other.value) {
            (Some(a), Some(b)) => a.compare(b)?.then(self.nudge.cmp(&other.nudge)),
            (None, None) => self.nudge.cmp(&other.nudge),
            (None, _) => self.nudge.cmp(&0),
            (_, None) => 0.cmp(&other.nudge),
        })
    }
}

fn span(value: &Value) -> Option<Span<'_>> {
    let Value::Range(range) = value else {
        let edge = Edge {
            value: Some(value),
            nudge: 0,
        };
        return (!value.is_null()).then_some(Span {
            start: edge,
            end: edge,
            is_range: false,
        });
    };
    let edge = |value, included: bool, inward: i8| match value {
        Some(_) => Edge {
            value,
            nudge: if included { 0 } else { inward },
        },
        None => Edge { value, nudge: -inward },
    };
    let start = edge(range.start.as_ref(), range.start_included, 1);
    let end = edge(range.end.as_ref(), range.end_included, -1);
    (range.form != RangeForm::Unequal).then_some(Span {
        start,
        end,
        is_range: true,
    })
}

fn pair(arguments: Arguments<'_>) -> Option<Pair<'_>> {
    span(arguments.single(0)).zip(span(arguments.single(1)))
}

fn converse(arguments: Arguments<'_>) -> Option<Pair<'_>> {
    pair(arguments).map(|(a, b)| (b, a))
}

fn before((a, b): Pair) -> Option<bool> {
    Some(a.end.to(b.start)?.is_lt())
}

fn meets((a, b): Pair) -> Option<bool> {
    (a.is_range && b.is_range).then_some(a.end.to(b.start)?.is_eq())
}

fn overlaps((a, b): Pair) -> Option<bool> {
    (a.is_range && b.is_range).then_some(a.end.to(b.start)?.is_ge() && a.start.to(b.end)?.is_le())
}

fn overlaps_before((a, b): Pair) -> Option<bool> {
    let holds = a.start.to(b.start)?.is_lt() && a.end.to(b.start)?.is_ge() && a.end.to(b.end)?.is_le();
    (a.is_range && b.is_range).then_some(holds)
}

fn finishes((a, b): Pair) -> Option<bool> {
    b.is_range
        .then_some(a.end.to(b.end)?.is_eq() && a.start.to(b.start)?.is_ge())
}

fn during((a, b): Pair) -> Option<bool> {
    b.is_range
        .then_some(a.start.to(b.start)?.is_ge() && a.end.to(b.end)?.is_le())
}

fn starts((a, b): Pair) -> Option<bool> {
    b.is_range
        .then_some(a.start.to(b.start)?.is_eq() && a.end.to(b.end)?.is_le())
}

fn coincides((a, b): Pair) -> Option<bool> {
    (a.is_range == b.is_range).then_some(a.start.to(b.start)?.is_eq() && a.end.to(b.end)?.is_eq())
}
