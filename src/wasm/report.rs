//! Lays out the report of a run for JavaScript, which `pkg/src/reports.ts` reads.
//!
//! A report is a list of numbers in the memory, and one JSON list of the values that they refer to by index. Decoding
//! and parsing even a short text costs more than a step. So what an element's jobs share is sent once, the ids that the
//! engine makes cross as their numbers, and a report that refers to no value has no text at all.

use super::events;
use super::shared::{Reference, Slots};
use crate::api::{Variables, needs_escapes};
use crate::model::{NodeIx, Version};
use crate::outbox::{Ended, OpenJob, Outbox};
use crate::state::{Ids, State};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::rc::{Rc, Weak};

/// Once JavaScript keeps so many labels, it begins again.
const MAX_LABELS: usize = 4096;
/// The room for so many numbers is kept from one report to the next.
const USUAL_NUMBERS: usize = 512;
const NONE: f64 = -1.0;

/// Where each number stands in the header, which the rows of the jobs and then those of the outcomes follow.
const JOB_COUNT: usize = 0;
const OUTCOME_COUNT: usize = 1;
const VALUE_COUNT: usize = 2;
/// The value that holds the events, the cancelled jobs and the references to large values.
const REST: usize = 3;
const HEADER: [f64; 4] = [0.0, 0.0, 0.0, NONE];

/// What JavaScript knows of an element's jobs.
struct Label {
    index: usize,
    job_type: Rc<str>,
    /// It keeps the version's address from being used again.
    _version: Weak<Version>,
}

#[derive(Default)]
pub struct Reporter {
    pub slots: Slots,
    events: events::Rows,
    /// By the address of the version, and the element.
    labels: FxHashMap<(usize, NodeIx), Label>,
    numbers: Vec<f64>,
    values: Values,
    references: Vec<Reference>,
    /// How many of the events have a set of variables. A reference counts those first, and then the values.
    event_sets: usize,
}

impl Reporter {
    /// Takes all that the outbox has to report.
    pub fn write(&mut self, outbox: &mut Outbox, state: &State) {
        self.begin();
        let mut batch = None;
        if outbox.has_events() {
            let batch = batch.insert(self.events.begin());
            outbox.take_events(&mut |note| self.events.add(batch, note));
            self.event_sets = self.slots.extract(batch, &mut self.references);
        } else {
            self.events.clear();
        }
        outbox.take_jobs(state, &mut |job| self.add_job(&job, state.ids()));
        while let Some(ended) = outbox.take_outcome() {
            self.add_outcome(&ended, state.ids());
        }
        self.finish(batch.as_ref(), &outbox.take_cancelled_jobs());
    }

    /// Writes a report of nothing but the open jobs.
    pub fn write_open_jobs(&mut self, state: &State) {
        self.begin();
        for wait in state.all_waits() {
            if let Some(job) = OpenJob::of(state, wait) {
                self.add_job(&job, state.ids());
            }
        }
        self.finish(None, &[]);
    }

    /// Where the numbers lie, or 0 if there is nothing to report.
    pub fn address(&self) -> usize {
        let is_empty = self.numbers.len() <= HEADER.len() && self.values.count == 0;
        if is_empty { 0 } else { self.numbers.as_ptr() as usize }
    }

    pub fn take_values(&mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.values.text)).unwrap_or_default()
    }

    fn begin(&mut self) {
        self.numbers.clear();
        if self.numbers.capacity() > USUAL_NUMBERS {
            self.numbers = Vec::new();
        }
        self.numbers.extend(HEADER);
        self.values = Values::default();
        self.event_sets = 0;
    }

    fn finish(&mut self, batch: Option<&events::Batch>, cancelled_jobs: &[String]) {
        if batch.is_some() || !cancelled_jobs.is_empty() || !self.references.is_empty() {
            let events = batch.map(|batch| self.events.describe(batch));
            let references = std::mem::take(&mut self.references);
            self.numbers[REST] = self.values.add(&(events, cancelled_jobs, references));
        }
        if self.values.count > 0 {
            self.values.text.push(b']');
        }
        self.numbers[VALUE_COUNT] = self.values.count as f64;
    }

    fn add_job(&mut self, job: &OpenJob<'_>, ids: &Ids) {
        let (label, new_label, own_type) = self.label_of(job);
        let given_id = self.given_id(&job.instance.id, job.instance.number, ids);
        let variables = self.add_variables(&job.variables);
        self.numbers.extend([
            job.instance.number as f64,
            given_id,
            variables,
            job.number as f64,
            label,
            new_label,
            own_type,
            job.attempt.into(),
            job.iteration.map_or(NONE, f64::from),
        ]);
        self.numbers[JOB_COUNT] += 1.0;
    }

    fn add_outcome(&mut self, ended: &Ended, ids: &Ids) {
        let given_id = self.given_id(&ended.id, ended.number, ids);
        let variables = self.add_variables(&ended.variables);
        let mut details = NONE;
        if ended.error.is_some() || ended.summary.is_some() {
            let listed = ended.summary.as_ref().map(|summary| (summary, summary.cursor));
            details = self.values.add(&(&ended.error, listed));
        }
        let status = ended.status as u8;
        self.numbers
            .extend([ended.number as f64, given_id, variables, status.into(), details]);
        self.numbers[OUTCOME_COUNT] += 1.0;
    }

    /// The index of the job's label, the value of that label if it is new, and the job's type if the label has another.
    fn label_of(&mut self, job: &OpenJob<'_>) -> (f64, f64, f64) {
        let version = &job.instance.version;
        let key = (Rc::as_ptr(version).addr(), job.node);
        if let Some(label) = self.labels.get(&key) {
            let has_own_type = !Rc::ptr_eq(&label.job_type, job.job_type) && label.job_type != *job.job_type;
            let own_type = if has_own_type {
                self.values.add_text(job.job_type)
            } else {
                NONE
            };
            return (label.index as f64, NONE, own_type);
        }
        if self.labels.len() == MAX_LABELS {
            self.labels.clear();
        }
        let index = self.labels.len();
        let label = Label {
            index,
            job_type: job.job_type.clone(),
            _version: Rc::downgrade(version),
        };
        self.labels.insert(key, label);
        let value = self.values.add(&(job.job_type, job.element_id(), job.headers));
        (index as f64, value, NONE)
    }

    /// The value with an instance's id, unless JavaScript can make that from the number.
    fn given_id(&mut self, id: &str, number: u64, ids: &Ids) -> f64 {
        if ids.is_made_for(id, number) {
            NONE
        } else {
            self.values.add_text(id)
        }
    }

    /// It copies the text of each value, which serde would first parse again. Null stands for a large value.
    fn add_variables(&mut self, variables: &Variables) -> f64 {
        if variables.is_empty() {
            return NONE;
        }
        let index = self.values.begin_next();
        let text = &mut self.values.text;
        text.reserve(variables.copied_bytes() + 4 * variables.len() + 2);
        let mut separator = b'{';
        for (name, value) in variables.views() {
            text.push(separator);
            separator = b',';
            push_quoted(text, name);
            text.push(b':');
            match self.slots.refer_to(self.event_sets + index, name, value) {
                Some(reference) => {
                    self.references.push(reference);
                    text.extend_from_slice(b"null");
                }
                None => text.extend_from_slice(value.text().as_bytes()),
            }
        }
        text.push(b'}');
        index as f64
    }
}

/// A JSON list that lacks its closing bracket. Each method gives the index of the value that it adds.
#[derive(Default)]
struct Values {
    text: Vec<u8>,
    count: usize,
}

impl Values {
    fn begin_next(&mut self) -> usize {
        /// Most reports fit into this.
        const USUAL_BYTES: usize = 512;
        if self.count == 0 {
            self.text.reserve(USUAL_BYTES);
        }
        self.text.push(if self.count == 0 { b'[' } else { b',' });
        self.count += 1;
        self.count - 1
    }

    fn add(&mut self, value: &impl Serialize) -> f64 {
        let index = self.begin_next();
        let _ = serde_json::to_writer(&mut self.text, value);
        index as f64
    }

    fn add_text(&mut self, text: &str) -> f64 {
        let index = self.begin_next();
        push_quoted(&mut self.text, text);
        index as f64
    }
}

fn push_quoted(json: &mut Vec<u8>, text: &str) {
    if needs_escapes(text) {
        let _ = serde_json::to_writer(json, text);
        return;
    }
    json.push(b'"');
    json.extend_from_slice(text.as_bytes());
    json.push(b'"');
}
