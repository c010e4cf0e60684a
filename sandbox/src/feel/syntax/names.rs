//! Finds where a name ends. Adjacent words are one name, and a known name may hold symbols and keywords too.

use super::lexer::{self, Kind, Token};
use super::{Parsed, Parser};
use crate::feel::{Name, Type};
use std::collections::BTreeMap;
use std::ops::Bound;

/// How far the parser looks ahead for the end of a name that has symbols or keywords.
const MAX_TOKENS: usize = 48;

const KEYWORDS: [&str; 8] = ["and", "or", "in", "then", "else", "return", "satisfies", "between"];

/// The names that the parser should know. Only so can it read a name with a symbol or a keyword in it, such as
/// `Pre-bureau risk` or `Days in arrears`. Other names need no notice.
#[derive(Clone, Default)]
pub struct Names {
    /// Each as it was declared, under its spelling with single spaces.
    variables: BTreeMap<String, Name>,
    pub(super) types: BTreeMap<String, Type>,
}

impl Names {
    /// Makes known the name of a variable, a function or an entry of some context.
    pub fn add(&mut self, name: &str) {
        self.variables.insert(respell(name), name.into());
    }

    /// Makes a type known to `instance of` and to parameters, and the names of its entries to paths.
    pub fn add_type(&mut self, name: &str, kind: Type) {
        self.add_entries(&kind);
        self.types.insert(respell(name), kind);
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.variables.contains_key(&respell(name))
    }

    fn add_entries(&mut self, kind: &Type) {
        match kind {
            Type::List(inner) | Type::Constrained(inner, _) => self.add_entries(inner),
            Type::Context(entries) => {
                for (name, kind) in entries.iter() {
                    // Types share their parts, so following a name twice could take exponential time.
                    if self.variables.insert(respell(name), name.clone()).is_none() {
                        self.add_entries(kind);
                    }
                }
            }
            _ => {}
        }
    }

    /// The longest known name that the tokens start with, and how many it takes.
    fn longest(&self, tokens: &[Token]) -> Option<(usize, &Name)> {
        let (mut spelling, mut longest) = (String::new(), None);
        for (index, token) in tokens
            .iter()
            .take(MAX_TOKENS)
            .take_while(|it| it.kind != Kind::End)
            .enumerate()
        {
            append(&mut spelling, token);
            match self
                .variables
                .range::<str, _>((Bound::Included(&*spelling), Bound::Unbounded))
                .next()
            {
                Some((known, name)) if *known == spelling => longest = Some((index + 1, name)),
                Some((known, _)) if known.starts_with(&spelling) => {}
                _ => break,
            }
        }
        longest
    }
}

impl<'a> Parser<'a> {
    /// A name that refers to something.
    pub(super) fn name(&mut self) -> Parsed<Name> {
        match self.peek(0).kind {
            Kind::Quoted => return Ok(self.take().contents().into()),
            Kind::Word => {}
            _ => return Err(self.expected("a name")),
        }
        let known = self.known_name();
        let mut length = known.as_ref().map_or(1, |(length, _)| *length);
        while matches!(self.peek(length).kind, Kind::Word | Kind::Number) && !self.is_keyword(length) {
            length += 1;
        }
        let name = known
            .filter(|known| known.0 == length)
            .map_or_else(|| self.spelling(length).into(), |it| it.1);
        self.next += length;
        Ok(name)
    }

    /// A name that is being declared, which ends before `stop` or any punctuation that a name cannot have.
    pub(super) fn declaration(&mut self, stop: &str) -> Parsed<Name> {
        let length = self.declaration_length(stop);
        if length == 0 {
            return Err(self.expected("a name"));
        }
        let quoted = self.peek(0).kind == Kind::Quoted;
        let name = if quoted {
            self.peek(0).contents()
        } else {
            self.spelling(length)
        };
        self.next += length;
        if !quoted {
            self.declared.add(&name);
        }
        let name = Name::from(name);
        self.bound.insert(name.clone());
        Ok(name)
    }

    pub(super) fn declaration_length(&self, stop: &str) -> usize {
        let is_part = |token: &Token| match token.kind {
            Kind::Word | Kind::Number => token.text != stop,
            _ => matches!(token.text, "." | "/" | "-" | "'" | "’" | "+" | "*"),
        };
        match self.peek(0).kind {
            Kind::Quoted => 1,
            Kind::Word => self
                .rest()
                .iter()
                .take(MAX_TOKENS)
                .take_while(|token| is_part(token))
                .count(),
            _ => 0,
        }
    }

    pub(super) fn known_name(&self) -> Option<(usize, Name)> {
        let matches = [self.names, &self.declared].map(|names| names.longest(self.rest()));
        matches
            .into_iter()
            .flatten()
            .max_by_key(|(length, _)| *length)
            .map(|(length, name)| (length, name.clone()))
    }

    /// Whether the word this far ahead ends a name that is not known.
    pub(super) fn is_keyword(&self, ahead: usize) -> bool {
        let word = self.peek(ahead).text;
        KEYWORDS.contains(&word) || word == "instance" && self.peek(ahead + 1).text == "of"
    }

    /// The next tokens as one name.
    pub(super) fn spelling(&self, length: usize) -> String {
        spell(self.rest().iter().take(length))
    }

    pub(super) fn rest(&self) -> &[Token<'a>] {
        self.tokens.get(self.next..).unwrap_or_default()
    }
}

fn respell(name: &str) -> String {
    lexer::tokens(name.trim()).map_or_else(|_| name.into(), |tokens| spell(tokens.iter()))
}

fn spell<'a>(tokens: impl Iterator<Item = &'a Token<'a>>) -> String {
    let mut spelling = String::new();
    tokens.for_each(|token| append(&mut spelling, token));
    spelling
}

fn append(spelling: &mut String, token: &Token) {
    if token.spaced && !spelling.is_empty() {
        spelling.push(' ');
    }
    spelling.push_str(token.text);
}
