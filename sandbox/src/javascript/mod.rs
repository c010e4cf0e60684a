//! JavaScript, run by boa.
//!
//! A program is an arrow function, so what it declares is local. Its variables are the own properties of the global
//! object, whose prototype holds the built-ins: reading, assigning and shadowing then follow from the language itself.

mod failure;
mod freeze;
mod from_json;
mod globals;
mod harmless;
mod program;
mod reads;
mod realm;
mod result;
mod shortcut;
mod syntax;
mod to_json;
mod translated;
mod writes;

use crate::language::Program;
use crate::wire::{Compiled, Failure, Role};
use boa_engine::interner::Interner;
use boa_gc::{Finalize, Gc, Trace};
use program::Function;
use realm::Realm;
use shortcut::Shortcut;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
pub use translated::{Library, Translation};

pub struct JavaScript {
    /// For harmless programs, so that most models never pay for freezing.
    plain: Option<Rc<RefCell<Realm>>>,
    frozen: Option<Rc<RefCell<Realm>>>,
    _canary: Gc<Canary>,
    heap: Weak<()>,
}

/// Lives as long as boa's heap, which belongs to the thread.
#[derive(Trace, Finalize)]
struct Canary {
    #[unsafe_ignore_trace]
    _life: Rc<()>,
}

impl Default for JavaScript {
    fn default() -> Self {
        let life = Rc::new(());
        Self { plain: None, frozen: None, heap: Rc::downgrade(&life), _canary: Gc::new(Canary { _life: life }) }
    }
}

impl JavaScript {
    pub fn has_heap(&self) -> bool {
        self.heap.strong_count() > 0
    }

    pub fn compile(&mut self, role: Role, text: &str) -> Result<Rc<dyn Program>, Failure> {
        let (role, assignments_write) = match role {
            Role::ExplicitScript => (Role::Script, false),
            Role::ExplicitScriptWithResult => (Role::ScriptWithResult, false),
            role => (role, true),
        };
        let mut interner = Interner::default();
        let parsed = syntax::parse(role, text, &mut interner)?;
        let harmless = harmless::is_harmless(&parsed.body);
        let reads = reads::paths(&parsed.body, &interner, role != Role::Expression && !harmless);
        let harmless = harmless && reads.is_some();
        let code = if role == Role::Script { parsed.code } else { result::with_returns(&parsed) };

        let realm = match if harmless { &mut self.plain } else { &mut self.frozen } {
            Some(realm) => realm.clone(),
            empty => {
                let realm = Realm::new(!harmless).map_err(|error| Failure::Thrown { message: error.to_string() })?;
                empty.insert(Rc::new(RefCell::new(realm))).clone()
            }
        };
        let shortcut = reads
            .as_ref()
            .filter(|_| harmless && shortcut::suits(&parsed.body, role != Role::Script))
            .and_then(|reads| Shortcut::new(&code, reads, role != Role::Expression, &mut realm.borrow_mut().context));
        let mut function = Function::new(realm, code, shortcut, role, Compiled { reads, ..Compiled::default() })?;
        function.assignments_write = assignments_write;
        Ok(Rc::new(function))
    }
}
