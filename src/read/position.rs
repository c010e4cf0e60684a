use crate::api::Diagnostic;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `inner` lies in the document, if it is counted within a text that begins here.
    pub fn offset_by(self, inner: Position) -> Self {
        match inner.line {
            0 | 1 => Self {
                line: self.line,
                column: self.column.saturating_add(inner.column.saturating_sub(1)),
            },
            line => Self {
                line: self.line.saturating_add(line - 1),
                column: inner.column,
            },
        }
    }

    pub fn diagnostic(self, code: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            line: Some(self.line),
            column: Some(self.column),
            ..Diagnostic::new(code, message)
        }
    }
}

/// Turns rising byte offsets into positions, in one pass over the text.
pub struct Cursor<'a> {
    text: &'a [u8],
    offset: usize,
    position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            offset: 0,
            position: Position::START,
        }
    }

    pub fn seek(&mut self, offset: usize) -> Position {
        let end = offset.min(self.text.len());
        while self.offset < end {
            match self.text[self.offset] {
                b'\r' if self.text.get(self.offset + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => {
                    self.position = Position {
                        line: self.position.line + 1,
                        column: 1,
                    }
                }
                0x80..=0xBF => {}
                _ => self.position.column += 1,
            }
            self.offset += 1;
        }
        self.position
    }
}
