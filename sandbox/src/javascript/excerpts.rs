//! Stands in for a list or an object of which only some parts were sent.
//!
//! The parts are the stand-in's own properties. Reading any other reaches its prototype, a proxy that notes the need
//! and throws. `reads.rs` has made sure that the program does nothing else with it.

use super::realm::{Given, ordinary};
use crate::needs;
use crate::wire::{Excerpt, Need, SIZE};
use boa_engine::object::builtins::JsProxy;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};

/// Holds the index of its excerpt.
#[derive(Trace, Finalize, JsData)]
pub struct StandIn(usize);

/// Replaces the object of each excerpt's parts with its stand-in.
pub fn install(excerpts: &[Excerpt], variables: &mut [Given], context: &mut Context) -> JsResult<()> {
    if excerpts.is_empty() {
        return Ok(());
    }
    let proxy = JsProxy::builder(JsObject::with_null_proto()).get(ask).build(context)?;
    let proxy = JsObject::from(proxy);
    for (index, excerpt) in excerpts.iter().enumerate() {
        let mut path = excerpt.path.iter().map(|name| key(name));
        let name = path.next();
        let Some(variable) = variables.iter_mut().find(|given| Some(&given.name) == name.as_ref()) else {
            continue;
        };
        let (mut holder, mut parts) = (None, variable.value.to_object(context)?);
        for name in path {
            let inner = parts.get(name.clone(), context)?.to_object(context)?;
            holder = Some((parts, name));
            parts = inner;
        }
        let stand_in = JsObject::from_proto_and_data(proxy.clone(), StandIn(index));
        fill(&stand_in, excerpt, &parts, context)?;
        match holder {
            Some((object, name)) => _ = object.insert_property(name, ordinary(stand_in.into())),
            None => variable.value = stand_in.into(),
        }
        variable.is_partial = true;
    }
    Ok(())
}

fn fill(stand_in: &JsObject, excerpt: &Excerpt, parts: &JsObject, context: &mut Context) -> JsResult<()> {
    let constructors = context.intrinsics().constructors();
    let inherited = if excerpt.is_list {
        constructors.array().prototype()
    } else {
        constructors.object().prototype()
    };
    for name in excerpt.keys.iter().map(|name| key(name)) {
        // What the whole would inherit stays unknown. It is then asked for twice, which brings the whole.
        if parts.has_own_property(name.clone(), context)? || !inherited.has_property(name.clone(), context)? {
            stand_in.insert_property(name.clone(), ordinary(parts.get(name, context)?));
        }
    }
    if excerpt.is_list {
        stand_in.insert_property(js_string!("length"), hidden(excerpt.size));
    }
    // JUEL's library reads these two.
    stand_in.insert_property(key(SIZE), hidden(excerpt.size));
    let kind = JsString::from(if excerpt.is_list { "list" } else { "map" });
    stand_in.insert_property(js_string!("\0excerpt"), hidden(kind));
    Ok(())
}

/// The proxy's `get`, whose arguments are its target, the key and the stand-in.
fn ask(_: &JsValue, arguments: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let name = arguments.get_or_undefined(1).as_string();
    let name = name.and_then(|name| name.to_std_string().ok());
    let stand_in = arguments.get_or_undefined(2).as_object();
    let index = stand_in.and_then(|object| object.downcast_ref::<StandIn>().map(|stand_in| stand_in.0));
    needs::note(match (index, name) {
        (Some(index), Some(name)) => Need::Part(index, name),
        _ => Need::Whole,
    });
    Err(JsNativeError::error().into())
}

fn key(name: &str) -> PropertyKey {
    JsString::from(name).into()
}

fn hidden(value: impl Into<JsValue>) -> PropertyDescriptor {
    let property = PropertyDescriptor::builder().value(value);
    property.writable(false).enumerable(false).configurable(false).build()
}
