//! The values of FEEL. All are immutable and cheap to clone.

use super::temporal::{Date, DateTime, Time};
use super::{Context, Function, List, Number};
use chrono::TimeDelta;
use std::rc::Rc;

/// The name of a variable, a parameter or an entry.
pub type Name = Rc<str>;

/// `==` is FEEL's `=` with null taken for false. `Display` is FEEL's `string()`.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(Number),
    String(Rc<str>),
    List(List),
    Context(Context),
    Range(Rc<Range>),
    Date(Date),
    Time(Time),
    DateTime(DateTime),
    /// A days and time duration.
    DaysTime(TimeDelta),
    /// A years and months duration, in months.
    YearsMonths(i64),
    Function(Function),
}

/// An interval. An end that is `None` is unbounded, as the start of `< 5` is.
#[derive(Clone)]
pub struct Range {
    pub start: Option<Value>,
    pub end: Option<Value>,
    pub start_included: bool,
    pub end_included: bool,
    pub form: RangeForm,
}

/// `= 5` and `!= 5` have the ends of `[5..5]`, but test equality and so apply to values that have no order too.
#[derive(Clone, Copy, PartialEq)]
pub enum RangeForm {
    Interval,
    Equal,
    Unequal,
}

/// What it costs to walk a value. Shared parts count each time, so a value cannot hide its size by sharing.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// One for each value within, and more for long strings.
    pub weight: u32,
    pub depth: u32,
}

impl Size {
    /// The size of a container after `item` is put in it.
    pub fn holding(self, item: &Value) -> Self {
        let item = item.size();
        let weight = self.weight.saturating_add(item.weight).saturating_add(1);
        Self {
            weight,
            depth: self.depth.max(item.depth.saturating_add(1)),
        }
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Boolean(true))
    }

    /// The only item of a list of one, or else the value itself.
    pub fn single(&self) -> &Self {
        match self {
            Self::List(items) if items.len() == 1 => &items[0],
            _ => self,
        }
    }

    /// The items of a list; any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Takes constant time.
    pub fn size(&self) -> Size {
        match self {
            Self::String(text) => Size {
                weight: u32::try_from(text.len() / 16).unwrap_or(u32::MAX),
                depth: 0,
            },
            Self::List(list) => list.size(),
            Self::Context(context) => context.size(),
            Self::Range(range) => range
                .start
                .iter()
                .chain(&range.end)
                .fold(Size::default(), Size::holding),
            Self::Function(function) => Size {
                weight: 0,
                depth: function.depth(),
            },
            _ => Size::default(),
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident),* $(,)?) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Boolean, Number => Number, i64 => Number, usize => Number, &str => String, String => String,
    Rc<str> => String, Vec<Value> => List, Context => Context, Range => Range, Function => Function,
    Date => Date, Time => Time, DateTime => DateTime,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
