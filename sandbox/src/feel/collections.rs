//! Lists and contexts, which know their [`Size`].

use super::value::{Name, Size, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::ops::Deref;
use std::rc::Rc;

type Entries = IndexMap<Name, Value, FxBuildHasher>;

/// Reads as a slice.
#[derive(Clone)]
pub struct List {
    items: Rc<[Value]>,
    size: Size,
}

/// Reads as a map that keeps its order.
#[derive(Clone, Default)]
pub struct Context {
    entries: Rc<Entries>,
    size: Size,
}

impl List {
    pub fn size(&self) -> Size {
        self.size
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        Self {
            size: items.iter().fold(Size::default(), Size::holding),
            items: items.into(),
        }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl Context {
    /// Adds or replaces an entry. Clones of this context do not see it.
    pub fn insert(&mut self, name: Name, value: Value) {
        self.size = self.size.holding(&value);
        self.size.weight = self
            .size
            .weight
            .saturating_add(Value::String(name.clone()).size().weight);
        if let Some(old) = Rc::make_mut(&mut self.entries).insert(name, value) {
            self.size.weight = self.size.weight.saturating_sub(Size::default().holding(&old).weight);
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.entries, &other.entries)
    }
}

impl Deref for Context {
    type Target = Entries;

    fn deref(&self) -> &Entries {
        &self.entries
    }
}

impl FromIterator<(Name, Value)> for Context {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(entries: I) -> Self {
        let mut context = Self::default();
        entries
            .into_iter()
            .for_each(|(name, value)| context.insert(name, value));
        context
    }
}
