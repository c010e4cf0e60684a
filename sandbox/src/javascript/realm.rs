//! A boa context whose global object is emptied and refilled for each evaluation.

use super::freeze::freeze_built_ins;
use super::globals::{self, World};
use super::{excerpts, failure, from_json};
use crate::java;
use crate::language::Inputs;
use crate::wire::{Compiled, Failure, Status};
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::context::{HostHooks, intrinsics::Intrinsics};
use boa_engine::job::IdleJobExecutor;
use boa_engine::module::IdleModuleLoader;
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, JsValue, Source, js_string};
use std::fmt::Display;
use std::rc::Rc;

/// About what one round of an empty loop costs in WebAssembly.
const FUEL_PER_ROUND: u32 = 8;
const MAX_CALL_DEPTH: u32 = 512;
const MIN_CALL_DEPTH: u32 = 16;
/// Spread arguments go on the stack too, as in `Math.max(...prices)`.
const MAX_STACK_VALUES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// For our own code, which changes no built-in.
    Plain,
    Frozen,
    /// Frozen, with the Java library.
    Java,
}

pub struct Realm {
    pub context: Context,
    pub bpmn_error: JsObject,
    /// What was bound for this evaluation.
    pub given: Vec<Given>,
    global: JsObject<OrdinaryObject>,
    built_ins: JsObject,
    pub world: Rc<World>,
    bytes_since_collection: usize,
}

pub struct Given {
    pub name: PropertyKey,
    pub value: JsValue,
    /// The JSON of an object whose contents the program may change.
    pub contents: Option<Vec<u8>>,
    /// Whether it is or holds the stand-in of an excerpt.
    pub is_partial: bool,
}

struct Hooks(JsObject);

impl HostHooks for Hooks {
    fn create_global_object(&self, _: &Intrinsics) -> JsObject {
        self.0.clone()
    }

    fn local_timezone_offset_seconds(&self, _: i64) -> i32 {
        0
    }

    /// Freezing alone does not keep a class from stamping private fields on a built-in.
    fn ensure_can_add_private_element(&self, object: &JsObject, context: &mut Context) -> JsResult<()> {
        let refusal = || {
            JsNativeError::typ()
                .with_message("cannot add a private member to a frozen object")
                .into()
        };
        object.is_extensible(context)?.then_some(()).ok_or_else(refusal)
    }
}

impl Realm {
    pub fn new(kind: Kind) -> JsResult<Self> {
        let world = Rc::new(World::default());
        let global = JsObject::new_unique(None, OrdinaryObject);
        let mut context = Context::builder()
            .host_hooks(Rc::new(Hooks(global.clone().upcast())))
            .clock(world.clone())
            .job_executor(Rc::new(IdleJobExecutor))
            .module_loader(Rc::new(IdleModuleLoader))
            .build()?;
        context.set_optimizer_options(OptimizerOptions::empty());
        context.runtime_limits_mut().set_stack_size_limit(MAX_STACK_VALUES);
        let bpmn_error = globals::install(world.clone(), &mut context)?;
        if kind == Kind::Java {
            context.eval(Source::from_bytes(java::FOR_JAVASCRIPT))?;
        }

        let built_ins = JsObject::new_unique(None, OrdinaryObject);
        swap_contents(&global, &built_ins);
        let built_ins = built_ins.upcast();
        if kind != Kind::Plain {
            freeze_built_ins(&built_ins, &mut context)?;
        }
        Ok(Self {
            context,
            bpmn_error,
            given: Vec::new(),
            global,
            built_ins,
            world,
            bytes_since_collection: 0,
        })
    }

    /// Whether a global, or a member of a global or of its instances, has this name.
    pub fn has_built_in(&mut self, name: &str) -> JsResult<bool> {
        let (key, context) = (PropertyKey::from(JsString::from(name)), &mut self.context);
        let mut owners = vec![self.built_ins.clone()];
        for global in self.built_ins.own_property_keys(context)? {
            // `globalThis` holds the variables of the last evaluation.
            if let Some(object) = self.built_ins.get(global, context)?.as_object()
                && object != context.global_object()
            {
                if object.is_callable() {
                    owners.extend(object.get(js_string!("prototype"), context)?.as_object());
                }
                owners.push(object);
            }
        }
        for owner in owners {
            if owner.has_property(key.clone(), context)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `code` is a function expression.
    pub fn compile(&mut self, code: &str) -> JsResult<JsObject> {
        self.context
            .eval(Source::from_bytes(code))?
            .to_object(&mut self.context)
    }

    /// Begins an evaluation, and reads its variables into `given`.
    pub fn admit(&mut self, inputs: &Inputs) -> Result<(), Failure> {
        self.given.clear();
        self.world.now.set(inputs.now as i64);
        self.world.seed.set(inputs.seed);
        self.world.set.take();
        if let Some(fuel) = inputs.fuel {
            let (rounds, limits) = (fuel / FUEL_PER_ROUND, self.context.runtime_limits_mut());
            limits.set_loop_iteration_limit(rounds.into());
            limits.set_recursion_limit(rounds.clamp(MIN_CALL_DEPTH, MAX_CALL_DEPTH) as usize);
        }
        // boa's collector counts objects, and not the strings that they keep alive.
        if self.bytes_since_collection > 8 << 20 {
            boa_gc::force_collect();
            self.bytes_since_collection = 0;
        }
        self.bytes_since_collection += inputs.variables.len();
        from_json::read_variables(inputs.variables, &mut self.given, &mut self.context).map_err(unreadable)?;
        excerpts::install(&inputs.supplement.excerpts, &mut self.given, &mut self.context).map_err(unreadable)
    }

    /// Runs the evaluation that `admit` began.
    pub fn conclude(
        &mut self,
        compiled: &Compiled,
        evaluate: impl FnOnce(&mut Self) -> JsResult<Status>,
    ) -> Result<Status, Failure> {
        let outcome = evaluate(self).map_err(|error| failure::explain(error, compiled, self));
        self.given.clear();
        outcome
    }

    /// Makes `given` the only properties of the global object, whatever the last program did to it.
    pub fn bind_given(&mut self) {
        let fresh = JsObject::new(self.context.root_shape(), self.built_ins.clone(), OrdinaryObject);
        for given in &self.given {
            fresh.insert_property(given.name.clone(), ordinary(given.value.clone()));
        }
        swap_contents(&self.global, &fresh);
    }
}

fn unreadable(error: impl Display) -> Failure {
    Failure::Thrown {
        message: format!("its variables cannot be read: {error}"),
    }
}

/// A property as assignment makes it.
pub fn ordinary(value: JsValue) -> PropertyDescriptor {
    PropertyDescriptor::builder()
        .value(value)
        .writable(true)
        .enumerable(true)
        .configurable(true)
        .build()
}

/// Exchanges properties, prototypes and extensibility. A realm's global object itself cannot be replaced.
fn swap_contents(one: &JsObject<OrdinaryObject>, other: &JsObject<OrdinaryObject>) {
    std::mem::swap(&mut *one.borrow_mut(), &mut *other.borrow_mut());
}
