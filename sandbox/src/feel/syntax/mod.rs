//! From text to a tree.

mod calls;
mod compound;
mod cursor;
mod lexer;
mod names;
mod parser;
mod reads;
pub mod tree;
mod types;
mod unary_tests;

pub use names::Names;
pub use parser::Parser;
pub use reads::Reads;

use crate::wire::Failure;

/// What is wrong, and at which byte.
pub struct Mistake {
    at: usize,
    message: String,
}

type Parsed<T> = Result<T, Mistake>;

impl Mistake {
    fn new(at: usize, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
        }
    }

    fn within(self, text: &str) -> Failure {
        let before = &text[..self.at];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        Failure::Syntax {
            message: self.message,
            line: line as u32,
            column: column as u32,
        }
    }
}
