//! Turns what a program threw into a [`Failure`].

use super::realm::Realm;
use super::to_json;
use crate::wire::{Compiled, Failure};
use boa_engine::builtins::error::Error;
use boa_engine::error::{EngineError, RuntimeLimitError};
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};
use serde_json::Map;

/// The interpreter would not compile what its parser had accepted.
pub fn refused(error: JsError) -> Failure {
    Failure::Syntax {
        message: error.to_string(),
        line: 1,
        column: 1,
    }
}

pub fn explain(error: JsError, compiled: &Compiled, realm: &mut Realm) -> Failure {
    // Looking at a thrown value may run the program's getters, which may throw in turn.
    classify(error, compiled, realm)
        .or_else(|second| classify(second, compiled, realm))
        .unwrap_or_else(|third| match third.as_engine() {
            Some(stop) => exhausted(stop),
            None => Failure::Thrown {
                message: "it threw a value that cannot be described".into(),
            },
        })
}

fn classify(error: JsError, compiled: &Compiled, realm: &mut Realm) -> JsResult<Failure> {
    if let Some(stop) = error.as_engine() {
        return Ok(exhausted(stop));
    }
    let context = &mut realm.context;
    let thrown = error.into_opaque(context)?;
    let message = match thrown.as_object() {
        Some(object) if inherits(&object, &realm.bpmn_error) => return bpmn_error(&object, context),
        Some(object) if !object.is::<Error>() => {
            let mut json = Vec::new();
            to_json::write(&js_string!("thrown").into(), thrown, &mut json, context)?;
            String::from_utf8_lossy(&json).into_owned()
        }
        _ => text(&thrown, context)?,
    };
    // A local that is read before its declaration gives the same message.
    let is_variable = |name: &&str| {
        compiled
            .reads
            .as_ref()
            .is_none_or(|paths| paths.iter().any(|path| path[0] == *name))
    };
    let name = message
        .strip_prefix("ReferenceError: ")
        .and_then(|rest| rest.strip_suffix(" is not defined"));
    Ok(match name.filter(is_variable) {
        Some(name) => Failure::Unset { name: name.into() },
        None => Failure::Thrown { message },
    })
}

fn exhausted(stop: &EngineError) -> Failure {
    let message = match stop {
        EngineError::RuntimeLimit(RuntimeLimitError::LoopIteration) => {
            "it ran out of fuel (the limit scriptFuel)".into()
        }
        EngineError::RuntimeLimit(_) => "it ran out of stack".into(),
        other => format!("it stopped the interpreter: {other}"),
    };
    Failure::Exhausted { message }
}

fn inherits(object: &JsObject, prototype: &JsObject) -> bool {
    std::iter::successors(object.prototype(), JsObject::prototype).any(|ancestor| ancestor == *prototype)
}

fn bpmn_error(error: &JsObject, context: &mut Context) -> JsResult<Failure> {
    let misuse = |message: &str| {
        Ok(Failure::Thrown {
            message: format!("TypeError: {message}"),
        })
    };
    let code = error.get(js_string!("code"), context)?;
    if code.is_null_or_undefined() {
        return misuse("a BpmnError needs a code");
    }
    let mut json = Vec::new();
    let name = js_string!("variables");
    to_json::write(&name.clone().into(), error.get(name, context)?, &mut json, context)?;
    let Ok(variables) = serde_json::from_slice::<Option<Map<_, _>>>(&json) else {
        return misuse("the variables of a BpmnError must be an object, less than 128 levels deep");
    };
    let message = text(&error.get(js_string!("message"), context)?, context)?;
    Ok(Failure::BpmnError {
        code: text(&code, context)?,
        message,
        variables: variables.unwrap_or_default(),
    })
}

fn text(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(value.to_string(context)?.to_std_string_lossy())
}
