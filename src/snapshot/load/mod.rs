//! Builds fresh records from a snapshot or a store, so that one which is refused changes nothing.

mod index;
mod instance;
mod store;
mod values;

pub use index::Records;
pub use store::load_store;

use super::format::{self, EngineRecord, FORMAT, Header};
use super::{Contents, damaged, require};
use crate::api::{Error, ErrorCode, parse_json, parse_record};
use crate::model::{self, Document, NodeIx, Process, Registry, Sandbox, Version};
use crate::state::{Ids, State, TimerStart};
use instance::{Callers, Loader};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use std::rc::Rc;
use values::Values;

/// `ids` are those of the engine that loads it, which draws a seed if the snapshot has none.
pub fn load_snapshot(text: &str, ids: &Ids, sandbox: &mut Sandbox) -> Result<Contents, Error> {
    check_format(text)?;
    let snapshot: format::Snapshot = parse(text)?;
    let format::Snapshot {
        format,
        now,
        seed,
        counters,
        ..
    } = snapshot;
    let mut state = empty_state(
        EngineRecord {
            format,
            now,
            seed,
            counters,
        },
        ids,
    )?;
    let mut registry = Registry::default();
    for document in snapshot.documents {
        load_document(&mut registry, document, sandbox)?;
    }
    let mut values = Values::of_snapshot(snapshot.values);
    for (number, message) in snapshot.inbox {
        let variables = values.frame(&message.variables)?;
        state.add_message(number, message.with_variables(variables));
    }
    for (number, seen) in snapshot.message_ids {
        state.add_message_id(number, seen);
    }
    for start in snapshot.timer_starts {
        load_timer_start(&mut state, &registry, start)?;
    }
    require(
        snapshot.instances.is_sorted_by(|one, next| one.number < next.number),
        "its instances are out of order",
    )?;
    state.reserve(snapshot.instances.len());
    let mut callers = Callers::default();
    for saved in snapshot.instances {
        let id = saved.id.clone();
        let loader = Loader::begin(&mut state, &registry, &mut values, &mut callers, saved);
        loader
            .and_then(Loader::finish)
            .map_err(|error| in_instance(error, &id))?;
    }
    for (key, instance) in state.instances() {
        state
            .check_instance(key)
            .map_err(|broken| in_instance(damaged(broken), &instance.id))?;
    }
    state.check_engine().map_err(damaged)?;
    state.restore_rotation();
    Ok(Contents { state, registry })
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    parse_record(text.as_bytes()).map_err(|error| damaged(error.message))
}

fn check_format(text: &str) -> Result<(), Error> {
    // serde_json skips the rest of a long text more quickly by itself.
    let Header { format } = parse_json(text.as_bytes()).map_err(|error| damaged(error.message))?;
    if format > FORMAT {
        let message = format!("the saved state has format {format}, and this release reads up to {FORMAT}: upgrade");
        return Err(Error::new(ErrorCode::InvalidSnapshot, message));
    }
    require(format > 0, "it has no known format")
}

fn empty_state(engine: EngineRecord, ids: &Ids) -> Result<State, Error> {
    require(engine.now.unsigned_abs() <= Ids::MAX_EXACT, "its time is out of range")?;
    Ok(State::new(engine.now, ids.with_seed(engine.seed), engine.counters))
}

fn load_document(
    registry: &mut Registry,
    saved: format::Document,
    sandbox: &mut Sandbox,
) -> Result<Rc<Document>, Error> {
    let document = match model::compile_stored(&saved.text, saved.options, sandbox) {
        Ok(document) => Rc::new(document),
        Err(error) if error.code == ErrorCode::LoadFailed => return Err(error),
        Err(error) => return Err(damaged(error.message)),
    };
    let found = registry
        .decisions
        .deploy(&document, |id| saved.decisions.binary_search(id).is_ok());
    require(found == saved.decisions.len(), "its document lacks a decision")?;
    let mut listed = FxHashSet::default();
    for (id, number) in saved.versions {
        let Some(process) = document.processes.iter().find(|process| *process.id() == id) else {
            return Err(damaged(format!("its document has no process '{id}'")));
        };
        let version = Version {
            number,
            process: process.clone(),
            document: document.clone(),
        };
        require(
            number > 0 && listed.insert(id) && registry.insert(Rc::new(version)),
            "a version is there twice",
        )?;
    }
    Ok(document)
}

fn load_timer_start(state: &mut State, registry: &Registry, saved: format::TimerStart) -> Result<(), Error> {
    let format::TimerStart {
        number,
        process,
        node,
        trigger,
        timer,
    } = saved;
    let version = registry
        .find(&process, None)
        .map_err(|error| damaged(error.message))?
        .clone();
    require(
        !state.timer_starts().contains_key(&number),
        "two timer starts have one number",
    )?;
    state.add_timer_start(
        number,
        TimerStart {
            node: find_node(&version, &node)?,
            version,
            trigger,
            timer,
        },
    );
    Ok(())
}

fn find_node(process: &Process, id: &str) -> Result<NodeIx, Error> {
    process
        .node_ids
        .get(id)
        .copied()
        .ok_or_else(|| damaged(format!("its process has no flow node '{id}'")))
}

fn in_instance(mut error: Error, id: &str) -> Error {
    error.message += &format!(", in the instance '{id}'");
    error.with("instanceId", id)
}

/// An error keeps the first record that it is given, which is the innermost.
fn in_record(mut error: Error, key: impl std::fmt::Display) -> Error {
    if error.code != ErrorCode::InvalidSnapshot || error.details.contains_key("record") {
        return error;
    }
    error.message += &format!(", in the record '{key}'");
    error.with("record", key.to_string())
}
