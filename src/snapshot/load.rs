//! Builds fresh records from a snapshot, so that one which is refused changes nothing.

use super::format::{self, FORMAT, Header};
use super::load_instance::{Tracks, find_node, load_instance};
use super::{Contents, damaged, require, verify};
use crate::api::{Error, ErrorCode, Limits, parse_json};
use crate::model::{self, Registry, Sandbox, Version};
use crate::order::sorted_by;
use crate::state::{Chain, Ids, Mail, State, TimerStart};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use std::{cell::Cell, rc::Rc};

pub fn load(text: &str, sandbox: &mut Sandbox) -> Result<Contents, Error> {
    check_format(text)?;
    build(parse(text)?, sandbox)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    parse_json(text.as_bytes()).map_err(|error| damaged(error.message))
}

pub fn check_format(text: &str) -> Result<(), Error> {
    let Header { format } = parse(text)?;
    if format > FORMAT {
        let message = format!("the saved state has format {format}, and this release reads up to {FORMAT}: upgrade");
        return Err(Error::new(ErrorCode::InvalidSnapshot, message));
    }
    require(format == FORMAT, "it has no known format")
}

pub fn build(snapshot: format::Snapshot, sandbox: &mut Sandbox) -> Result<Contents, Error> {
    require(
        snapshot.now.unsigned_abs() <= Ids::MAX_EXACT,
        "its time is out of range",
    )?;
    let registry = load_documents(snapshot.documents, sandbox)?;
    let mut mail = Mail::default();
    mail.inbox.extend(snapshot.inbox);
    mail.ids.extend(snapshot.message_ids);
    let mut state = State {
        counters: snapshot.counters,
        mail,
        ..State::default()
    };
    for format::TimerStart {
        number,
        process,
        node,
        trigger,
        timer,
    } in snapshot.timer_starts
    {
        let version = registry
            .find(&process, None)
            .map_err(|error| damaged(error.message))?
            .clone();
        let start = TimerStart {
            node: find_node(&version, &node)?,
            version,
            trigger,
            timer,
        };
        require(
            state.timer_starts.insert(number, start).is_none(),
            "two timer starts have one number",
        )?;
    }
    let (mut chains, mut tracks) = (FxHashMap::default(), Tracks::default());
    require(
        snapshot.instances.is_sorted_by(|one, next| one.number < next.number),
        "its instances are out of order",
    )?;
    for instance in snapshot.instances {
        let (number, steps) = instance.chain;
        let chain = chains.entry(number).or_insert_with(|| {
            Rc::new(Chain {
                number,
                steps: Cell::new(steps),
            })
        });
        chain.steps.set(chain.steps.get().max(steps));
        load_instance(&mut state, &registry, instance, chain.clone(), &mut tracks)?;
    }
    let turns = state
        .instances
        .iter()
        .filter_map(|(key, instance)| Some((instance.turn?, key)));
    let rotation = sorted_by(turns, |(turn, _)| *turn);
    state.rotation = rotation.into_iter().map(|(_, key)| key).collect();
    require(
        snapshot.seed.is_some() || state.waits.is_empty(),
        "it has waits and no seed",
    )?;
    verify::verify(&state)?;
    Ok(Contents {
        state,
        registry,
        now: snapshot.now,
        seed: snapshot.seed,
    })
}

fn load_documents(documents: Vec<format::Document>, sandbox: &mut Sandbox) -> Result<Registry, Error> {
    // What was deployed once stays deployed, whatever limits this engine has.
    let limits = Limits {
        nesting: u32::MAX,
        ..Limits::default()
    };
    let mut registry = Registry::default();
    for saved in documents {
        let (document, _) = model::compile(&saved.text, saved.options, &limits, sandbox).map_err(|error| {
            if error.code == ErrorCode::LoadFailed {
                error
            } else {
                damaged(error.message)
            }
        })?;
        let document = Rc::new(document);
        let found = registry
            .decisions
            .deploy(&document, |id| saved.decisions.binary_search(id).is_ok());
        require(found == saved.decisions.len(), "its document lacks a decision")?;
        for (id, number) in saved.versions {
            let process = document.processes.iter().find(|process| *process.id() == id);
            let process = process
                .ok_or_else(|| damaged(format!("its document has no process '{id}'")))?
                .clone();
            let version = Version {
                number,
                process,
                document: document.clone(),
            };
            require(
                number > 0 && registry.insert(Rc::new(version)),
                "a version is there twice",
            )?;
        }
    }
    Ok(registry)
}
