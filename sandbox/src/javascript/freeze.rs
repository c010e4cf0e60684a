//! Freezes every built-in that a program can reach.

use boa_engine::object::{FunctionObjectBuilder, IntegrityLevel};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use std::collections::HashSet;

pub fn freeze_built_ins(globals: &JsObject, context: &mut Context) -> JsResult<()> {
    let unnamed = unnamed_built_ins(context);
    let mut inherited = HashSet::from([globals.clone()]);
    inherited.extend(unnamed.iter().cloned());
    let mut seen = HashSet::from([context.global_object()]);
    let mut pending = [unnamed, vec![globals.clone()]].concat();
    let mut found = Vec::new();
    while let Some(object) = pending.pop() {
        if !seen.insert(object.clone()) {
            continue;
        }
        for (key, property) in properties(&object, context)? {
            let members = [property.value(), property.get(), property.set()];
            pending.extend(members.into_iter().flatten().filter_map(JsValue::as_object));
            if key == PropertyKey::from(js_string!("prototype")) {
                inherited.extend(property.value().and_then(JsValue::as_object));
            }
        }
        pending.extend(object.prototype());
        found.push(object);
    }
    for object in found {
        if inherited.contains(&object) {
            keep_overridable(&object, context)?;
        }
        object.set_integrity_level(IntegrityLevel::Frozen, context)?;
    }
    Ok(())
}

/// Those that are reached only through values, such as the prototype of `[].values()`.
fn unnamed_built_ins(context: &Context) -> Vec<JsObject> {
    let (objects, constructors) = (context.intrinsics().objects(), context.intrinsics().constructors());
    let iterators = objects.iterator_prototypes();
    vec![
        iterators.array(),
        iterators.async_from_sync_iterator(),
        iterators.async_iterator(),
        iterators.iterator_helper(),
        iterators.map(),
        iterators.regexp_string(),
        iterators.set(),
        iterators.string(),
        iterators.wrap_for_valid_iterator(),
        constructors.async_function().prototype(),
        constructors.async_generator_function().prototype(),
        constructors.generator_function().prototype(),
        objects.throw_type_error().into(),
    ]
}

fn properties(object: &JsObject, context: &mut Context) -> JsResult<Vec<(PropertyKey, PropertyDescriptor)>> {
    let keys = object.own_property_keys(context)?;
    let object = object.borrow();
    Ok(keys
        .into_iter()
        .filter_map(|key| object.properties().get(&key).map(|property| (key, property)))
        .collect())
}

/// A read-only property also forbids assignment on everything that inherits it, as in `error.name = 'X'`.
/// So each becomes an accessor, whose setter gives the heir a property of its own.
fn keep_overridable(prototype: &JsObject, context: &mut Context) -> JsResult<()> {
    for (key, property) in properties(prototype, context)? {
        let (Some(value), Some(true), Some(true)) = (property.value(), property.writable(), property.configurable())
        else {
            continue;
        };
        let get = NativeFunction::from_copy_closure_with_captures(|_, _, value, _| Ok(value.clone()), value.clone());
        let set = NativeFunction::from_copy_closure_with_captures(set_on_heir, JsValue::from(key.clone()));
        let accessor = PropertyDescriptor::builder()
            .get(frozen(get, context)?)
            .set(frozen(set, context)?);
        prototype.define_property_or_throw(key, accessor.configurable(false), context)?;
    }
    Ok(())
}

fn set_on_heir(heir: &JsValue, arguments: &[JsValue], key: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if let Some(heir) = heir.as_object() {
        heir.create_data_property(
            key.to_property_key(context)?,
            arguments.get_or_undefined(0).clone(),
            context,
        )?;
    }
    Ok(JsValue::undefined())
}

fn frozen(function: NativeFunction, context: &mut Context) -> JsResult<JsValue> {
    let function = FunctionObjectBuilder::new(context.realm(), function).build();
    function.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(function.into())
}
