//! The calls of a host that lists all of its models each time that it loads the engine.

use super::convert::{from_js, thrown};
use super::{Answer, Core};
use crate::engine::listing::Selection;
use crate::model::Document;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[derive(Default)]
pub struct Listing {
    /// Listed, and not yet deployed.
    documents: Vec<Rc<Document>>,
    deployed: Option<Selection>,
}

#[wasm_bindgen]
impl Core {
    pub fn list(&mut self, text: &str, options: JsValue) -> Answer<()> {
        let document = self.engine.compile(text, from_js(options)?).map_err(thrown)?;
        self.listing.documents.push(document);
        Ok(())
    }

    #[wasm_bindgen(js_name = listBytes)]
    pub fn list_bytes(&mut self, bytes: &[u8], options: JsValue) -> Answer<()> {
        self.list(&self.engine.decode(bytes).map_err(thrown)?, options)
    }

    #[wasm_bindgen(js_name = deployListed)]
    pub fn deploy_listed(&mut self) -> Answer<()> {
        let documents = std::mem::take(&mut self.listing.documents);
        self.listing.deployed = Some(self.engine.deploy_listed(&documents).map_err(thrown)?);
        self.remove_unlisted();
        Ok(())
    }

    #[wasm_bindgen(js_name = removeUnlisted)]
    pub fn remove_unlisted(&mut self) {
        if let Some(listed) = &self.listing.deployed {
            self.engine.remove_unlisted(listed);
        }
    }

    #[wasm_bindgen(js_name = emptyFrom)]
    pub fn empty_from(&self) -> Option<f64> {
        self.engine.empty_from().map(|time| time as f64)
    }
}
