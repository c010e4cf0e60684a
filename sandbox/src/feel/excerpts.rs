//! Lists and contexts of which only some parts were sent.
//!
//! A context of those parts stands in for each. `syntax/reads.rs` has made sure that it reaches only a filter, `count`,
//! `is empty` and `get value`, and those look it up here.

use super::{Context, Outcome, Value};
use crate::needs;
use crate::wire::{self, Failure, Need};
use std::rc::Rc;

pub struct Excerpt {
    index: usize,
    parts: Context,
    whole: wire::Excerpt,
}

#[derive(Default)]
pub struct Excerpts(Vec<Rc<Excerpt>>);

impl Excerpts {
    pub fn within(variables: &Context, excerpts: &[wire::Excerpt]) -> Self {
        let mut found = Vec::new();
        for (index, excerpt) in excerpts.iter().enumerate() {
            if let Some(parts) = context_at(variables, &excerpt.path) {
                found.push(Rc::new(Excerpt {
                    index,
                    parts: parts.clone(),
                    whole: excerpt.clone(),
                }));
            }
        }
        Self(found)
    }

    /// The excerpt that a value stands in for.
    pub fn find(&self, value: &Value) -> Option<Rc<Excerpt>> {
        let Value::Context(parts) = value else { return None };
        self.0.iter().find(|excerpt| excerpt.parts.is(parts)).cloned()
    }
}

impl Excerpt {
    /// The number of items of a list. A context that is used as a list is needed whole.
    pub fn length(&self) -> Outcome<usize> {
        if self.whole.is_list {
            Ok(self.whole.size)
        } else {
            lack(Need::Whole)
        }
    }

    pub fn item(&self, index: usize) -> Outcome {
        self.part(&index.to_string())
    }

    /// The entry of a context. A list that is used as a context is needed whole.
    pub fn entry(&self, key: &str) -> Outcome {
        if self.whole.is_list {
            lack(Need::Whole)
        } else {
            self.part(key)
        }
    }

    fn part(&self, key: &str) -> Outcome {
        if self.whole.keys.iter().any(|asked| asked == key) {
            Ok(self.parts.get(key).cloned().into())
        } else {
            lack(Need::Part(self.index, key.into()))
        }
    }
}

/// Ends the evaluation. The reply gives the need, and not this failure.
pub fn lack<T>(need: Need) -> Outcome<T> {
    needs::note(need);
    Err(Box::new(Failure::Thrown { message: String::new() }))
}

fn context_at<'a>(variables: &'a Context, path: &[String]) -> Option<&'a Context> {
    let mut context = variables;
    for name in path {
        let Value::Context(inner) = context.get(name.as_str())? else {
            return None;
        };
        context = inner;
    }
    Some(context)
}
