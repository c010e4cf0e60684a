//! The calls that deploy documents, start instances and answer their waits.

use super::convert::{self, from_js, thrown, to_js, to_json};
use super::{Answer, Core};
use crate::api::{JobError, Message, Signal, parse_record};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    pub fn deploy(&mut self, text: &str, options: JsValue) -> Answer<JsValue> {
        to_js(&self.engine.deploy(text, from_js(options)?).map_err(thrown)?)
    }

    #[wasm_bindgen(js_name = deployBytes)]
    pub fn deploy_bytes(&mut self, bytes: &[u8], options: JsValue) -> Answer<JsValue> {
        to_js(&self.engine.deploy_bytes(bytes, from_js(options)?).map_err(thrown)?)
    }

    pub fn undeploy(&mut self, process_id: &str, version: Option<u32>) -> Answer<()> {
        self.engine.undeploy(process_id, version).map_err(thrown)
    }

    pub fn references(&self, process_id: &str, version: Option<u32>) -> Answer<String> {
        Ok(to_json(&self.engine.references(process_id, version).map_err(thrown)?))
    }

    /// Gives the number of the instance.
    pub fn start(&mut self, process_id: &str, variables: Option<String>, options: JsValue) -> Answer<f64> {
        let (number, _) = self
            .engine
            .start_numbered(process_id, convert::variables(variables)?, from_js(options)?)
            .map_err(thrown)?;
        Ok(number as f64)
    }

    pub fn publish(&mut self, message: JsValue, variables: Option<String>) -> Answer<JsValue> {
        let message = Message {
            variables: convert::variables(variables)?,
            ..from_js(message)?
        };
        to_js(&self.engine.publish(message).map_err(thrown)?)
    }

    pub fn broadcast(&mut self, name: String, variables: Option<String>) -> Answer<JsValue> {
        to_js(
            &self
                .engine
                .broadcast(Signal {
                    name,
                    variables: convert::variables(variables)?,
                })
                .map_err(thrown)?,
        )
    }

    pub fn complete(&mut self, wait_id: &str, variables: Option<String>) -> Answer<()> {
        self.engine
            .complete(wait_id, convert::variables(variables)?)
            .map_err(thrown)
    }

    #[wasm_bindgen(js_name = completeJob)]
    pub fn complete_job(&mut self, number: f64, variables: Option<String>) -> Answer<()> {
        self.engine
            .complete_job(number as u64, convert::variables(variables)?)
            .map_err(thrown)
    }

    pub fn fail(
        &mut self,
        wait_id: &str,
        code: Option<String>,
        message: String,
        variables: Option<String>,
        causes: &str,
    ) -> Answer<()> {
        self.engine
            .fail(
                wait_id,
                JobError {
                    code,
                    message,
                    variables: convert::variables(variables)?,
                    causes: parse_record(causes.as_bytes()).map_err(thrown)?,
                },
            )
            .map_err(thrown)
    }

    #[wasm_bindgen(js_name = refuseResult)]
    pub fn refuse_result(&mut self, job_id: &str) -> Answer<()> {
        self.engine.refuse_result(job_id).map_err(thrown)
    }

    pub fn choose(&mut self, choice_id: &str, flow_ids: JsValue) -> Answer<()> {
        convert::with_texts(flow_ids, |ids| self.engine.choose(choice_id, ids))?.map_err(thrown)
    }

    /// `element_ids` is a list, or undefined for all.
    #[wasm_bindgen(js_name = pauseAt)]
    pub fn pause_at(&mut self, element_ids: JsValue) -> Answer<()> {
        if element_ids.is_undefined() {
            self.engine.pause_everywhere();
            return Ok(());
        }
        convert::with_texts(element_ids, |ids| self.engine.pause_at(ids))
    }

    pub fn serve(&mut self, names: JsValue) -> Answer<()> {
        convert::with_texts(names, |names| self.engine.serve(names))
    }

    pub fn retry(&mut self, incident_id: &str, variables: Option<String>) -> Answer<()> {
        self.engine
            .retry(incident_id, convert::variables(variables)?)
            .map_err(thrown)
    }

    pub fn activate(
        &mut self,
        instance_id: &str,
        element_id: &str,
        variables: Option<String>,
        track_id: Option<String>,
    ) -> Answer<()> {
        self.engine
            .activate(
                instance_id,
                element_id,
                convert::variables(variables)?,
                track_id.as_deref(),
            )
            .map_err(thrown)
    }

    pub fn cancel(&mut self, instance_id: &str) -> Answer<()> {
        self.engine.cancel(instance_id).map_err(thrown)
    }

    #[wasm_bindgen(js_name = setVariables)]
    pub fn set_variables(&mut self, instance_id: &str, variables: Option<String>) -> Answer<()> {
        self.engine
            .set_variables(instance_id, convert::variables(variables)?)
            .map_err(thrown)
    }
}
