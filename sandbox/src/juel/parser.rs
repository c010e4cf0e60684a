//! Parses templates, and expressions by precedence.

use super::Mistake;
use super::functions::VARIABLE_PREFIXES;
use super::lexer::{Kind, Token, token};
use super::tree::{Node, Step};
use crate::java::names::lists;
use serde_json::Value;

/// It bounds the stack of the parser, of the emitter and of boa's compiler.
const MAX_DEPTH: usize = 64;
/// It bounds the time that compiling takes. The text of a template is not counted.
const MAX_TOKENS: usize = 10_000;

type Parsed<T = Node> = Result<T, Mistake>;

pub fn parse(text: &str) -> Parsed {
    let (mut parts, mut literal, mut at) = (Vec::new(), String::new(), 0);
    let mut tokens = 0;
    let opens = |text: &str| text.starts_with("${") || text.starts_with("#{");
    while let Some(letter) = text[at..].chars().next() {
        if opens(&text[at..]) {
            let mut parser = Parser {
                text,
                next: token(text, at + 2)?,
                depth: 0,
                open_choices: 0,
                tokens,
            };
            let expression = parser.expression()?;
            if parser.next.text != "}" {
                return Err(parser.expected("'}'"));
            }
            if parts.is_empty() && literal.trim().is_empty() && text[parser.next.end()..].trim().is_empty() {
                return Ok(expression);
            }
            parts.extend([Node::Literal(std::mem::take(&mut literal).into()), expression]);
            (at, tokens) = (parser.next.end(), parser.tokens);
        } else if letter == '\\' && opens(&text[at + 1..]) {
            literal.push_str(&text[at + 1..at + 3]);
            at += 3;
        } else {
            literal.push(letter);
            at += letter.len_utf8();
        }
    }
    parts.push(Node::Literal(literal.into()));
    parts.retain(|part| part.as_text() != Some(""));
    Ok(Node::Template(parts))
}

/// Its name and how tightly it binds.
fn binary_operator(spelling: &str) -> Option<(&'static str, u8)> {
    Some(match spelling {
        "||" | "or" => ("or", 0),
        "&&" | "and" => ("and", 1),
        "==" | "eq" => ("eq", 2),
        "!=" | "ne" => ("ne", 2),
        "<" | "lt" => ("lt", 3),
        ">" | "gt" => ("gt", 3),
        "<=" | "le" => ("le", 3),
        ">=" | "ge" => ("ge", 3),
        "+" => ("add", 4),
        "-" => ("subtract", 4),
        "*" => ("multiply", 5),
        "/" | "div" => ("divide", 5),
        "%" | "mod" => ("remainder", 5),
        _ => return None,
    })
}

struct Parser<'a> {
    text: &'a str,
    next: Token<'a>,
    depth: usize,
    /// How many `?` await their `:`.
    open_choices: usize,
    tokens: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Parsed<&'a str> {
        self.tokens += 1;
        if self.tokens > MAX_TOKENS {
            return Err(Mistake::new(
                format!("it has more than {MAX_TOKENS} names, values and signs"),
                self.next.at,
            ));
        }
        let following = token(self.text, self.next.end())?;
        Ok(std::mem::replace(&mut self.next, following).text)
    }

    fn take(&mut self, sign: &str) -> Parsed<bool> {
        if self.next.text == sign {
            self.advance().map(|_| true)
        } else {
            Ok(false)
        }
    }

    fn require(&mut self, sign: &str) -> Parsed<()> {
        if self.take(sign)? {
            Ok(())
        } else {
            Err(self.expected(&format!("'{sign}'")))
        }
    }

    fn expected(&self, what: &str) -> Mistake {
        let found = match self.next.kind {
            Kind::End => "the end of the text".into(),
            Kind::Literal(Value::String(_)) => "a string".into(),
            _ => format!("'{}'", self.next.text),
        };
        Mistake::new(format!("expected {what}, found {found}"), self.next.at)
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(Mistake::new(
                format!("it is nested more than {MAX_DEPTH} levels deep"),
                self.next.at,
            ));
        }
        self.depth += 1;
        let node = parse(self);
        self.depth -= 1;
        node
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.take("?")? {
                return Ok(condition);
            }
            parser.open_choices += 1;
            let then = parser.expression()?;
            parser.open_choices -= 1;
            parser.require(":")?;
            Ok(Node::Choice(Box::new([condition, then, parser.expression()?])))
        })
    }

    fn binary(&mut self, loosest: u8) -> Parsed {
        let (first, mut rest) = (self.unary()?, Vec::new());
        while let Some((operator, level)) = binary_operator(self.next.text).filter(|(_, level)| *level >= loosest) {
            self.advance()?;
            rest.push((operator, self.nested(|parser| parser.binary(level + 1))?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Node::Binary(first.into(), rest)
        })
    }

    fn unary(&mut self) -> Parsed {
        let operator = match self.next.text {
            "!" | "not" => "not",
            "-" => "negate",
            "empty" => "empty",
            _ => return self.access(),
        };
        self.advance()?;
        Ok(Node::Unary(operator, self.nested(Self::unary)?.into()))
    }

    fn access(&mut self) -> Parsed {
        let (base, mut steps) = (self.primary()?, Vec::new());
        loop {
            let key = if self.take(".")? {
                let Kind::Word = self.next.kind else {
                    return Err(self.expected("a name"));
                };
                Node::Literal(self.advance()?.into())
            } else if self.take("[")? {
                self.closed_by("]")?
            } else {
                return Ok(if steps.is_empty() {
                    base
                } else {
                    Node::Access(base.into(), steps)
                });
            };
            steps.push(Step {
                key,
                arguments: self.arguments()?,
            });
        }
    }

    fn closed_by(&mut self, sign: &str) -> Parsed {
        let inner = self.expression()?;
        self.require(sign).map(|()| inner)
    }

    fn primary(&mut self) -> Parsed {
        let value = match (&self.next.kind, self.next.text) {
            (Kind::Literal(value), _) => value.clone(),
            (_, "null") => Value::Null,
            (_, word @ ("true" | "false")) => Value::Bool(word == "true"),
            (_, "(") => return self.advance().and_then(|_| self.closed_by(")")),
            (Kind::Word, word) if binary_operator(word).is_none() => return self.name(),
            _ => return Err(self.expected("a value")),
        };
        self.advance().map(|_| Node::Literal(value))
    }

    fn name(&mut self) -> Parsed {
        let mut name = self.advance()?.to_owned();
        if self.continues_a_prefix(&name) {
            name.extend([self.advance()?, self.advance()?]);
        }
        Ok(match self.arguments()? {
            Some(arguments) => Node::Function(name, arguments),
            None => Node::Name(name),
        })
    }

    /// Tells `prefix:function(…)` from the end of `a ? b : now()`.
    fn continues_a_prefix(&self, prefix: &str) -> bool {
        let after = |before: &Token| token(self.text, before.end()).ok();
        let function = Some(&self.next).filter(|colon| colon.text == ":").and_then(after);
        function.is_some_and(|function| {
            matches!(function.kind, Kind::Word)
                && (self.open_choices == 0
                    || lists(VARIABLE_PREFIXES, prefix)
                    || !lists("now dateTime S JSON not empty", function.text))
                && after(&function).is_some_and(|bracket| bracket.text == "(")
        })
    }

    fn arguments(&mut self) -> Parsed<Option<Vec<Node>>> {
        if !self.take("(")? {
            return Ok(None);
        }
        let mut arguments = Vec::new();
        while self.next.text != ")" && (arguments.is_empty() || self.take(",")?) {
            arguments.push(self.expression()?);
        }
        self.require(")").map(|()| Some(arguments))
    }
}
