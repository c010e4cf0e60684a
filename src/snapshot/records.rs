//! A snapshot in parts, so that a store writes only those that changed.

use super::format::{self, EngineRecord, FORMAT};
use super::load::{build, check_format, parse};
use super::save::{Deployed, deployed, save_instance, save_timer_start};
use super::{Contents, damaged};
use crate::api::Error;
use crate::model::{Registry, Sandbox};
use crate::order::sorted_by;
use crate::state::{Changes, Record, State};
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;

const ENGINE: &str = "engine";

/// What the store holds of those parts whose changes are found by comparing.
#[derive(Default)]
pub struct Written {
    engine: Option<EngineRecord>,
    documents: BTreeMap<String, Deployed>,
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Each is named after the first thing that is deployed from it.
fn documents(registry: &Registry) -> BTreeMap<String, Deployed> {
    let key = |found: &Deployed| match (found.versions.first(), found.decisions.first()) {
        (Some((id, number)), _) => format!("document:{number}:{id}"),
        (None, id) => format!("decisions:{}", id.map_or("", Rc::as_ref)),
    };
    let mut documents = BTreeMap::new();
    documents.extend(deployed(registry).into_iter().map(|found| (key(&found), found)));
    documents
}

fn is_same(one: &Deployed, other: &Deployed) -> bool {
    let has_same_text = || (one.document.options, &one.document.text) == (other.document.options, &other.document.text);
    (&one.versions, &one.decisions) == (&other.versions, &other.decisions)
        && (Rc::ptr_eq(&one.document, &other.document) || has_same_text())
}

impl Written {
    /// The records to write, or with `None` to delete. Unless `time_counts`, a new time alone is no change.
    pub fn take_changes(
        &mut self,
        state: &mut State,
        registry: &Registry,
        (now, seed): (i64, Option<u64>),
        time_counts: bool,
    ) -> BTreeMap<String, Option<String>> {
        let changes = std::mem::replace(
            &mut state.changes,
            Changes {
                are_kept: true,
                ..Changes::default()
            },
        );
        let mut records = BTreeMap::new();
        records.extend(changes.records.into_iter().map(|record| entry(state, record)));
        for instance in changes.instances.into_keys().map(|key| save_instance(state, key)) {
            records.insert(format!("instance:{}", instance.number), Some(json(&instance)));
        }
        if changes.deployments {
            let mut before = std::mem::replace(&mut self.documents, documents(registry));
            for (key, document) in &self.documents {
                if !before.remove(key).is_some_and(|written| is_same(&written, document)) {
                    records.insert(key.clone(), Some(json(&document.save())));
                }
            }
            records.extend(before.into_keys().map(|key| (key, None)));
        }
        let engine = EngineRecord {
            format: FORMAT,
            now,
            seed,
            counters: state.counters,
        };
        let before = self.engine.unwrap_or(EngineRecord {
            format: FORMAT,
            now,
            seed: None,
            counters: Default::default(),
        });
        let is_new = engine
            != EngineRecord {
                now: if time_counts { before.now } else { now },
                ..before
            };
        if is_new || (!records.is_empty() && self.engine != Some(engine)) {
            records.insert(ENGINE.into(), Some(json(&engine)));
            self.engine = Some(engine);
        }
        records
    }
}

/// An instance is noted this way only when it is gone.
fn entry(state: &State, record: Record) -> (String, Option<String>) {
    match record {
        Record::Instance(number) => (format!("instance:{number}"), None),
        Record::Message(number) => (format!("message:{number}"), state.mail.inbox.get(&number).map(json)),
        Record::MessageId(number) => (format!("seen:{number}"), state.mail.ids.get(&number).map(json)),
        Record::TimerStart(number) => (
            format!("timer:{number}"),
            state
                .timer_starts
                .get(&number)
                .map(|start| json(&save_timer_start(number, start))),
        ),
    }
}

/// Gives `None` for an empty store.
pub fn load_records(records: &[(String, String)], sandbox: &mut Sandbox) -> Result<Option<(Contents, Written)>, Error> {
    if records.is_empty() {
        return Ok(None);
    }
    let (_, text) = records
        .iter()
        .find(|(key, _)| key == ENGINE)
        .ok_or_else(|| damaged("the store has no record 'engine'"))?;
    check_format(text)?;
    let engine: EngineRecord = parse(text)?;
    let EngineRecord {
        format,
        now,
        seed,
        counters,
    } = engine;
    let (documents, instances, timer_starts, inbox, message_ids) = Default::default();
    let mut snapshot = format::Snapshot {
        format,
        now,
        seed,
        counters,
        documents,
        instances,
        timer_starts,
        inbox,
        message_ids,
    };
    for (key, text) in records.iter().filter(|(key, _)| key != ENGINE) {
        let (kind, name) = key.split_once(':').unwrap_or_default();
        match (kind, name.parse()) {
            ("document" | "decisions", _) => snapshot.documents.push(parse(text)?),
            ("instance", Ok(_)) => snapshot.instances.push(parse(text)?),
            ("timer", Ok(_)) => snapshot.timer_starts.push(parse(text)?),
            ("message", Ok(number)) => snapshot.inbox.push((number, parse(text)?)),
            ("seen", Ok(number)) => snapshot.message_ids.push((number, parse(text)?)),
            _ => return Err(damaged(format!("the store has an unknown record '{key}'"))),
        }
    }
    snapshot.instances = sorted_by(snapshot.instances, |instance| instance.number);
    let contents = build(snapshot, sandbox)?;
    let written = Written {
        engine: Some(engine),
        documents: self::documents(&contents.registry),
    };
    Ok(Some((contents, written)))
}
