//! The verifier as JavaScript sees it.

use super::allocator::Account;
use super::convert::{from_js, thrown, to_json};
use super::host::{Host, HostedSandbox};
use super::{Answer, Engine};
use crate::api::{Error, Options};
use crate::change::diff::diff;
use crate::verify;
use js_sys::{Array, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// One search.
#[wasm_bindgen]
pub struct Verifier {
    search: verify::Verifier,
    account: Account,
}

#[wasm_bindgen]
impl Verifier {
    /// Each of the `sources` is a text, or a file's bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(sources: Array, options: JsValue, host: Host) -> Answer<Verifier> {
        let account = Account::default();
        account.use_now();
        let engine = empty_engine(Options::default(), host);
        let texts = texts_of(&engine, &sources)?;
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let search = verify::Verifier::on(engine, &texts, from_js(options)?).map_err(thrown)?;
        Ok(Self { search, account })
    }

    /// Makes up to so many moves, and returns whether the search is over.
    pub fn run(&mut self, budget: u32) -> bool {
        self.account.use_now();
        self.search.run(budget)
    }

    pub fn states(&self) -> u32 {
        self.search.states()
    }

    pub fn finish(&mut self) -> String {
        self.account.use_now();
        to_json(&self.search.finish())
    }
}

/// Compares the old document in `sources` with the new one. `names` is a migration's map.
#[wasm_bindgen(js_name = diffDocuments)]
pub fn diff_documents(sources: Array, names: JsValue, max_states: usize, host: Host) -> Answer<String> {
    let account = Account::default();
    account.use_now();
    let mut engine = empty_engine(Options::default(), host);
    let [old, new] = &texts_of(&engine, &sources)?[..] else {
        return Err(thrown(Error::argument("a diff takes two documents")));
    };
    let found = diff(&mut engine.runtime_mut(), [old, new], &from_js(names)?, max_states);
    Ok(to_json(&found.map_err(thrown)?))
}

pub fn empty_engine(options: Options, host: Host) -> Engine {
    Engine::hosted(options, Rc::new(HostedSandbox(Rc::new(host))), Rc::new(|| 0))
}

pub fn texts_of(engine: &Engine, sources: &Array) -> Answer<Vec<String>> {
    let mut texts = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let text = match source.as_string() {
            Some(text) => Ok(text),
            None => engine.decode(&Uint8Array::new(&source).to_vec()),
        };
        texts.push(text.map_err(|error| thrown(error.with("source", index.to_string())))?);
    }
    Ok(texts)
}
