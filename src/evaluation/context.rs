//! Where an expression finds its variables.

use crate::api::{JsonView, Variables};
use crate::model::{Input, Read, Reads};
use crate::state::{Owner, State};
use bpmn_wasm_sandbox::formula::Scalar;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// These are looked at first.
    pub nearest: Option<&'a Variables>,
    /// Then come the variables that this track or scope can read.
    pub from: Option<Owner>,
}

impl From<Owner> for Context<'_> {
    fn from(owner: Owner) -> Self {
        Self {
            nearest: None,
            from: Some(owner),
        }
    }
}

impl<'a> Context<'a> {
    pub fn with(nearest: &'a Variables, owner: Owner) -> Self {
        Self {
            nearest: Some(nearest),
            from: Some(owner),
        }
    }

    pub fn only(variables: &'a Variables) -> Self {
        Self {
            nearest: Some(variables),
            from: None,
        }
    }

    fn frames(self, state: &'a State) -> impl Iterator<Item = &'a Variables> {
        self.nearest
            .into_iter()
            .chain(self.from.into_iter().flat_map(|from| state.frames(from)))
    }

    pub fn lookup(self, state: &'a State, name: &str) -> Option<JsonView<'a>> {
        let nearest = self.nearest.and_then(|nearest| nearest.view(name));
        nearest.or_else(|| state.lookup(self.from?, name))
    }

    /// What a formula finds at a path. It gets nothing where the interpreter has to decide.
    pub(super) fn scalar_at(self, state: &'a State, path: &[String]) -> Option<Scalar<'a>> {
        let (name, members) = path.split_first()?;
        let mut value = self.lookup(state, name)?;
        for (index, member) in members.iter().enumerate() {
            if value.is_list() && members[index..] == ["length"] {
                return Some(Scalar::Number(value.length()? as f64));
            }
            value = value.member(member)?;
        }
        if let Some(number) = value.as_f64() {
            Some(Scalar::Number(number))
        } else if let Some(truth) = value.as_bool() {
            Some(Scalar::Boolean(truth))
        } else if let Some(Cow::Borrowed(text)) = value.as_str() {
            Some(Scalar::Text(text))
        } else {
            value.is_null().then_some(Scalar::Null)
        }
    }

    /// What a program that reads so much is given.
    pub(super) fn input(self, state: &'a State, reads: &'a Reads, seed: u64) -> Input<'a> {
        let mut variables = Vec::new();
        if let Reads::Members(names) = reads {
            for (name, reads) in names {
                variables.extend(self.lookup(state, name).map(|value| Read { name, value, reads }));
            }
        } else {
            let mut visible = BTreeMap::new();
            for (name, value) in self.frames(state).flat_map(Variables::views) {
                visible.entry(name).or_insert(Read {
                    name,
                    value,
                    reads: &Reads::Everything,
                });
            }
            variables.extend(visible.into_values());
        }
        Input {
            now: state.now(),
            seed,
            variables,
            ..Input::default()
        }
    }
}
