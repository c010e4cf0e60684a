//! Types, as they are written after `instance of` and after a parameter.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::feel::Type;

impl Parser<'_> {
    pub(super) fn kind(&mut self) -> Parsed<Type> {
        let word = self.peek(0).text;
        if self.peek(1).text != "<" || !matches!(word, "list" | "range" | "context" | "function") {
            return self.named_kind();
        }
        self.next += 2;
        self.nested(|parser| match word {
            "context" => {
                let entries = parser.until(">", |parser| {
                    let name = parser.declaration(":")?;
                    parser.expect(":")?;
                    Ok((name, parser.kind()?))
                })?;
                Ok(Type::Context(entries.into()))
            }
            "function" => {
                let parameters = parser.until(">", Self::kind)?;
                parser.expect("-")?;
                parser.expect(">")?;
                parser.kind().map(|_| Type::Function(Some(parameters.len())))
            }
            _ => {
                let inner = parser.kind()?.into();
                parser.expect(">")?;
                Ok(if word == "list" {
                    Type::List(inner)
                } else {
                    Type::Range(inner)
                })
            }
        })
    }

    fn named_kind(&mut self) -> Parsed<Type> {
        let longest = self.declaration_length(":");
        let found = (1..=longest).rev().find_map(|length| {
            let name = if self.peek(0).kind == Kind::Quoted {
                self.peek(0).contents()
            } else {
                self.spelling(length)
            };
            Some((
                length,
                self.names.types.get(&name).cloned().or_else(|| Type::named(&name))?,
            ))
        });
        let (length, kind) = found.ok_or_else(|| self.expected("a type"))?;
        self.next += length;
        Ok(kind)
    }
}
