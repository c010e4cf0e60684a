//! The calls for instances, waits, tasks and histories.

use super::convert::{from_js, thrown, to_js, to_json};
use super::{Answer, Core, records};
use crate::api::{WaitKind, parse_record};
use crate::outbox::Volume;
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    pub fn variables(&self, instance_id: &str) -> Answer<String> {
        Ok(to_json(&self.engine.variables(instance_id).map_err(thrown)?))
    }

    pub fn instance(&self, id: &str) -> Answer<JsValue> {
        to_js(&self.engine.instance(id))
    }

    #[wasm_bindgen(js_name = instanceNumber)]
    pub fn instance_number(&self, id: &str) -> Option<f64> {
        let state = &self.engine.runtime().state;
        Some(state.instance(state.find_instance(id)?).number as f64)
    }

    pub fn instances(&self, process_id: Option<String>) -> String {
        to_json(&self.engine.instances(process_id.as_deref()))
    }

    pub fn waiting(&mut self, filter: JsValue) -> Answer<String> {
        let (mut waits, mut volume) = (Vec::new(), Volume::default());
        self.engine.for_each_wait(&from_js(filter)?, &mut |wait| {
            if let WaitKind::Job { variables, .. } | WaitKind::User { variables, .. } = &wait.kind {
                volume.add(variables);
            }
            waits.push(wait);
            volume.bytes <= records::MAX_LISTED_BYTES
        });
        if volume.bytes > records::MAX_LISTED_BYTES {
            return Err(thrown(records::too_many_waits()));
        }
        Ok(self.reporter.slots.pack_waits(waits))
    }

    /// As `report`, for a report of nothing but the open jobs.
    pub fn jobs(&mut self) -> usize {
        self.reporter.write_open_jobs(&self.engine.runtime().state);
        self.reporter.address()
    }

    pub fn stats(&self) -> Answer<JsValue> {
        to_js(&self.engine.stats())
    }

    /// Gives each summary with its cursor, and the cursor of the next page.
    pub fn find(&mut self, filter: &str, limit: usize) -> Answer<String> {
        let page = self
            .engine
            .find(&parse_record(filter.as_bytes()).map_err(thrown)?, limit);
        let items = Vec::from_iter(page.items.iter().map(|summary| (summary, summary.cursor)));
        Ok(to_json(&(items, page.next)))
    }

    pub fn summary(&mut self, instance_id: &str) -> Option<String> {
        let summary = self.engine.summary(instance_id)?;
        Some(to_json(&(&summary, summary.cursor)))
    }

    pub fn document(&self, process_id: &str, version: u32) -> Option<String> {
        self.engine.document(process_id, version)
    }

    pub fn deployments(&self) -> String {
        to_json(&self.engine.deployments())
    }

    pub fn tasks(&mut self, filter: &str, limit: usize) -> Answer<String> {
        let page = self
            .engine
            .tasks(&parse_record(filter.as_bytes()).map_err(thrown)?, limit);
        Ok(self.reporter.slots.pack_tasks(page))
    }

    pub fn assign(&mut self, wait_id: &str, assignee: Option<String>, if_unassigned: bool) -> Answer<()> {
        self.engine
            .assign(wait_id, assignee.as_deref(), if_unassigned)
            .map_err(thrown)
    }

    /// With neither, nobody is acting.
    #[wasm_bindgen(js_name = setActor)]
    pub fn set_actor(&mut self, by: Option<String>, reason: Option<String>) {
        let is_given = by.is_some() || reason.is_some();
        self.engine
            .set_actor(is_given.then_some(crate::api::Actor { by, reason }));
    }

    #[wasm_bindgen(js_name = summarizeOutcomes)]
    pub fn summarize_outcomes(&mut self) {
        self.engine.summarize_outcomes();
    }

    #[wasm_bindgen(js_name = lastSeq)]
    pub fn last_seq(&self) -> f64 {
        self.engine.last_seq() as f64
    }

    /// The first half of the text's SHA-256, in hexadecimal. JavaScript's own digest is asynchronous.
    pub fn digest(&self, text: &str) -> String {
        let hash = Sha256::digest(text.as_bytes());
        hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
