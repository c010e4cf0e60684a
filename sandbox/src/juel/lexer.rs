//! Splits what stands between `${` and `}` into tokens.

use super::Mistake;
use serde_json::{Number, Value};

const SIGNS: [&str; 23] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "+", "-", "*", "/", "%", "?", ":", ".", ",", "(", ")", "[", "]",
    "}",
];

#[derive(Clone)]
pub enum Kind {
    Literal(Value),
    Word,
    Sign,
    End,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As it is written, so that of a string has its quotes.
    pub text: &'a str,
    pub at: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }
}

/// The first token at or after the byte offset `from`.
pub fn token(text: &str, from: usize) -> Result<Token<'_>, Mistake> {
    let rest = text[from..].trim_start();
    let at = text.len() - rest.len();
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let (kind, length) = match rest.chars().next() {
        None => (Kind::End, 0),
        Some(quote @ ('\'' | '"')) => string(rest, quote, at)?,
        _ if digits(rest.strip_prefix('.').unwrap_or(rest)) > 0 => number(rest, at)?,
        Some(first) if is_word(first) => (Kind::Word, rest.find(|letter| !is_word(letter)).unwrap_or(rest.len())),
        Some(other) => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(sign) => (Kind::Sign, sign.len()),
            None if other == '=' => return Err(Mistake::new("unexpected '='; compare with '=='", at)),
            None => return Err(Mistake::new(format!("unexpected '{other}'"), at)),
        },
    };
    Ok(Token {
        kind,
        text: &rest[..length],
        at,
    })
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number(rest: &str, at: usize) -> Result<(Kind, usize), Mistake> {
    let mut length = digits(rest);
    if let Some(fraction) = rest[length..].strip_prefix('.') {
        length += 1 + digits(fraction);
    }
    if let Some(exponent) = rest[length..].strip_prefix(['e', 'E']) {
        let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digits(exponent) > 0 {
            length = rest.len() - exponent.len() + digits(exponent);
        }
    }
    let number = rest[..length].parse().ok().and_then(Number::from_f64);
    Ok((
        Kind::Literal(
            number
                .ok_or_else(|| Mistake::new("the number is too large", at))?
                .into(),
        ),
        length,
    ))
}

fn string(rest: &str, quote: char, at: usize) -> Result<(Kind, usize), Mistake> {
    let (mut value, mut letters) = (String::new(), rest.char_indices().skip(1));
    while let Some((offset, letter)) = letters.next() {
        match letter {
            '\\' => match letters.next() {
                Some((_, escaped @ ('\\' | '\'' | '"'))) => value.push(escaped),
                Some(_) => {
                    return Err(Mistake::new(
                        "a backslash escapes only a quote or a backslash",
                        at + offset,
                    ));
                }
                None => break,
            },
            _ if letter == quote => return Ok((Kind::Literal(value.into()), offset + 1)),
            _ => value.push(letter),
        }
    }
    Err(Mistake::new("the string is not closed", at))
}
