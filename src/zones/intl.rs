//! The rules of named zones, from the host's `Intl`, so that no database has to be downloaded.

use js_sys::{Object, Reflect};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, Debug)]
    #[wasm_bindgen(js_namespace = Intl)]
    type DateTimeFormat;

    #[wasm_bindgen(constructor, catch, js_namespace = Intl)]
    fn new(locale: &str, options: &Object) -> Result<DateTimeFormat, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn format(this: &DateTimeFormat, milliseconds: f64) -> Result<String, JsValue>;
}

const MAX_KEPT: usize = 64;

thread_local! {
    /// Making a format takes far longer than using one.
    static KEPT: RefCell<Vec<(String, Option<Rules>)>> = const { RefCell::new(Vec::new()) };
}

/// A format whose text ends in the offset, as in `1/31/2030, GMT+01:00`.
#[derive(Clone, Debug)]
pub struct Rules(DateTimeFormat);

impl Rules {
    pub fn of(name: &str) -> Option<Self> {
        KEPT.with_borrow_mut(|kept| {
            if let Some((_, rules)) = kept.iter().find(|(known, _)| known == name) {
                return rules.clone();
            }
            if kept.len() >= MAX_KEPT {
                kept.clear();
            }
            let rules = Self::make(name).ok();
            kept.push((name.into(), rules.clone()));
            rules
        })
    }

    fn make(name: &str) -> Result<Self, JsValue> {
        let options = Object::new();
        Reflect::set(&options, &"timeZone".into(), &name.into())?;
        Reflect::set(&options, &"timeZoneName".into(), &"longOffset".into())?;
        DateTimeFormat::new("en-US", &options).map(Self)
    }

    pub fn offset_at(&self, time: i64) -> i32 {
        let text = self.0.format(time as f64 * 1000.0).unwrap_or_default();
        let mut offset = text.rsplit("GMT").next().unwrap_or_default().chars();
        // UTC itself may have neither a sign nor digits, and hosts differ in the character for minus.
        let sign = if offset.next() == Some('+') { 1 } else { -1 };
        let mut seconds = 0;
        for (part, unit) in offset.as_str().split(':').zip([3600, 60, 1]) {
            seconds += unit * part.parse().unwrap_or(0);
        }
        sign * seconds
    }
}
