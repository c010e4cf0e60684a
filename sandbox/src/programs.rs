//! Compiles programs and keeps them, until they are too many.

use crate::javascript::{self, Analysis, JavaScript, Library, Translation};
use crate::language::Program;
use crate::wire::{Compiled, Failure, Language, Role, Source};
use crate::{decision, feel, java, juel};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_PROGRAMS: usize = 16_384;
const MAX_SOURCE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Programs {
    entries: FxHashMap<u128, Draft>,
    source_bytes: usize,
    /// The next program replaces all others.
    pub is_full: bool,
    interpreters: Interpreters,
}

/// A program that has been parsed and checked.
pub enum Draft {
    JavaScript(Analysis),
    Juel(Role, Translation),
    Ready(Rc<dyn Program>),
}

/// Each is set up by the first program that needs it.
#[derive(Default)]
pub struct Interpreters {
    javascript: JavaScript,
    juel: Option<Library>,
    juel_with_java: Option<Library>,
}

impl Programs {
    pub fn compiled(&self, key: u128) -> Option<&Compiled> {
        self.entries.get(&key).map(Draft::compiled)
    }

    /// A formula gets no interpreter until it is run here, because most formulas never are.
    pub fn compile(&mut self, key: u128, source: &Source) -> Result<(), Failure> {
        let draft = Draft::of(source)?;
        let needs_interpreter = draft.compiled().formula.is_none();
        self.is_full |= self.entries.len() >= MAX_PROGRAMS || self.source_bytes >= MAX_SOURCE_BYTES;
        self.make_room();
        self.source_bytes += source.text.len();
        self.entries.insert(key, draft);
        if needs_interpreter {
            self.link(key).map(drop)
        } else {
            Ok(())
        }
    }

    pub fn link(&mut self, key: u128) -> Result<Option<Rc<dyn Program>>, Failure> {
        if let Some(Draft::Ready(program)) = self.entries.get(&key) {
            return Ok(Some(program.clone()));
        }
        let Some(draft) = self.entries.remove(&key) else {
            return Ok(None);
        };
        self.make_room();
        let program = self.interpreters.link(&draft)?;
        self.entries.insert(key, Draft::Ready(program.clone()));
        Ok(Some(program))
    }

    #[cfg(target_arch = "wasm32")]
    pub fn set_up(&mut self) -> Result<(), Failure> {
        self.interpreters.javascript.realm(false).map(drop)
    }

    pub fn has_heap(&self) -> bool {
        self.interpreters.javascript.has_heap()
    }

    /// Everything goes at once, because an interpreter keeps the names of every program that it has seen.
    fn make_room(&mut self) {
        if self.is_full {
            *self = Self::default();
        }
    }
}

impl Draft {
    pub fn of(
        &Source {
            language,
            role,
            api,
            ref text,
        }: &Source,
    ) -> Result<Self, Failure> {
        Ok(match language {
            Language::JavaScript => Self::JavaScript(javascript::analyse(role, api, text)?),
            Language::Juel => Self::Juel(role, juel::translate(role, api, text)?),
            Language::Feel => Self::Ready(feel::compile(text)?),
            Language::Dmn => Self::Ready(decision::compile(text)?),
        })
    }

    pub fn compiled(&self) -> &Compiled {
        match self {
            Self::JavaScript(analysis) => &analysis.compiled,
            Self::Juel(_, translation) => &translation.compiled,
            Self::Ready(program) => program.compiled(),
        }
    }
}

impl Interpreters {
    pub fn link(&mut self, draft: &Draft) -> Result<Rc<dyn Program>, Failure> {
        match draft {
            Draft::JavaScript(analysis) => self.javascript.link(analysis),
            Draft::Juel(role, translation) => {
                let (library, code) = if translation.needs_java {
                    (&mut self.juel_with_java, java::FOR_JUEL)
                } else {
                    (&mut self.juel, juel::LIBRARY)
                };
                match library {
                    Some(library) => library.link(*role, translation),
                    empty => empty.insert(Library::new(code)?).link(*role, translation),
                }
            }
            Draft::Ready(program) => Ok(program.clone()),
        }
    }
}
