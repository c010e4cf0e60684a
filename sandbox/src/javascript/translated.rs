//! Evaluates JavaScript that was generated from another language.
//!
//! Such code is our own and changes no built-in, so its realm is not frozen and it never binds the global object.

use super::realm::{Kind, Realm, ordinary};
use super::{failure::refused, to_json};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Role, Status};
use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsString, JsValue, Source, js_string};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Translation {
    /// A function that takes the library and gives the program.
    pub code: String,
    /// The variables that the program takes, each `undefined` if unset. With `None` it takes two objects: all its
    /// variables, and an empty one for those that it writes.
    pub parameters: Option<Vec<String>>,
    /// It calls what only the Java library has.
    pub needs_java: bool,
    pub compiled: Compiled,
}

/// The functions that the programs of a language share, and their realm.
pub struct Library {
    realm: Rc<RefCell<Realm>>,
    functions: JsValue,
}

impl Library {
    pub fn new(code: &str) -> Result<Self, Failure> {
        let mut realm = Realm::new(Kind::Plain).map_err(refused)?;
        realm.bind_given();
        let functions = realm.context.eval(Source::from_bytes(code)).map_err(refused)?;
        Ok(Self {
            realm: Rc::new(RefCell::new(realm)),
            functions,
        })
    }

    pub fn link(&self, role: Role, translation: &Translation) -> Result<Rc<dyn Program>, Failure> {
        let Translation {
            code,
            parameters,
            compiled,
            ..
        } = translation;
        let realm = &mut *self.realm.borrow_mut();
        let mut link = || {
            let (outer, context) = (realm.compile(code)?, &mut realm.context);
            outer
                .call(&JsValue::undefined(), std::slice::from_ref(&self.functions), context)?
                .to_object(context)
        };
        let function = link().map_err(refused)?;
        let key = |name: &String| JsString::from(&**name).into();
        let parameters = parameters.as_ref().map(|names| names.iter().map(key).collect());
        Ok(Rc::new(Translated {
            realm: self.realm.clone(),
            function,
            parameters,
            role,
            compiled: compiled.clone(),
        }))
    }
}

struct Translated {
    realm: Rc<RefCell<Realm>>,
    function: JsObject,
    parameters: Option<Vec<PropertyKey>>,
    role: Role,
    compiled: Compiled,
}

impl Translated {
    fn evaluate(&self, Realm { context, given, .. }: &mut Realm, body: &mut Vec<u8>) -> JsResult<Status> {
        let mut writes = None;
        let arguments: Vec<JsValue> = if let Some(names) = &self.parameters {
            let find = |name: &PropertyKey| given.iter().find(|given| given.name == *name);
            names
                .iter()
                .map(|name| find(name).map(|given| given.value.clone()).unwrap_or_default())
                .collect()
        } else {
            let scope = JsObject::with_null_proto();
            for given in given {
                scope.insert_property(given.name.clone(), ordinary(given.value.clone()));
            }
            vec![scope.into(), writes.insert(JsObject::with_null_proto()).clone().into()]
        };
        let value = self.function.call(&JsValue::undefined(), &arguments, context)?;
        let value = if self.role == Role::Script {
            JsValue::null()
        } else {
            value
        };
        let result = js_string!("result").into();
        match writes {
            Some(writes) if self.role != Role::Expression && !writes.own_property_keys(context)?.is_empty() => {
                body.extend_from_slice(br#"{"writes":"#);
                to_json::write(&js_string!("variables").into(), writes.into(), body, context)?;
                body.extend_from_slice(br#","value":"#);
                to_json::write(&result, value, body, context)?;
                body.push(b'}');
                Ok(Status::Wrote)
            }
            _ => to_json::write(&result, value, body, context).map(|()| Status::Done),
        }
    }
}

impl Program for Translated {
    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn bind(&self, inputs: &Inputs) -> Result<(), Failure> {
        self.realm.borrow_mut().admit(inputs)
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        self.realm
            .borrow_mut()
            .conclude(&self.compiled, |realm| self.evaluate(realm, body))
    }
}
