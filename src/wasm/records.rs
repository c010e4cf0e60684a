//! A store's records cross one at a time, because a WebAssembly memory would never give back the room for all of them.

use crate::api::{Error, ErrorCode};
use crate::engine::Engine;
use crate::snapshot::Records;
use js_sys::Array;
use std::borrow::Cow;
use std::io;
use wasm_bindgen::{JsCast, JsValue};

/// No JavaScript string can be much longer.
const MAX_TEXT_BYTES: usize = 500 << 20;
/// A list of waits is copied several times on its way out, and must fit beside a full engine.
pub const MAX_LISTED_BYTES: usize = 200 << 20;

/// Pairs of a key and a text.
pub struct HostRecords(pub Array);

impl Records for HostRecords {
    fn count(&self) -> usize {
        self.0.length() as usize
    }

    fn key(&self, position: usize) -> Cow<'_, str> {
        self.part(position, 0).into()
    }

    fn text(&self, position: usize) -> Cow<'_, str> {
        self.part(position, 1).into()
    }
}

impl HostRecords {
    /// What is not a pair of texts reads as empty, which no record is.
    fn part(&self, position: usize, index: u32) -> String {
        let pair = self.0.get(position as u32).dyn_into::<Array>();
        pair.ok()
            .and_then(|pair| pair.get(index).as_string())
            .unwrap_or_default()
    }
}

pub fn changes(engine: &mut Engine, time_counts: bool) -> Array {
    let changes = Array::new();
    engine.write_changes(time_counts, &mut |key, text| {
        changes.push(&Array::of2(&key.into(), &text.map_or(JsValue::NULL, JsValue::from)));
    });
    changes
}

pub fn snapshot(engine: &Engine) -> Result<String, Error> {
    let mut text = BoundedText(Vec::new());
    engine.write_snapshot(&mut text).map_err(|_| {
        too_large(
            "snapshotBytes",
            "a snapshot would be longer than a JavaScript string can be",
        )
    })?;
    Ok(String::from_utf8(text.0).unwrap_or_default())
}

pub fn too_many_waits() -> Error {
    too_large(
        "listedBytes",
        "the waits hold over 200 MiB of variables: ask for those of one instance or element",
    )
}

fn too_large(limit: &str, message: &str) -> Error {
    Error::new(ErrorCode::LimitExceeded, message).with("limit", limit)
}

struct BoundedText(Vec<u8>);

impl io::Write for BoundedText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_TEXT_BYTES || self.0.try_reserve(bytes.len()).is_err() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
