//! Equality and order, in three-valued logic: `None` is null.

use super::{Range, RangeForm, Value, temporal};
use std::cmp::Ordering;
use std::mem::discriminant;

impl Value {
    /// FEEL's `=`. Values of different types give `None`, except that anything can be compared with null.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Null, _) | (_, Self::Null) => Some(self.is_null() && other.is_null()),
            (Self::Boolean(a), Self::Boolean(b)) => Some(a == b),
            (Self::Number(a), Self::Number(b)) => Some(a == b),
            (Self::String(a), Self::String(b)) => Some(a == b),
            (Self::List(a), Self::List(b)) => Some(**a == **b),
            (Self::Context(a), Self::Context(b)) => Some(**a == **b),
            (Self::Range(a), Self::Range(b)) => Some(a.shape() == b.shape() && a.start == b.start && a.end == b.end),
            (Self::Function(a), Self::Function(b)) => Some(a.is(b)),
            _ if discriminant(self) == discriminant(other) => temporal::equals(self, other),
            _ => None,
        }
    }

    /// The order behind `<`: among numbers, strings, or temporal values of one type.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            _ => temporal::compare(self, other),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other) == Some(true)
    }
}

impl Range {
    /// A range with both ends.
    pub fn new(start_included: bool, start: Value, end: Value, end_included: bool) -> Self {
        Self {
            start: Some(start),
            end: Some(end),
            start_included,
            end_included,
            form: RangeForm::Interval,
        }
    }

    pub fn contains(&self, value: &Value) -> Option<bool> {
        if self.form != RangeForm::Interval {
            return Some(value.equals(self.start.as_ref()?)? == (self.form == RangeForm::Equal));
        }
        let before = |a: &Value, b: &Value, or_at: bool| a.compare(b).map(|it| it.is_lt() || or_at && it.is_eq());
        let after_start = self
            .start
            .as_ref()
            .map_or(Some(true), |start| before(start, value, self.start_included));
        let before_end = self
            .end
            .as_ref()
            .map_or(Some(true), |end| before(value, end, self.end_included));
        Some(after_start? & before_end?)
    }

    fn shape(&self) -> (bool, bool, RangeForm) {
        (self.start_included, self.end_included, self.form)
    }
}
