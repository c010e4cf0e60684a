//! The expressions that start with a bracket or a keyword.

use super::lexer::Kind;
use super::tree::{Iteration, Node};
use super::{Parsed, Parser};
use crate::feel::{Name, Parameter, Type};

impl Parser<'_> {
    pub(super) fn parenthesised(&mut self) -> Parsed<Node> {
        self.take();
        let inner = self.expression()?;
        if self.is_at("..") {
            self.range(false, inner)
        } else {
            self.expect(")").map(|()| inner)
        }
    }

    pub(super) fn list_or_range(&mut self) -> Parsed<Node> {
        self.take();
        // In `[]1..5]]` the second bracket opens a range.
        let holds_range = matches!(self.peek(1).kind, Kind::Number | Kind::String) || self.peek(1).text == "@";
        if !holds_range && self.eat("]") {
            return Ok(Node::List(Vec::new()));
        }
        let mut items = self.separated(Self::expression)?;
        if items.len() == 1 && self.is_at("..") {
            return self.range(true, items.remove(0));
        }
        self.expect("]").map(|()| Node::List(items))
    }

    pub(super) fn open_range(&mut self) -> Parsed<Node> {
        let stray = self.expected("a value");
        self.take();
        match self.expression() {
            Ok(start) if self.is_at("..") => self.range(false, start),
            _ => Err(stray),
        }
    }

    /// The rest of a range, from its `..`.
    pub(super) fn range(&mut self, start_included: bool, start: Node) -> Parsed<Node> {
        self.take();
        let end = self.expression()?;
        if !matches!(self.peek(0).text, "]" | ")" | "[") {
            return Err(self.expected("`]` or `)`"));
        }
        Ok(Node::Range {
            ends: [start, end].into(),
            included: [start_included, self.take().text == "]"],
        })
    }

    pub(super) fn context(&mut self) -> Parsed<Node> {
        self.take();
        let mut entries = self.until("}", Self::entry)?;
        for (key, value) in &mut entries {
            if self.called.contains(std::slice::from_ref(key)) {
                value.expect_function();
            }
        }
        Ok(Node::Context(entries))
    }

    fn entry(&mut self) -> Parsed<(Name, Node)> {
        let key = if self.peek(0).kind == Kind::String {
            self.take().contents().into()
        } else {
            self.declaration(":")?
        };
        self.bound.insert(key.clone());
        self.expect(":")?;
        let mut value = self.expression()?;
        if let Node::Function { name, .. } = &mut value {
            *name = Some(key.clone());
        }
        Ok((key, value))
    }

    pub(super) fn conditional(&mut self) -> Parsed<Node> {
        let mut branches = Vec::new();
        while self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            branches.push((condition, self.expression()?));
            self.expect("else")?;
        }
        Ok(Node::If(branches, self.expression()?.into()))
    }

    /// Without an `in` to come, `some` is the first word of a name.
    pub(super) fn opens_iteration(&self) -> bool {
        let length = if self.peek(1).kind == Kind::Quoted {
            2
        } else {
            self.declaration_length("in")
        };
        length > 1 && self.peek(length).text == "in" && !self.is_keyword(1)
    }

    pub(super) fn iteration(&mut self) -> Parsed<Node> {
        let keyword = self.take().text;
        let iterations = self.separated(|parser| {
            let name = parser.declaration("in")?;
            parser.expect("in")?;
            let domain = parser.expression()?;
            let end = if parser.eat("..") {
                Some(parser.expression()?)
            } else {
                None
            };
            Ok(Iteration { name, domain, end })
        })?;
        self.expect(if keyword == "for" { "return" } else { "satisfies" })?;
        let partials = self.partials;
        let body = self.expression()?.into();
        Ok(match keyword {
            "for" => Node::For {
                iterations,
                body,
                uses_partial: self.partials > partials,
            },
            _ => Node::Quantified {
                every: keyword == "every",
                iterations,
                condition: body,
            },
        })
    }

    pub(super) fn function(&mut self) -> Parsed<Node> {
        self.next += 2;
        let parameters = self.until(")", |parser| {
            let name = parser.declaration(":")?;
            Ok(Parameter {
                name,
                kind: if parser.eat(":") { parser.kind()? } else { Type::Any },
            })
        })?;
        if self.is_at("external") && self.peek(1).text == "{" {
            return Err(self.mistake("external functions are not supported"));
        }
        Ok(Node::Function {
            name: None,
            parameters: parameters.into(),
            body: self.expression()?.into(),
        })
    }
}
