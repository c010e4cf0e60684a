//! Writes values as `JSON.stringify` does, but refuses those that it would silently lose.

use super::excerpts::StandIn;
use crate::formula::json_number;
use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::promise::Promise;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsBigInt, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, JsVariant, js_string,
};
use serde::Serialize;

/// Above the engine's limit on nesting, which has the better message.
pub const MAX_DEPTH: usize = 320;
/// A sparse array can be far longer than the memory it takes.
const MAX_BYTES: usize = 64 << 20;

/// Appends `value`, or null for what has no JSON. Refusals start their path with `name`.
pub fn write(name: &PropertyKey, value: JsValue, json: &mut Vec<u8>, context: &mut Context) -> JsResult<()> {
    Writer {
        json,
        context,
        name,
        path: Vec::new(),
        open: Vec::new(),
    }
    .value_or_null(value)
}

pub fn write_name(name: &PropertyKey, json: &mut Vec<u8>) {
    match name {
        PropertyKey::String(name) => append_string(name, json),
        index => append(&index.to_string(), json),
    }
    json.push(b':');
}

fn text(name: &PropertyKey) -> String {
    match name {
        PropertyKey::String(name) => name.to_std_string_lossy(),
        other => other.to_string(),
    }
}

fn append_string(text: &JsString, json: &mut Vec<u8>) {
    match text
        .as_str()
        .as_latin1()
        .filter(|bytes| bytes.is_ascii())
        .map(str::from_utf8)
    {
        Some(Ok(ascii)) => append(&ascii, json),
        _ => append(&text.to_std_string_lossy(), json),
    }
}

fn append(value: &impl Serialize, json: &mut Vec<u8>) {
    // Writing a string or a number into memory cannot fail.
    let _ = serde_json::to_writer(json, value);
}

struct Writer<'a> {
    json: &'a mut Vec<u8>,
    context: &'a mut Context,
    name: &'a PropertyKey,
    path: Vec<PropertyKey>,
    open: Vec<JsObject>,
}

impl Writer<'_> {
    fn value_or_null(&mut self, value: JsValue) -> JsResult<()> {
        if !self.value(value)? {
            self.json.extend_from_slice(b"null");
        }
        Ok(())
    }

    /// Gives false, with nothing written, for undefined, functions and symbols.
    fn value(&mut self, value: JsValue) -> JsResult<bool> {
        match self.simplified(value)?.variant() {
            JsVariant::Undefined | JsVariant::Symbol(_) => return Ok(false),
            JsVariant::Object(object) if object.is_callable() => return Ok(false),
            JsVariant::Object(object) => self.object(&object)?,
            JsVariant::Null => self.json.extend_from_slice(b"null"),
            JsVariant::Boolean(value) => append(&value, self.json),
            JsVariant::String(value) => append_string(&value, self.json),
            JsVariant::Integer32(value) => append(&value, self.json),
            JsVariant::Float64(value) if value.is_nan() => return Err(self.refusal("is NaN")),
            JsVariant::Float64(value) if value.is_infinite() => return Err(self.refusal("is Infinity")),
            JsVariant::Float64(value) => append(&json_number(value), self.json),
            JsVariant::BigInt(_) => return Err(self.refusal("is a bigint")),
        }
        Ok(true)
    }

    /// Applies `toJSON`, and unwraps the likes of `new Number(1)`.
    fn simplified(&mut self, mut value: JsValue) -> JsResult<JsValue> {
        let Some(object) = value.as_object().filter(|object| !object.is::<StandIn>()) else {
            return Ok(value);
        };
        if let Some(convert) = object.get(js_string!("toJSON"), self.context)?.as_callable() {
            let key = JsString::from(self.path.last().map(text).unwrap_or_default());
            value = convert.call(&value, &[key.into()], self.context)?;
        }
        match value.as_object() {
            Some(boxed) if boxed.is::<JsString>() => value.to_string(self.context).map(JsValue::from),
            Some(boxed) if boxed.is::<f64>() || boxed.is::<bool>() || boxed.is::<JsBigInt>() => {
                value.to_primitive(self.context, boa_engine::value::PreferredType::Number)
            }
            _ => Ok(value),
        }
    }

    fn object(&mut self, object: &JsObject) -> JsResult<()> {
        let fault = match object {
            _ if object.is::<OrderedMap<JsValue>>() => Some("is a Map"),
            _ if object.is::<OrderedSet>() => Some("is a Set"),
            _ if object.is::<Promise>() => Some("is a Promise"),
            _ if self.open.contains(object) => Some("is a cycle"),
            _ if self.open.len() > MAX_DEPTH => Some("is nested too deeply"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(self.refusal(fault));
        }
        self.open.push(object.clone());
        if object.is_array() {
            self.items(object)
        } else {
            self.members(object)
        }?;
        self.open.pop();
        Ok(())
    }

    fn items(&mut self, array: &JsObject) -> JsResult<()> {
        self.json.push(b'[');
        for index in 0..array.get(js_string!("length"), self.context)?.to_u32(self.context)? {
            if index > 0 {
                self.json.push(b',');
            }
            let item = self.enter(array, index.into())?;
            self.value_or_null(item)?;
            self.path.pop();
        }
        self.json.push(b']');
        Ok(())
    }

    fn members(&mut self, object: &JsObject) -> JsResult<()> {
        self.json.push(b'{');
        let first = self.json.len();
        for key in object.own_property_keys(self.context)? {
            let enumerable = object
                .borrow()
                .properties()
                .get(&key)
                .and_then(|property| property.enumerable());
            if matches!(key, PropertyKey::Symbol(_)) || enumerable == Some(false) {
                continue;
            }
            let start = self.json.len();
            if start > first {
                self.json.push(b',');
            }
            write_name(&key, self.json);
            let member = self.enter(object, key)?;
            if !self.value(member)? {
                self.json.truncate(start);
            }
            self.path.pop();
        }
        self.json.push(b'}');
        Ok(())
    }

    fn enter(&mut self, object: &JsObject, key: PropertyKey) -> JsResult<JsValue> {
        if self.json.len() > MAX_BYTES {
            return Err(self.refusal("is too large"));
        }
        self.path.push(key.clone());
        object.get(key, self.context)
    }

    fn refusal(&self, fault: &str) -> JsError {
        let step = |key: &PropertyKey| match key {
            PropertyKey::Index(index) => format!("[{}]", index.get()),
            name => format!(".{}", text(name)),
        };
        let path: String = self.path.iter().map(step).collect();
        let message = format!("{}{path} {fault}, which JSON cannot hold", text(self.name));
        JsNativeError::typ().with_message(message).into()
    }
}
