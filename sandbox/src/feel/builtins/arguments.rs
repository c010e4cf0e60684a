//! Arguments by type, with FEEL's implicit conversions to and from a list of one.

use crate::feel::temporal::Date;
use crate::feel::{Context, Function, Number, Rounding, Value};

/// Each accessor gives `None` for an argument of another type, and for one that is missing.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Value]);

impl<'a> Arguments<'a> {
    pub fn apply<T: Into<Value>>(self, body: impl FnOnce(Self) -> Option<T>) -> Value {
        body(self).into()
    }

    pub fn count(self) -> usize {
        self.0.len()
    }

    /// As it was given, or null.
    pub fn any(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    pub fn single(self, index: usize) -> &'a Value {
        self.any(index).single()
    }

    pub fn text(self, index: usize) -> Option<&'a str> {
        text(self.single(index))
    }

    /// For a parameter that may be null or left out.
    pub fn text_or(self, index: usize, default: &'a str) -> Option<&'a str> {
        if self.any(index).is_null() {
            Some(default)
        } else {
            self.text(index)
        }
    }

    pub fn number(self, index: usize) -> Option<Number> {
        number(self.single(index))
    }

    /// Drops a fraction, as positions, lengths and scales do.
    pub fn truncated(self, index: usize) -> Option<i64> {
        self.number(index)?.round(0, Rounding::Down)?.to_i64()
    }

    /// The index that a position names among `length` items. The first is 1 and the last is -1.
    pub fn position(self, index: usize, length: usize) -> Option<usize> {
        let position = self.truncated(index)?;
        let distance = usize::try_from(position.unsigned_abs())
            .ok()
            .filter(|it| (1..=length).contains(it))?;
        Some(if position > 0 { distance - 1 } else { length - distance })
    }

    /// How many items to take, which is all if the argument is null or left out.
    pub fn length(self, index: usize) -> Option<usize> {
        if self.any(index).is_null() {
            return Some(usize::MAX);
        }
        Some(
            u64::try_from(self.truncated(index)?)
                .ok()?
                .try_into()
                .unwrap_or(usize::MAX),
        )
    }

    pub fn list(self, index: usize) -> Option<&'a [Value]> {
        Some(self.any(index)).filter(|value| !value.is_null()).map(Value::items)
    }

    /// The items for a function that takes either one list or the items themselves.
    pub fn spread(self) -> Option<&'a [Value]> {
        if self.count() == 1 { self.list(0) } else { Some(self.0) }
    }

    /// The items of all arguments, in order.
    pub fn concatenated(self) -> Option<Vec<Value>> {
        Some(
            (0..self.count())
                .map(|index| self.list(index))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    }

    pub fn context(self, index: usize) -> Option<&'a Context> {
        context(self.single(index))
    }

    /// A date, or that of a date and time.
    pub fn date(self, index: usize) -> Option<Date> {
        match self.single(index) {
            Value::Date(date) => Some(*date),
            Value::DateTime(moment) => Some(moment.date),
            _ => None,
        }
    }

    /// A function that can compare two items.
    pub fn relation(self, index: usize) -> Option<&'a Function> {
        if let Value::Function(function) = self.single(index) {
            function.accepts(2).then_some(function)
        } else {
            None
        }
    }
}

pub fn text(value: &Value) -> Option<&str> {
    if let Value::String(text) = value {
        Some(text)
    } else {
        None
    }
}

pub fn number(value: &Value) -> Option<Number> {
    if let Value::Number(number) = value {
        Some(*number)
    } else {
        None
    }
}

pub fn boolean(value: &Value) -> Option<bool> {
    if let Value::Boolean(truth) = value {
        Some(*truth)
    } else {
        None
    }
}

pub fn context(value: &Value) -> Option<&Context> {
    if let Value::Context(entries) = value {
        Some(entries)
    } else {
        None
    }
}
