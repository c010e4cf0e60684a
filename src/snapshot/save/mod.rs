//! Turns the state into a snapshot, or its changes into a store's records.

mod documents;
mod instance;
mod values;
mod writer;

pub use writer::{LargeInstance, Writer};

use super::format::{self, FORMAT};
use crate::model::Registry;
use crate::state::{State, TimerStart};
use instance::Saver;
use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::io;
use values::{Destination, ValueTable, Values};

/// Fails only if `out` does.
pub fn save_snapshot(state: &State, registry: &Registry, out: &mut dyn io::Write) -> io::Result<()> {
    let table = RefCell::new(ValueTable::default());
    let mut inbox = Vec::new();
    for (&number, message) in state.inbox() {
        let variables = Values::to(Destination::Snapshot(&mut table.borrow_mut())).frame(&message.variables);
        inbox.push((number, message.with_variables(variables)));
    }
    let snapshot = format::Snapshot {
        format: FORMAT,
        now: state.now(),
        seed: state.ids().seed(),
        counters: *state.counters(),
        documents: registry
            .documents()
            .into_iter()
            .map(|document| documents::save(registry, document))
            .collect(),
        instances: Instances(state, &table),
        timer_starts: state
            .timer_starts()
            .iter()
            .map(|(&number, start)| save_timer_start(number, start))
            .collect(),
        inbox,
        message_ids: state.message_ids().clone().into_iter().collect(),
        // They are written last, so the table is complete by then.
        values: &table,
    };
    Ok(serde_json::to_writer(out, &snapshot)?)
}

/// Saves one instance at a time as it is written, so that there is never a copy of them all.
struct Instances<'a>(&'a State, &'a RefCell<ValueTable>);

impl Serialize for Instances<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(state, table) = self;
        let table = &mut *table.borrow_mut();
        let save = |key| Saver::new(state, key, Destination::Snapshot(table)).whole_instance();
        serializer.collect_seq(state.instances_by_age().into_iter().map(save))
    }
}

fn save_timer_start(number: u64, start: &TimerStart) -> format::TimerStart {
    format::TimerStart {
        number,
        process: start.version.id().clone(),
        node: start.version.nodes[start.node].place.id.clone(),
        trigger: start.trigger,
        timer: start.timer.clone(),
    }
}

/// Takes a record's key and its new text, or `None` to delete it.
pub type Sink<'a> = dyn FnMut(&str, Option<&str>) + 'a;

fn to_text(value: &impl Serialize) -> String {
    let mut text = Vec::with_capacity(256);
    // With the same type of writer as a snapshot has, the code for each record is compiled only once.
    let out: &mut dyn io::Write = &mut text;
    // Writing into memory cannot fail, and JSON is UTF-8.
    let _ = serde_json::to_writer(out, value);
    String::from_utf8(text).unwrap_or_default()
}
