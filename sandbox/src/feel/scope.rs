//! The variables in reach.

use super::{Context, Evaluation, Name, Outcome, Value};
use std::rc::Rc;

/// An immutable chain of bindings, innermost first. It is cheap to clone and to extend.
#[derive(Clone, Default)]
pub struct Scope(Option<Rc<Frame>>);

struct Frame {
    bindings: Bindings,
    outer: Scope,
    /// That of the deepest value in this frame or an outer one.
    depth: u32,
}

enum Bindings {
    One(Name, Value),
    Entries(Context),
}

impl Scope {
    /// This scope with one more variable.
    pub fn with(&self, name: Name, value: Value) -> Self {
        self.push(value.size().depth, Bindings::One(name, value))
    }

    /// This scope with each entry as a variable.
    pub fn with_entries(&self, entries: Context) -> Self {
        self.push(entries.size().depth, Bindings::Entries(entries))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.frames().find_map(|frame| frame.get(name))
    }

    /// As `get`, but pays for the length of the search.
    pub(super) fn look_up(&self, name: &str, evaluation: &mut Evaluation) -> Outcome<Option<&Value>> {
        let mut searched = 0;
        let found = self
            .frames()
            .inspect(|_| searched += 1)
            .find_map(|frame| frame.get(name));
        evaluation.pay(searched).map(|()| found)
    }

    /// Whether the expression itself binds the name. The outermost frame holds the variables that it was given.
    pub(super) fn is_local(&self, name: &str) -> bool {
        self.frames()
            .any(|frame| frame.outer.0.is_some() && frame.get(name).is_some())
    }

    pub(super) fn depth(&self) -> u32 {
        self.0.as_ref().map_or(0, |frame| frame.depth)
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.0.as_deref(), |frame| frame.outer.0.as_deref())
    }

    fn push(&self, depth: u32, bindings: Bindings) -> Self {
        Self(Some(Rc::new(Frame {
            bindings,
            outer: self.clone(),
            depth: depth.max(self.depth()),
        })))
    }
}

impl Frame {
    fn get(&self, name: &str) -> Option<&Value> {
        match &self.bindings {
            Bindings::One(bound, value) => (**bound == *name).then_some(value),
            Bindings::Entries(entries) => entries.get(name),
        }
    }
}

/// A long chain must not be dropped by recursion.
impl Drop for Frame {
    fn drop(&mut self) {
        while let Some(mut outer) = self.outer.0.take().and_then(Rc::into_inner) {
            self.outer.0 = outer.outer.0.take();
        }
    }
}
