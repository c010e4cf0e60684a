//! Sends events as rows of numbers, which JavaScript reads straight from the memory. Writing and parsing each event as
//! JSON would cost several times as much as the step that made it. `pkg/src/events.ts` is the other side.

use crate::api::{Actor, Detail, EventType, Written};
use crate::outbox::Note;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::rc::Rc;

/// Once JavaScript keeps more labels than this, it begins again.
const MAX_LABELS: usize = 16_384;
/// The room for so many rows is kept from one report to the next.
const USUAL_ROWS: usize = 128;

/// The label, `seq`, the time, the instance, the track's number, the iteration, the activation, the parent activation,
/// and the facts. The label, the instance and the facts are indexes into lists. -1 stands for none.
type Row = [f64; 9];

/// What many events share: the type, and the id, name and tag of the element. Each is sent once.
type Label = (EventType, Option<Rc<str>>, Option<String>, Option<&'static str>);

#[derive(Serialize)]
pub struct Facts {
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<Rc<Actor>>,
    #[serde(flatten)]
    pub written: Option<Written>,
    #[serde(flatten)]
    pub detail: Detail,
}

/// The events of one report.
#[derive(Default)]
pub struct Batch {
    /// The index of the first of `labels`.
    first_label: usize,
    labels: Vec<Label>,
    instance_ids: Vec<Rc<str>>,
    pub facts: Vec<Facts>,
}

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    /// By the type and the address of the element's id.
    labels: FxHashMap<(u8, usize), SentLabel>,
}

/// Its index, and the element's id. Holding the id keeps its address from being used again.
type SentLabel = (usize, Option<Rc<str>>);

impl Rows {
    /// The rows of the last batch are gone.
    pub fn begin(&mut self) -> Batch {
        self.clear();
        if self.labels.len() > MAX_LABELS {
            self.labels.clear();
        }
        Batch {
            first_label: self.labels.len(),
            ..Batch::default()
        }
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        if self.rows.capacity() > USUAL_ROWS {
            self.rows.shrink_to(USUAL_ROWS);
        }
    }

    pub fn add(&mut self, batch: &mut Batch, note: Note) {
        let label = self.label_of(batch, &note);
        let mut instance = -1.0;
        if let Some(id) = note.instance_id {
            if !batch.instance_ids.last().is_some_and(|last| Rc::ptr_eq(last, &id)) {
                batch.instance_ids.push(id);
            }
            instance = (batch.instance_ids.len() - 1) as f64;
        }
        let mut facts = -1.0;
        if note.facts.is_some() || note.actor.is_some() {
            facts = batch.facts.len() as f64;
            let own = note.facts.map_or(Detail::None {}.into(), |facts| *facts);
            batch.facts.push(Facts {
                actor: note.actor,
                written: own.written,
                detail: own.detail,
            });
        }
        let or_none = |number: Option<u64>| number.map_or(-1.0, |number| number as f64);
        self.rows.push([
            label as f64,
            note.seq as f64,
            note.time as f64,
            instance,
            or_none(note.track_number),
            or_none(note.iteration.map(u64::from)),
            or_none(note.activation),
            or_none(note.parent_activation),
            facts,
        ]);
    }

    /// Where the rows lie, how many they are, and the lists that they refer to.
    pub fn describe<'a>(&self, batch: &'a Batch) -> impl Serialize + use<'a> {
        (
            self.rows.as_ptr() as usize,
            self.rows.len(),
            batch.first_label,
            &batch.labels,
            &batch.instance_ids,
            &batch.facts,
        )
    }

    fn label_of(&mut self, batch: &mut Batch, note: &Note) -> usize {
        let element = note.element.as_ref().map(|element| element.describe());
        let id = element.map(|(place, ..)| &place.id);
        let key = (note.kind as u8, id.map_or(0, |id| id.as_ptr() as usize));
        if let Some((label, _)) = self.labels.get(&key) {
            return *label;
        }
        let label = self.labels.len();
        self.labels.insert(key, (label, id.cloned()));
        let name = element.and_then(|(_, name, _)| name).map(String::from);
        batch
            .labels
            .push((note.kind, id.cloned(), name, element.map(|(.., tag)| tag)));
        label
    }
}
