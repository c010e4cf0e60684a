//! Parses cells, and keeps what that finds out.

use super::boxed::{Body, constant};
use crate::dmn::{CellIx, Flaw, Item, Model};
use crate::feel::{Expression, Name, Names, Type, UnaryTests, Value};
use crate::wire::Failure;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Compiler<'a> {
    pub model: &'a Model,
    pub names: Names,
    /// The item definitions that have not been resolved yet.
    pub items: BTreeMap<&'a str, &'a Item>,
    /// Those that have, each with its height.
    pub types: BTreeMap<&'a str, (Type, u32)>,
    /// The name of the element being compiled, and the paths that it reads.
    pub owner: Name,
    pub reads: Vec<Vec<String>>,
    /// Each with the first cell that makes it.
    pub unknown_calls: BTreeMap<String, CellIx>,
    pub flaws: Vec<Flaw>,
}

impl<'a> Compiler<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut compiler = Self {
            model,
            names: Names::default(),
            items: model.items.iter().map(|item| (item.name.as_str(), item)).collect(),
            types: BTreeMap::new(),
            owner: "".into(),
            reads: Vec::new(),
            unknown_calls: BTreeMap::new(),
            flaws: Vec::new(),
        };
        for item in &model.items {
            let kind = compiler.kind(Some(&item.name));
            compiler.names.add_type(&item.name, kind);
        }
        compiler
    }

    /// Makes a name known to the cells that are parsed from now on.
    pub fn name(&mut self, name: &str) -> Name {
        self.names.add(name);
        name.into()
    }

    pub fn expression(&mut self, cell: CellIx) -> Body {
        match self.admit(cell, Expression::parse(&self.model.cells[cell], &self.names)) {
            Some(expression) => {
                self.note(cell, expression.reads(), expression.unknown_calls());
                Rc::new(move |scope, evaluation| expression.evaluate(scope, evaluation))
            }
            None => constant(Value::Null),
        }
    }

    /// `alias` is another way to write `?`.
    pub fn tests(&mut self, cell: Option<CellIx>, alias: &str) -> Option<UnaryTests> {
        let text = with_question_marks(&self.model.cells[cell?], alias);
        let tests = self.admit(cell?, UnaryTests::parse(&text, &self.names))?;
        self.note(cell?, tests.reads(), tests.unknown_calls());
        Some(tests)
    }

    fn note(&mut self, cell: CellIx, reads: Vec<Vec<String>>, unknown_calls: Vec<String>) {
        self.reads.extend(reads);
        for name in unknown_calls {
            self.unknown_calls.entry(name).or_insert(cell);
        }
    }

    fn admit<T>(&mut self, cell: CellIx, parsed: Result<T, Failure>) -> Option<T> {
        let flaw = |failure| match failure {
            Failure::Syntax { message, line, column } => Flaw {
                cell,
                message,
                line,
                column,
            },
            _ => Flaw {
                cell,
                message: "it is too large".into(),
                line: 1,
                column: 1,
            },
        };
        parsed.map_err(|failure| self.flaws.push(flaw(failure))).ok()
    }
}

/// A test that has a `?` is a condition, and any other is a value to compare with. So binding the alias as a variable
/// would not do. Columns stay as they are.
fn with_question_marks(text: &str, alias: &str) -> String {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut result, mut rest, mut in_string) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\\' => rest.chars().take(2).map(char::len_utf8).sum(),
            _ if is_in_name(first) => rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        in_string ^= first == '"';
        let is_member = result.ends_with('.') && !result.ends_with("..");
        if word == alias && !in_string && !is_member {
            result.extend(word.chars().skip(1).map(|_| ' ').chain(['?']));
        } else {
            result.push_str(word);
        }
    }
    result
}
