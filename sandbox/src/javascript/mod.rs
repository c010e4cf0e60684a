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
mod java_calls;
mod java_script;
mod program;
mod reads;
mod realm;
mod result;
mod rethrow;
mod syntax;
mod to_json;
mod translated;
mod writes;

use crate::formula::MAX_TEXT;
use crate::language::Program;
use crate::wire::{Api, Compiled, Failure, Role};
use boa_engine::interner::Interner;
use boa_gc::{Finalize, Gc, Trace};
use program::Function;
use realm::{Kind, Realm};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
pub use translated::{Library, Translation};

pub struct JavaScript {
    frozen: Option<Rc<RefCell<Realm>>>,
    java: Option<Rc<RefCell<Realm>>>,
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
            frozen: None,
            java: None,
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
        Ok(Rc::new(Function::new(self.realm(analysis.needs_java)?, analysis)?))
    }

    /// Sets the realm up if this is its first use.
    pub fn realm(&mut self, has_java: bool) -> Result<Rc<RefCell<Realm>>, Failure> {
        let (place, kind) = if has_java {
            (&mut self.java, Kind::Java)
        } else {
            (&mut self.frozen, Kind::Frozen)
        };
        if let Some(realm) = place {
            return Ok(realm.clone());
        }
        let realm = Realm::new(kind).map_err(|error| Failure::Thrown {
            message: error.to_string(),
        })?;
        Ok(place.insert(Rc::new(RefCell::new(realm))).clone())
    }
}

/// What the text of a program shows, before any interpreter has seen it.
pub struct Analysis {
    pub compiled: Compiled,
    code: String,
    role: Role,
    assignments_write: bool,
    /// It calls nothing, and changes no object.
    is_harmless: bool,
    needs_java: bool,
    /// The functions and methods that it calls and does not define, each with the way that it spells the call.
    doubtful_calls: Vec<(String, String)>,
}

pub fn analyse(given_role: Role, api: Api, text: &str) -> Result<Analysis, Failure> {
    let (role, assignments_write) = match given_role {
        Role::ExplicitScript => (Role::Script, false),
        Role::ExplicitScriptWithResult => (Role::ScriptWithResult, false),
        role => (role, true),
    };
    let text = &match api {
        Api::Plain => text.into(),
        Api::Java | Api::Task => java_script::with_own_errors(text),
    };
    let mut interner = Interner::default();
    let parsed = syntax::parse(role, text, &mut interner)?;
    let formula = (text.len() <= MAX_TEXT)
        .then(|| formula::of(given_role, &parsed.body, &interner))
        .flatten();
    let harmless = harmless::is_harmless(&parsed.body);
    let (reads, keyed) = reads::paths(&parsed.body, &interner, api, role != Role::Expression && !harmless).unzip();
    let harmless = harmless && reads.is_some();
    let code = result::code_for(role, &parsed);
    let compiled = Compiled {
        reads,
        keyed: keyed.unwrap_or_default(),
        formula,
        ..Compiled::default()
    };
    let mut analysis = Analysis {
        compiled,
        code,
        role,
        assignments_write,
        is_harmless: harmless,
        needs_java: false,
        doubtful_calls: Vec::new(),
    };
    if api != Api::Plain {
        java_script::adapt(&mut analysis, api, text, &parsed.body, &interner)?;
    }
    if !analysis.is_harmless {
        analysis.code = rethrow::rethrowing(&analysis.code, &parsed.body);
    }
    Ok(analysis)
}
