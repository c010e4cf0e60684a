//! JavaScript, run by boa.
//!
//! A program is an arrow function, so what it declares is local. Its variables are the own properties of the global
//! object, whose prototype holds the built-ins: reading, assigning and shadowing then follow from the language itself.

mod dates;
mod excerpts;
mod failure;
mod formula;
mod freeze;
mod from_json;
mod globals;
mod harmless;
mod program;
mod reads;
mod realm;
mod result;
mod syntax;
mod to_json;
mod translated;
mod writes;

use crate::formula::MAX_TEXT;
use crate::language::Program;
use crate::wire::{Compiled, Failure, Role};
use boa_engine::interner::Interner;
use boa_gc::{Finalize, Gc, Trace};
use program::Function;
use realm::Realm;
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
        Self {
            plain: None,
            frozen: None,
            heap: Rc::downgrade(&life),
            _canary: Gc::new(Canary { _life: life }),
        }
    }
}

impl JavaScript {
    pub fn has_heap(&self) -> bool {
        self.heap.strong_count() > 0
    }

    pub fn link(&mut self, analysis: &Analysis) -> Result<Rc<dyn Program>, Failure> {
        let realm = match if analysis.harmless {
            &mut self.plain
        } else {
            &mut self.frozen
        } {
            Some(realm) => realm.clone(),
            empty => {
                let realm = Realm::new(!analysis.harmless);
                let realm = realm.map_err(|error| Failure::Thrown {
                    message: error.to_string(),
                })?;
                empty.insert(Rc::new(RefCell::new(realm))).clone()
            }
        };
        Ok(Rc::new(Function::new(realm, analysis)?))
    }
}

/// What the text of a program shows, before any interpreter has seen it.
pub struct Analysis {
    pub compiled: Compiled,
    code: String,
    role: Role,
    assignments_write: bool,
    harmless: bool,
}

pub fn analyse(given_role: Role, text: &str) -> Result<Analysis, Failure> {
    let (role, assignments_write) = match given_role {
        Role::ExplicitScript => (Role::Script, false),
        Role::ExplicitScriptWithResult => (Role::ScriptWithResult, false),
        role => (role, true),
    };
    let mut interner = Interner::default();
    let parsed = syntax::parse(role, text, &mut interner)?;
    let formula = (text.len() <= MAX_TEXT)
        .then(|| formula::of(given_role, &parsed.body, &interner))
        .flatten();
    let harmless = harmless::is_harmless(&parsed.body);
    let (reads, keyed) = reads::paths(&parsed.body, &interner, role != Role::Expression && !harmless).unzip();
    let harmless = harmless && reads.is_some();
    let code = if role == Role::Script {
        parsed.code
    } else {
        result::with_returns(&parsed)
    };
    let compiled = Compiled {
        reads,
        keyed: keyed.unwrap_or_default(),
        formula,
        ..Compiled::default()
    };
    Ok(Analysis {
        compiled,
        code,
        role,
        assignments_write,
        harmless,
    })
}
