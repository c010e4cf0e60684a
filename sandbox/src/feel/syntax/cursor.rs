//! Moves the parser over its tokens.

use super::lexer::{Kind, Token};
use super::{Mistake, Parsed, Parser};

const MAX_NESTING: u32 = 200;

impl<'a> Parser<'a> {
    pub(super) fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += 1;
        token
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.peek(0).text == text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(text);
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    pub(super) fn expected(&self, what: &str) -> Mistake {
        let token = self.peek(0);
        let start: String = token.text.chars().take(40).collect();
        let found = if token.kind == Kind::End {
            "the end".into()
        } else {
            format!("`{start}`")
        };
        self.mistake(&format!("expected {what}, found {found}"))
    }

    pub(super) fn mistake(&self, message: &str) -> Mistake {
        Mistake::new(self.peek(0).at, message)
    }

    /// One or more items with commas between.
    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items with commas between, and then `close`.
    pub(super) fn until<T>(&mut self, close: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let items = if self.is_at(close) {
            Vec::new()
        } else {
            self.separated(item)?
        };
        self.expect(close)?;
        Ok(items)
    }

    /// All recursion goes through here.
    pub(super) fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.mistake("the expression is nested too deeply"));
        }
        self.nesting += 1;
        let parsed = part(self);
        self.nesting -= 1;
        parsed
    }
}
