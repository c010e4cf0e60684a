//! Jakarta Expression Language as Camunda 7, Flowable and Activiti use it, translated to JavaScript.

mod access;
mod calls;
mod emitter;
mod formula;
mod functions;
mod hosts;
mod lexer;
mod parser;
mod reads;
mod tree;

use crate::formula::MAX_TEXT;
use crate::javascript::Translation;
use crate::wire::{Api, Failure, Role};

/// EL's coercions and Java's methods, which the generated code calls as members of `el`.
pub const LIBRARY: &str = concat!(
    "(() => { 'use strict';",
    include_str!("operators.js"),
    include_str!("methods.js"),
    "return { ...operators, ...members }; })()"
);

pub fn translate(role: Role, api: Api, text: &str) -> Result<Translation, Failure> {
    let tree = parser::parse(text).map_err(|mistake| {
        let before = text[..mistake.at].replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']);
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        Failure::Syntax {
            message: mistake.message,
            line: lines.count() as u32,
            column: column as u32,
        }
    })?;
    let mut translation = emitter::emit(&tree, api);
    if role == Role::Expression && text.len() <= MAX_TEXT {
        translation.compiled.formula = formula::of(&tree);
    }
    Ok(translation)
}

/// A syntax error at a byte offset.
struct Mistake {
    message: String,
    at: usize,
}

impl Mistake {
    fn new(message: impl Into<String>, at: usize) -> Self {
        Self {
            message: message.into(),
            at,
        }
    }
}
