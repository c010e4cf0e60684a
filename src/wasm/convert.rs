use super::Answer;
use crate::api::{Diagnostic, Error, Variables, parse_json, parse_record};
use js_sys::JSON;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

/// An error as the plain object that TypeScript turns into an `EngineError`.
pub fn thrown(error: Error) -> JsValue {
    #[derive(Serialize)]
    struct Refusal {
        code: &'static str,
        message: String,
        diagnostics: Vec<Diagnostic>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        details: BTreeMap<String, String>,
    }
    let refusal = Refusal {
        code: error.code.as_str(),
        message: error.message,
        diagnostics: error.diagnostics,
        details: error.details,
    };
    to_js(&refusal).unwrap_or_else(|failure| failure)
}

pub fn from_js<T: DeserializeOwned + Default>(value: JsValue) -> Answer<T> {
    if value.is_undefined() {
        return Ok(T::default());
    }
    parse_record(String::from(JSON::stringify(&value)?).as_bytes()).map_err(thrown)
}

pub fn to_js(value: &impl Serialize) -> Answer<JsValue> {
    JSON::parse(&to_json(value))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn variables(json: Option<String>) -> Answer<Variables> {
    match json {
        Some(json) => parse_json(json.as_bytes()).map_err(thrown),
        None => Ok(Variables::default()),
    }
}

pub fn with_texts<T>(list: JsValue, action: impl FnOnce(&[&str]) -> T) -> Answer<T> {
    let texts: Vec<String> = from_js(list)?;
    Ok(action(&Vec::from_iter(texts.iter().map(String::as_str))))
}
