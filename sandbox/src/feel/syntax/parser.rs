//! Operators and operands, by precedence climbing.

use super::lexer::{self, Kind, Token};
use super::tree::{Arithmetic, Comparison, Node, Step};
use super::{Names, Parsed};
use crate::feel::{Name, Number, Value, temporal};
use crate::wire::Failure;
use std::collections::BTreeSet;

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Whole,
    Or,
    And,
    Comparison,
    InstanceOf,
    Sum,
    Product,
    Power,
    Postfix,
}

pub struct Parser<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) next: usize,
    pub(super) nesting: u32,
    pub(super) names: &'a Names,
    /// The names that the text has declared so far without quotes.
    pub(super) declared: Names,
    /// Every name that the text binds anywhere.
    pub(super) bound: BTreeSet<Name>,
    /// The paths that it calls, other than built-ins.
    pub(super) called: BTreeSet<Vec<Name>>,
    /// How often `?` and `partial` have been mentioned.
    pub(super) inputs: usize,
    pub(super) partials: usize,
    /// Whether `?` already stands for the input of a decision table.
    pub(super) has_input: bool,
}

impl<'a> Parser<'a> {
    /// Reads all of `text` by `rule`. Also gives the unknown functions that it calls.
    pub fn parse<T>(
        text: &'a str,
        names: &'a Names,
        rule: fn(&mut Self) -> Parsed<T>,
    ) -> Result<(T, Vec<String>), Failure> {
        let mut parser = Self {
            tokens: lexer::tokens(text).map_err(|mistake| mistake.within(text))?,
            next: 0,
            nesting: 0,
            names,
            declared: Names::default(),
            bound: BTreeSet::new(),
            called: BTreeSet::new(),
            inputs: 0,
            partials: 0,
            has_input: false,
        };
        let tree = rule(&mut parser).map_err(|mistake| mistake.within(text))?;
        if parser.peek(0).kind != Kind::End {
            return Err(parser.expected("an operator or the end").within(text));
        }
        Ok((tree, parser.unknown_calls()))
    }

    pub fn expression(&mut self) -> Parsed<Node> {
        self.above(Level::Whole)
    }

    /// An expression whose operators all bind tighter than `floor`.
    pub(super) fn above(&mut self, floor: Level) -> Parsed<Node> {
        self.nested(|parser| {
            let (mut first, mut steps) = (parser.operand()?, Vec::new());
            while parser.level().is_some_and(|level| level > floor) {
                let step = if parser.is_at("(") {
                    parser.call(&mut first, &steps)
                } else {
                    parser.step()
                };
                steps.push(step?);
            }
            Ok(if steps.is_empty() {
                first
            } else {
                Node::Chain(first.into(), steps)
            })
        })
    }

    fn level(&self) -> Option<Level> {
        Some(match self.peek(0).text {
            "or" => Level::Or,
            "and" => Level::And,
            "=" | "!=" | "<" | "<=" | ">" | ">=" | "between" | "in" => Level::Comparison,
            "instance" => Level::InstanceOf,
            "+" | "-" => Level::Sum,
            "*" | "/" => Level::Product,
            "**" => Level::Power,
            "." | "(" => Level::Postfix,
            "[" if self.opens_filter() => Level::Postfix,
            _ => return None,
        })
    }

    /// A `[` that no operand follows closes a range, as in `[1..5[`.
    fn opens_filter(&self) -> bool {
        match self.peek(1).kind {
            Kind::Symbol => matches!(self.peek(1).text, "(" | "[" | "{" | "-" | "@"),
            Kind::End => false,
            _ => !self.is_keyword(1),
        }
    }

    fn step(&mut self) -> Parsed<Step> {
        if self.is_at("=") && self.peek(1).text == "=" {
            return Err(self.mistake("`==` is written `=` in FEEL"));
        }
        let level = self.level().unwrap_or(Level::Postfix);
        let operator = self.take().text;
        match operator {
            "." => self.name().map(Step::Member),
            "[" => self.filter(),
            "between" => self.between(),
            "in" => self.membership().map(Step::In),
            "instance" => self.expect("of").and_then(|()| self.kind()).map(Step::InstanceOf),
            _ => self.above(level).map(|right| binary(operator, right)),
        }
    }

    fn filter(&mut self) -> Parsed<Step> {
        let selector = self.expression()?;
        self.expect("]").map(|()| Step::Filter(selector))
    }

    fn between(&mut self) -> Parsed<Step> {
        let low = self.above(Level::Comparison)?;
        self.expect("and")?;
        Ok(Step::Between(low, self.above(Level::Comparison)?))
    }

    fn operand(&mut self) -> Parsed<Node> {
        let token = self.peek(0);
        if let Some(comparison) = comparison(token.text) {
            self.take();
            return self
                .above(Level::InstanceOf)
                .map(|end| Node::Comparing(comparison, end.into()));
        }
        match token.text {
            "(" => self.parenthesised(),
            "[" => self.list_or_range(),
            "]" => self.open_range(),
            "{" => self.context(),
            "-" => self
                .expect("-")
                .and_then(|()| self.above(Level::Power))
                .map(|it| Node::Negation(it.into())),
            _ if matches!(token.kind, Kind::Word | Kind::Quoted) => self.worded(),
            _ => self.literal(),
        }
    }

    fn literal(&mut self) -> Parsed<Node> {
        let is_temporal = self.eat("@");
        let token = self.peek(0);
        let value = match token.kind {
            Kind::String if is_temporal && token.text.contains(['@', '[']) => {
                return Ok(Node::Zoned(self.take().contents()));
            }
            Kind::String if is_temporal => temporal::literal(&token.contents()).into(),
            _ if is_temporal => return Err(self.expected("a string")),
            Kind::String => token.contents().into(),
            Kind::Number => Number::parse(token.text)
                .ok_or_else(|| self.mistake("the number is too large"))?
                .into(),
            _ => return Err(self.expected("a value")),
        };
        self.take();
        Ok(Node::Literal(value))
    }

    fn worded(&mut self) -> Parsed<Node> {
        let is_long_name = self.known_name().is_some_and(|(length, _)| length > 1);
        match self.peek(0).text {
            _ if is_long_name => self.variable(),
            "if" => self.conditional(),
            "for" | "some" | "every" if self.opens_iteration() => self.iteration(),
            "function" if self.peek(1).text == "(" => self.function(),
            "not" if self.peek(1).kind == Kind::Word => Err(self.mistake("`not` needs parentheses: `not(…)`")),
            "true" | "false" => Ok(Node::Literal((self.take().text == "true").into())),
            "null" => self.expect("null").map(|()| Node::Literal(Value::Null)),
            // Where a value is due, these are Camunda's functions and not the operators.
            "and" | "or" if self.peek(1).text == "(" => self.variable(),
            _ if self.is_keyword(0) => Err(self.expected("a value")),
            _ => self.variable(),
        }
    }

    fn variable(&mut self) -> Parsed<Node> {
        let name = self.builtin_name().map_or_else(|| self.name(), Ok)?;
        self.inputs += usize::from(&*name == "?");
        self.partials += usize::from(&*name == "partial");
        Ok(Node::Variable(name))
    }
}

fn binary(operator: &str, right: Node) -> Step {
    match (operator, comparison(operator)) {
        (_, Some(comparison)) => Step::Compare(comparison, right),
        ("or", _) => Step::Or(right),
        ("and", _) => Step::And(right),
        ("+", _) => Step::Calculate(Arithmetic::Add, right),
        ("-", _) => Step::Calculate(Arithmetic::Subtract, right),
        ("*", _) => Step::Calculate(Arithmetic::Multiply, right),
        ("/", _) => Step::Calculate(Arithmetic::Divide, right),
        _ => Step::Calculate(Arithmetic::Power, right),
    }
}

fn comparison(symbol: &str) -> Option<Comparison> {
    Some(match symbol {
        "=" => Comparison::Equal,
        "!=" => Comparison::Unequal,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        _ => return None,
    })
}
