//! Types, for `instance of` and for the conversions at parameters and results.

use super::temporal::DateTime;
use super::{Evaluation, Name, Outcome, Scope, UnaryTests, Value};
use std::rc::Rc;

#[derive(Clone, Default)]
pub enum Type {
    #[default]
    Any,
    Null,
    Boolean,
    Number,
    String,
    Date,
    Time,
    DateTime,
    DaysTime,
    YearsMonths,
    List(Rc<Type>),
    Range(Rc<Type>),
    /// A context with at least these entries.
    Context(Rc<[(Name, Type)]>),
    /// A function, with this many parameters if that is given.
    Function(Option<usize>),
    /// The values of a type that pass the tests.
    Constrained(Rc<Type>, UnaryTests),
}

impl Type {
    /// The built-in type of this name, in FEEL's spelling or that of older DMN files.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Any" => Self::Any,
            "Null" => Self::Null,
            "boolean" => Self::Boolean,
            "number" => Self::Number,
            "string" => Self::String,
            "date" => Self::Date,
            "time" => Self::Time,
            "date and time" | "dateTime" => Self::DateTime,
            "days and time duration" | "dayTimeDuration" => Self::DaysTime,
            "years and months duration" | "yearMonthDuration" => Self::YearsMonths,
            "list" => Self::List(Rc::default()),
            "range" => Self::Range(Rc::default()),
            "context" => Self::Context(Rc::default()),
            "function" => Self::Function(None),
            _ => return None,
        })
    }

    /// Whether the value conforms to this type. Null conforms to all.
    pub fn admits(&self, value: &Value, evaluation: &mut Evaluation) -> Outcome<bool> {
        self.fits(value, true, evaluation)
    }

    /// FEEL's `instance of`, which ignores constraints.
    pub(super) fn has_instance(&self, value: &Value, evaluation: &mut Evaluation) -> Outcome<bool> {
        if value.is_null() {
            Ok(matches!(self, Self::Null))
        } else {
            self.fits(value, false, evaluation)
        }
    }

    fn fits(&self, value: &Value, constrained: bool, evaluation: &mut Evaluation) -> Outcome<bool> {
        evaluation.pay(1)?;
        Ok(match (self, value) {
            (Self::Any, _)
            | (_, Value::Null)
            | (Self::Boolean, Value::Boolean(_))
            | (Self::Number, Value::Number(_))
            | (Self::String, Value::String(_))
            | (Self::Date, Value::Date(_))
            | (Self::Time, Value::Time(_))
            | (Self::DateTime, Value::DateTime(_))
            | (Self::DaysTime, Value::DaysTime(_))
            | (Self::YearsMonths, Value::YearsMonths(_)) => true,
            (Self::List(item), Value::List(items)) => item.fits_all(items.iter(), constrained, evaluation)?,
            (Self::Range(end), Value::Range(range)) => {
                end.fits_all(range.start.iter().chain(&range.end), constrained, evaluation)?
            }
            (Self::Context(fields), Value::Context(entries)) => {
                for (name, kind) in fields.iter() {
                    if !entries
                        .get(name)
                        .map_or(Ok(false), |entry| kind.fits(entry, constrained, evaluation))?
                    {
                        return Ok(false);
                    }
                }
                true
            }
            (Self::Function(count), Value::Function(function)) => count.is_none_or(|count| function.accepts(count)),
            (Self::Constrained(base, tests), _) => {
                base.fits(value, constrained, evaluation)?
                    && (!constrained || tests.test(value, &Scope::default(), evaluation)? == Some(true))
            }
            _ => false,
        })
    }

    /// The value as this type, by DMN's implicit conversions: to and from a list of one, and from a date to its
    /// midnight in UTC. `None` if it does not conform.
    pub fn coerce(&self, value: &Value, evaluation: &mut Evaluation) -> Outcome<Option<Value>> {
        if self.admits(value, evaluation)? {
            return Ok(Some(value.clone()));
        }
        let midnight = if let Value::Date(date) = value {
            Some(Value::DateTime(DateTime::midnight(*date)))
        } else {
            None
        };
        for converted in [value.single().clone(), Value::list([value.clone()])]
            .into_iter()
            .chain(midnight)
        {
            if self.admits(&converted, evaluation)? {
                return Ok(Some(converted));
            }
        }
        Ok(None)
    }

    fn fits_all<'a>(
        &self,
        values: impl Iterator<Item = &'a Value>,
        constrained: bool,
        evaluation: &mut Evaluation,
    ) -> Outcome<bool> {
        for value in values {
            if !self.fits(value, constrained, evaluation)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
