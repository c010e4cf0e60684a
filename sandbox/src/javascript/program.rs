//! Evaluates a compiled program.

use super::realm::Realm;
use super::shortcut::Shortcut;
use super::writes::{Writes, note_contents};
use super::{failure, from_json, to_json};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Role, Status};
use boa_engine::{Context, JsObject, JsResult, Source, js_string};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub struct Function {
    realm: Rc<RefCell<Realm>>,
    code: String,
    /// Compiled when the shortcut first does not fit.
    general: OnceCell<JsObject>,
    shortcut: Option<Shortcut>,
    role: Role,
    pub assignments_write: bool,
    compiled: Compiled,
}

impl Function {
    pub fn new(
        realm: Rc<RefCell<Realm>>,
        code: String,
        shortcut: Option<Shortcut>,
        role: Role,
        compiled: Compiled,
    ) -> Result<Self, Failure> {
        let function =
            Self { realm, code, general: OnceCell::new(), shortcut, role, assignments_write: true, compiled };
        if function.shortcut.is_none() {
            let refused = function.general(&mut function.realm.borrow_mut().context).err();
            refused.map_or(Ok(()), |error| Err(Failure::Syntax { message: error.to_string(), line: 1, column: 1 }))?;
        }
        Ok(function)
    }

    fn general(&self, context: &mut Context) -> JsResult<&JsObject> {
        if let Some(function) = self.general.get() {
            return Ok(function);
        }
        let function = context.eval(Source::from_bytes(&self.code))?.to_object(context)?;
        Ok(self.general.get_or_init(|| function))
    }

    fn bind_globals(&self, realm: &mut Realm) -> JsResult<()> {
        if self.role != Role::Expression && realm.is_frozen() {
            note_contents(realm)?;
        }
        realm.bind_given();
        self.general(&mut realm.context).map(drop)
    }

    fn evaluate(&self, realm: &mut Realm, body: &mut Vec<u8>) -> JsResult<Status> {
        let shortcut = self.shortcut.as_ref().filter(|shortcut| shortcut.fits(&realm.given));
        let value = if let Some(shortcut) = shortcut {
            realm.parameters.call(shortcut, &realm.given, &mut realm.context)?
        } else {
            let function = self.general(&mut realm.context)?;
            realm.call(function)?
        };
        let mut writes = Writes { body, any: false };
        match (self.role, shortcut) {
            (Role::Expression, _) => {}
            (_, Some(_)) if !self.assignments_write => {}
            (_, Some(_)) => writes.of_parameters(realm)?,
            (_, None) => writes.of_globals(realm, self.assignments_write)?,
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
        realm.given.clear();
        realm.admit(inputs);
        from_json::read_variables(inputs.variables, &mut realm.given, &mut realm.context)
            .map_err(|error| Failure::Thrown { message: format!("its variables cannot be read: {error}") })?;
        if self.shortcut.as_ref().is_some_and(|shortcut| shortcut.fits(&realm.given)) {
            return Ok(());
        }
        self.bind_globals(realm).map_err(|error| failure::explain(error, &self.compiled, realm))
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        let realm = &mut *self.realm.borrow_mut();
        let outcome = self.evaluate(realm, body).map_err(|error| failure::explain(error, &self.compiled, realm));
        realm.given.clear();
        outcome
    }
}
