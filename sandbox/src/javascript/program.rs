//! Evaluates a compiled program, and finds what it wrote.

use super::realm::{Given, Realm};
use super::{failure, from_json, to_json};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Role, Status};
use boa_engine::property::PropertyKey;
use boa_engine::{JsError, JsObject, JsResult, JsValue, Source, js_string};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Function {
    realm: Rc<RefCell<Realm>>,
    function: JsObject,
    role: Role,
    compiled: Compiled,
}

impl Function {
    pub fn new(realm: Rc<RefCell<Realm>>, code: &str, role: Role, compiled: Compiled) -> Result<Self, Failure> {
        let function = {
            let context = &mut realm.borrow_mut().context;
            context.eval(Source::from_bytes(code)).and_then(|function| function.to_object(context))
        };
        let function = function.map_err(|error| Failure::Syntax { message: error.to_string(), line: 1, column: 1 })?;
        Ok(Self { realm, function, role, compiled })
    }

    fn evaluate(&self, realm: &mut Realm, body: &mut Vec<u8>) -> JsResult<Status> {
        let value = realm.call(&self.function)?;
        let wrote = self.role != Role::Expression && write_changes(realm, body)?;
        let value = if self.role == Role::Script { JsValue::null() } else { value };
        to_json::write(&js_string!("result").into(), value, body, &mut realm.context)?;
        if wrote {
            body.push(b'}');
        }
        Ok(if wrote { Status::Wrote } else { Status::Done })
    }

    fn explain(&self, error: JsError, realm: &mut Realm) -> Failure {
        failure::explain(error, &self.compiled, realm)
    }
}

impl Program for Function {
    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn bind(&self, inputs: &Inputs) -> Result<(), Failure> {
        let realm = &mut *self.realm.borrow_mut();
        realm.given.clear();
        realm.admit(inputs);
        from_json::read_variables(inputs.variables, &mut realm.given, &mut realm.context)
            .map_err(|error| Failure::Thrown { message: format!("its variables cannot be read: {error}") })?;
        if self.role != Role::Expression && realm.is_frozen() {
            note_contents(realm).map_err(|error| self.explain(error, realm))?;
        }
        realm.bind_given();
        Ok(())
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        let realm = &mut *self.realm.borrow_mut();
        let outcome = self.evaluate(realm, body).map_err(|error| self.explain(error, realm));
        realm.given.clear();
        outcome
    }
}

/// The request's own text would not do for the comparison: it may spell numbers and order keys differently.
fn note_contents(realm: &mut Realm) -> JsResult<()> {
    for given in realm.given.iter_mut().filter(|given| given.value.is_object()) {
        to_json::write(&given.name, given.value.clone(), given.contents.insert(Vec::new()), &mut realm.context)?;
    }
    Ok(())
}

/// If any variable differs from what was given, appends `Effects` up to the place of its value.
fn write_changes(realm: &mut Realm, body: &mut Vec<u8>) -> JsResult<bool> {
    let Realm { context, given, .. } = realm;
    let global = context.global_object();
    let mut wrote = false;
    for (index, name) in global.own_property_keys(context)?.into_iter().enumerate() {
        let value = global.get(name.clone(), context)?;
        // Properties keep their order, so the search is seldom needed.
        let is_it = |given: &&Given| given.name == name;
        let before = given.get(index).filter(is_it).or_else(|| given.iter().find(is_it));
        let is_same = before.is_some_and(|before| before.contents.is_none() && before.value.strict_equals(&value));
        if is_same || value.is_callable() || matches!(name, PropertyKey::Symbol(_)) {
            continue;
        }
        let start = body.len();
        body.extend_from_slice(if wrote { b"," } else { br#"{"writes":{"# });
        to_json::write_name(&name, body);
        let contents = body.len();
        to_json::write(&name, value, body, context)?;
        if before.and_then(|before| before.contents.as_deref()) == Some(&body[contents..]) {
            body.truncate(start);
        } else {
            wrote = true;
        }
    }
    if wrote {
        body.extend_from_slice(br#"},"value":"#);
    }
    Ok(wrote)
}
