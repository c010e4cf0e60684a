//! What programs see of the world: the request's time and seed, dates, `execution`, `BpmnError` and `console`.

use super::dates;
use boa_engine::context::time::{Clock, JsInstant};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

/// It keeps its own references to built-ins, because variables may shadow their names. The four that it removes
/// would show the garbage collector's timing or share state between evaluations.
const PRELUDE: &str = "(note, readDate) => ((global, { hasOwn, defineProperty }, { construct }, Native, TypeError) => {
    global.BpmnError = class BpmnError extends Error {
        constructor(code, message, variables) {
            super(message ?? '');
            this.code = code;
            this.variables = variables;
        }
    };
    BpmnError.prototype.name = 'BpmnError';
    const parse = (text) => readDate(`${text}`, Native.parse(text));
    global.Date = Native.prototype.constructor = function Date(...parts) {
        if (!new.target) return Native();
        return construct(Native, parts.length === 1 && typeof parts[0] === 'string' ? [parse(parts[0])] : parts, new.target);
    };
    Date.prototype = Native.prototype;
    for (const [name, value] of [['now', Native.now], ['UTC', Native.UTC], ['parse', parse]]) {
        defineProperty(Date, name, { value, writable: true, configurable: true });
    }
    global.execution = {
        __proto__: new Proxy({}, {
            get(plain, name) {
                if (typeof name !== 'string' || name === 'toJSON' || name in plain) return plain[name];
                throw new TypeError(`execution.${name} is not known here`);
            },
        }),
        hasVariable: (name) => hasOwn(global, name),
        getVariable: (name) => hasOwn(global, name) ? global[name] : null,
        setVariable(name, value) {
            note(name);
            defineProperty(global, name, { value, writable: true, enumerable: true, configurable: true });
        },
    };
    global.console = {};
    const ignore = () => {};
    for (const name of ('assert clear count countReset debug dir dirxml error group groupCollapsed groupEnd info log '
        + 'table time timeEnd timeLog trace warn').split(' ')) console[name] = ignore;
    for (const name of ['WeakRef', 'FinalizationRegistry', 'Atomics', 'SharedArrayBuffer']) delete global[name];
    return BpmnError.prototype;
})(globalThis, Object, Reflect, Date, TypeError)";

#[derive(Default)]
pub struct World {
    pub now: Cell<i64>,
    pub seed: Cell<u64>,
    /// The names given to `setVariable`.
    pub set: RefCell<HashSet<PropertyKey>>,
}

impl Clock for World {
    fn now(&self) -> JsInstant {
        JsInstant::new(0, 0)
    }

    fn system_time_millis(&self) -> i64 {
        self.now.get()
    }
}

impl World {
    /// SplitMix64, whose state is any 64 bits.
    fn random(&self) -> f64 {
        self.seed.set(self.seed.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let mut bits = self.seed.get();
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// Gives the prototype of `BpmnError`.
pub fn install(world: Rc<World>, context: &mut Context) -> JsResult<JsObject> {
    context.insert_data(world);
    let random = NativeFunction::from_fn_ptr(|_, _, context| {
        Ok(context
            .get_data::<Rc<World>>()
            .map_or(JsValue::nan(), |world| world.random().into()))
    });
    let random = FunctionObjectBuilder::new(context.realm(), random)
        .name("random")
        .build();
    context
        .intrinsics()
        .objects()
        .math()
        .set(js_string!("random"), random, true, context)?;
    let note = NativeFunction::from_fn_ptr(|_, arguments, context| {
        let name = arguments.get_or_undefined(0).to_property_key(context)?;
        context
            .get_data::<Rc<World>>()
            .map(|world| world.set.borrow_mut().insert(name));
        Ok(JsValue::undefined())
    });
    let note = FunctionObjectBuilder::new(context.realm(), note).build().into();
    let read_date = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(dates::read))
        .build()
        .into();
    let prelude = context.eval(Source::from_bytes(PRELUDE))?.to_object(context)?;
    prelude
        .call(&JsValue::undefined(), &[note, read_date], context)?
        .to_object(context)
}
