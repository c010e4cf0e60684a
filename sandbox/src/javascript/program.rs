//! Evaluates a compiled program.

use super::realm::Realm;
use super::writes::{Writes, note_contents};
use super::{Analysis, failure, to_json};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Role, Status};
use boa_engine::{JsObject, JsResult, JsValue, js_string};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Function {
    realm: Rc<RefCell<Realm>>,
    function: JsObject,
    role: Role,
    assignments_write: bool,
    is_harmless: bool,
    compiled: Compiled,
}

impl Function {
    pub fn new(realm: Rc<RefCell<Realm>>, analysis: &Analysis) -> Result<Self, Failure> {
        let &Analysis {
            role,
            assignments_write,
            is_harmless,
            ..
        } = analysis;
        let function = realm.borrow_mut().compile(&analysis.code).map_err(failure::refused)?;
        let mut compiled = analysis.compiled.clone();
        for (name, spelling) in &analysis.doubtful_calls {
            let is_known = realm.borrow_mut().has_built_in(name).map_err(failure::refused)?;
            if !is_known && !compiled.unknown_calls.contains(spelling) {
                compiled.unknown_calls.push(spelling.clone());
            }
        }
        Ok(Self {
            realm,
            function,
            role,
            assignments_write,
            is_harmless,
            compiled,
        })
    }

    fn evaluate(&self, realm: &mut Realm, body: &mut Vec<u8>) -> JsResult<Status> {
        let value = self.function.call(&JsValue::undefined(), &[], &mut realm.context)?;
        let mut writes = Writes { body, any: false };
        if self.role != Role::Expression {
            writes.of_globals(realm, self.assignments_write)?;
        }
        let wrote = writes.any;
        if wrote {
            body.extend_from_slice(br#"},"value":"#);
        }
        match self.role {
            Role::Script => body.extend_from_slice(b"null"),
            _ => to_json::write(&js_string!("result").into(), value, body, &mut realm.context)?,
        }
        if wrote {
            body.push(b'}');
        }
        Ok(if wrote { Status::Wrote } else { Status::Done })
    }
}

impl Program for Function {
    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn bind(&self, inputs: &Inputs) -> Result<(), Failure> {
        let realm = &mut *self.realm.borrow_mut();
        realm.admit(inputs)?;
        if self.role != Role::Expression && !self.is_harmless {
            note_contents(realm).map_err(|error| failure::explain(error, &self.compiled, realm))?;
        }
        realm.bind_given();
        Ok(())
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        self.realm
            .borrow_mut()
            .conclude(&self.compiled, |realm| self.evaluate(realm, body))
    }
}
