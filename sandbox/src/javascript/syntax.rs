//! Parses the user's text as the body of a function, and reports errors by their place in that text.

use crate::wire::{Failure, Role};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::operations::{lexically_declared_names, var_declared_names};
use boa_engine::ast::scope::Scope;
use boa_engine::ast::{Expression, Position, Statement, StatementListItem};
use boa_engine::interner::{Interner, Sym};
use boa_engine::parser::{Error, Parser, Source, lexer};

pub const OPEN: &str = "(()=>{";
pub const CLOSE: &str = "})";

pub struct Parsed {
    /// An arrow function around the text, which starts on the second line.
    pub code: String,
    pub body: FunctionBody,
}

pub fn parse(role: Role, text: &str, interner: &mut Interner) -> Result<Parsed, Failure> {
    let is_object = role == Role::Expression && text.trim_start().starts_with('{');
    let code = if is_object {
        format!("{OPEN}(\n{}\n){CLOSE}", text.trim_end().trim_end_matches(';'))
    } else {
        format!("{OPEN}\n{text}\n{CLOSE}")
    };
    let script = Parser::new(Source::from_bytes(&code)).parse_script(&Scope::new_global(), interner);
    let script = script.map_err(|error| locate(&error, text))?;

    // Text that closes the function and opens another parses too, but to a different shape.
    let body = match sole_parenthesized(script.statements().statements()) {
        Some(Expression::ArrowFunction(function)) => Some(function.body()),
        _ => None,
    };
    match body.filter(|body| !is_object || sole_parenthesized(body.statements()).is_some()) {
        None => Err(at_start("a bracket is closed that was not opened")),
        Some(body) if role == Role::Expression && body.statements().is_empty() => Err(at_start("it is empty")),
        Some(body) => match redeclared(body) {
            Some(name) => Err(at_start(&format!(
                "'{}' is declared twice",
                interner.resolve_expect(name)
            ))),
            None => Ok(Parsed {
                body: body.clone(),
                code,
            }),
        },
    }
}

/// boa makes this check for blocks, but not for the body of an arrow function.
fn redeclared(body: &FunctionBody) -> Option<Sym> {
    let mut declared = var_declared_names(body);
    lexically_declared_names(body)
        .into_iter()
        .find(|name| !declared.insert(*name))
}

fn sole_parenthesized(items: &[StatementListItem]) -> Option<&Expression> {
    let [StatementListItem::Statement(statement)] = items else {
        return None;
    };
    let Statement::Expression(Expression::Parenthesized(inner)) = &**statement else {
        return None;
    };
    Some(inner.expression())
}

/// Each character's byte offset with its line and column, counted as boa does, and at last those of the end.
pub fn places(text: &str) -> impl Iterator<Item = (usize, (u32, u32))> {
    text.char_indices()
        .chain([(text.len(), ' ')])
        .scan((1, 1), move |next, (offset, character)| {
            let (line, column) = *next;
            let ends_line = match character {
                '\r' => !text[offset..].starts_with("\r\n"),
                other => matches!(other, '\n' | '\u{2028}' | '\u{2029}'),
            };
            *next = if ends_line { (line + 1, 1) } else { (line, column + 1) };
            Some((offset, (line, column)))
        })
}

fn locate(error: &Error, text: &str) -> Failure {
    let position = match error {
        Error::Expected { span, .. } | Error::Unexpected { span, .. } => Some(span.start()),
        Error::General { position, .. }
        | Error::Lex {
            err: lexer::Error::Syntax(_, position),
        } => Some(*position),
        Error::ScopeAnalysis { .. } => Some(Position::new(1, 1)),
        Error::AbruptEnd | Error::Lex { .. } => None,
    };
    let described = error.to_string();
    let message = described
        .rsplit_once(" at line ")
        .map_or(&*described, |(message, _)| message);
    let end = places(text.trim_end()).last().map_or((1, 1), |(_, place)| place);
    match position.map(|position| (position.line_number() - 1, position.column_number())) {
        Some((0, _)) => at_start(message),
        Some((line, column)) if (line, column) <= end => Failure::Syntax {
            message: message.into(),
            line,
            column,
        },
        _ => Failure::Syntax {
            message: "unexpected end of the text".into(),
            line: end.0,
            column: end.1,
        },
    }
}

fn at_start(message: &str) -> Failure {
    Failure::Syntax {
        message: message.into(),
        line: 1,
        column: 1,
    }
}
