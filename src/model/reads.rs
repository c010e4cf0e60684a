use crate::api::{JsonView, MAX_VALUE_DEPTH};
use bpmn_wasm_sandbox::wire::Compiled;
use std::collections::BTreeMap;

/// The part of a value that a program reads. Sending only that keeps a small condition on large data cheap.
#[derive(Clone, Debug, PartialEq)]
pub enum Reads {
    Everything,
    /// Only how many items or members it has.
    Size,
    Members(BTreeMap<String, Reads>),
}

impl Reads {
    pub fn of(compiled: &Compiled) -> Self {
        let Some(paths) = &compiled.reads else {
            return Self::Everything;
        };
        let mut root = Self::Members(BTreeMap::new());
        'paths: for path in paths {
            let mut at = &mut root;
            for segment in path.iter().take(MAX_VALUE_DEPTH as usize).cloned() {
                let Self::Members(members) = at else {
                    *at = Self::Everything;
                    continue 'paths;
                };
                at = members.entry(segment).or_insert_with(|| Self::Members(BTreeMap::new()));
            }
            let is_new = matches!(at, Self::Members(members) if members.is_empty());
            *at = if is_new && compiled.sizes.contains(path) {
                Self::Size
            } else {
                Self::Everything
            };
        }
        root
    }

    /// Whether a change at `path` can change what is read: one of the two paths begins with the other.
    pub fn overlaps(&self, path: &[String]) -> bool {
        let mut at = self;
        for segment in path {
            let Self::Members(members) = at else { return true };
            let Some(next) = members.get(segment) else { return false };
            at = next;
        }
        true
    }

    /// Whether a path that is read meets null, or nothing, before its end or at it.
    pub fn ends_early_in(&self, value: Option<JsonView<'_>>) -> bool {
        let Some(value) = value else { return true };
        match self {
            Self::Members(read) if value.is_object() => {
                read.iter().any(|(name, reads)| reads.ends_early_in(value.member(name)))
            }
            _ => value.is_null(),
        }
    }
}
