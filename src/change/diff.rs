//! Finds the positions in which an instance of one document could not move to another. It tries the migration itself in
//! each position that the old document can wait in.

use super::Refusal;
use super::migration::{Mapping, check_names, migrate};
use super::rehearsal::Rehearsals;
use crate::api::{DeployOptions, Diagnostic, Error, Timers};
use crate::model::{self, Version};
use crate::ops::Runtime;
use crate::state::{InstanceKey, State};
use crate::verify::positions;
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    refusals: Vec<Refused>,
    positions: u32,
    is_cut_short: bool,
}

/// One reason to refuse, with the first position that has it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Refused {
    diagnostic: Diagnostic,
    process_id: Rc<str>,
    waiting_at: Vec<Rc<str>>,
    positions: u32,
}

/// Processes are paired by their ids, unless each document has only one.
pub fn diff(
    runtime: &mut Runtime,
    [old, new]: [&str; 2],
    names: &BTreeMap<String, Option<String>>,
    max_states: usize,
) -> Result<Diff, Error> {
    let (before, after) = (compile(runtime, old, 0)?, compile(runtime, new, 1)?);
    let mut diff = Diff::default();
    for from in &before {
        let is_only_pair = before.len() == 1 && after.len() == 1;
        let mapping = match after.iter().find(|to| is_only_pair || to.id() == from.id()) {
            Some(to) => check_names(names, &Vec::from_iter(&before), from).and_then(|()| Mapping::new(from, to, names)),
            None => Err(from
                .place
                .diagnostic("NOT_FOUND", "the new document has no such process")
                .into()),
        };
        match mapping {
            Ok(mapping) => diff.add_process(runtime, &mapping, max_states),
            Err(refusal) => diff.add(refusal, from, Vec::new()),
        }
    }
    Ok(diff)
}

impl Diff {
    fn add_process(&mut self, like: &Runtime, mapping: &Mapping, max_states: usize) {
        let mut rehearsals = Rehearsals::default();
        let change = |runtime: &mut Runtime, instance| migrate(runtime, instance, mapping, Timers::Keep);
        let has_seen_all = positions::visit_all(like, &mapping.from, max_states, &mut |runtime, instance| {
            self.positions += 1;
            if let Err(refusal) = rehearsals.rehearse(runtime, instance, false, &change) {
                self.add(refusal, &mapping.from, waiting_at(&runtime.state, instance));
            }
        });
        self.is_cut_short |= !has_seen_all;
    }

    fn add(&mut self, Refusal(diagnostics): Refusal, from: &Version, waiting_at: Vec<Rc<str>>) {
        for mut diagnostic in diagnostics {
            let is_in_old = matches!(
                &*diagnostic.code,
                "UNMAPPED_ELEMENT" | "INCOMPATIBLE_ELEMENT" | "NOT_FOUND"
            );
            let source = if is_in_old { "0" } else { "1" };
            diagnostic.details.insert("source".into(), source.into());
            let is_same = |known: &&mut Refused| {
                known.process_id == *from.id()
                    && (&known.diagnostic.code, &known.diagnostic.element_id)
                        == (&diagnostic.code, &diagnostic.element_id)
            };
            match self.refusals.iter_mut().find(is_same) {
                Some(known) => known.positions += 1,
                None => self.refusals.push(Refused {
                    diagnostic,
                    process_id: from.id().clone(),
                    waiting_at: waiting_at.clone(),
                    positions: 1,
                }),
            }
        }
    }
}

/// `source` counts the documents from 0.
fn compile(runtime: &mut Runtime, text: &str, source: u32) -> Result<Vec<Rc<Version>>, Error> {
    let options = DeployOptions {
        verify: true,
        ..DeployOptions::default()
    };
    let with_source = |error: Error| error.with("source", source.to_string());
    let limits = runtime.settings.limits;
    let compiled = model::check_size(text.len(), &limits)
        .and_then(|()| model::compile(text, options, &limits, &mut runtime.sandbox));
    let document = Rc::new(compiled.map_err(with_source)?.0);
    if document.processes.is_empty() {
        return Err(with_source(Error::argument("the document has no process")));
    }
    let mut versions = Vec::new();
    for process in &document.processes {
        versions.push(Rc::new(Version {
            number: source + 1,
            process: process.clone(),
            document: document.clone(),
        }));
    }
    Ok(versions)
}

fn waiting_at(state: &State, instance: InstanceKey) -> Vec<Rc<str>> {
    let (process, mut ids) = (&state.instance(instance).version, Vec::new());
    for wait in state.waits_in(instance) {
        let id = &process.nodes[state.wait(wait).node].place.id;
        if !ids.contains(id) {
            ids.push(id.clone());
        }
    }
    ids
}
