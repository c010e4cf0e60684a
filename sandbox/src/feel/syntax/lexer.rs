//! Splits text into tokens. Keywords are words like any other, because a name may contain them.

use super::{Mistake, Parsed};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    /// A name in backticks.
    Quoted,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As written, with any quotes.
    pub text: &'a str,
    pub at: usize,
    /// Whether space or a comment comes before it.
    pub spaced: bool,
}

/// The last token is always [`Kind::End`].
pub fn tokens(text: &str) -> Parsed<Vec<Token<'_>>> {
    let (mut tokens, mut end) = (Vec::new(), 0);
    loop {
        let at = skip_space(text, end)?;
        let (kind, length) = measure(&text[at..]).map_err(|message| Mistake::new(at, message))?;
        tokens.push(Token {
            kind,
            text: &text[at..at + length],
            at,
            spaced: at > end,
        });
        if kind == Kind::End {
            return Ok(tokens);
        }
        end = at + length;
    }
}

fn skip_space(text: &str, from: usize) -> Parsed<usize> {
    let mut rest = &text[from..];
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '\u{200b}' | '\u{feff}'));
        let at = text.len() - rest.len();
        rest = match rest.split_at_checked(2) {
            Some(("//", comment)) => comment.split_once('\n').unwrap_or_default().1,
            Some(("/*", comment)) => {
                comment
                    .split_once("*/")
                    .ok_or_else(|| Mistake::new(at, "unclosed comment"))?
                    .1
            }
            _ => return Ok(at),
        };
    }
}

fn measure(rest: &str) -> Result<(Kind, usize), &'static str> {
    let Some(first) = rest.chars().next() else {
        return Ok((Kind::End, 0));
    };
    Ok(match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
        [b'"', ..] => (Kind::String, string_length(rest.as_bytes()).ok_or("unclosed string")?),
        [b'`', ..] => (Kind::Quoted, rest[1..].find('`').ok_or("unclosed name")? + 2),
        [b'.', b'.', ..] | [b'*', b'*', ..] | [b'<' | b'>' | b'!', b'=', ..] => (Kind::Symbol, 2),
        _ if is_in_word(first) => (Kind::Word, rest.find(|it| !is_in_word(it)).unwrap_or(rest.len())),
        _ => (Kind::Symbol, first.len_utf8()),
    })
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(
            character,
            '_' | '?' | '$' | '·' | '\u{300}'..='\u{167f}' | '\u{200c}' | '\u{200d}'
        )
        || matches!(character, '\u{2070}'..='\u{218f}' | '\u{3001}'..='\u{d7ff}' | '\u{10000}'..='\u{effff}')
}

fn number_length(bytes: &[u8]) -> usize {
    let after_digits = |from: usize| from + bytes[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let mut end = after_digits(0);
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = after_digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => after_digits(end + 2),
        _ => end,
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

impl Token<'_> {
    /// What is between the quotes of a string or a quoted name.
    pub fn contents(&self) -> String {
        let mut rest = &self.text[1..self.text.len() - 1];
        let mut contents = String::new();
        while let Some((plain, escaped)) = rest.split_once('\\').filter(|_| self.kind == Kind::String) {
            // An unknown escape keeps its backslash, which is how regular expressions are written.
            let (character, length) = escape(escaped).unwrap_or(('\\', 0));
            contents.push_str(plain);
            contents.push(character);
            rest = &escaped[length..];
        }
        contents + rest
    }
}

/// The character that the text after a backslash stands for, and the bytes that it takes.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |from, to| {
        let digits: &str = text.get(from..to)?;
        digits
            .chars()
            .try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))
    };
    match text.chars().next()? {
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'f' => Some(('\x0c', 1)),
        same @ ('"' | '\'' | '\\') => Some((same, 1)),
        'U' => Some((char::from_u32(hex(1, 7)?)?, 7)),
        'u' => match char::from_u32(hex(1, 5)?) {
            Some(character) => Some((character, 5)),
            None if text.get(5..7)? == "\\u" => Some((
                char::decode_utf16([hex(1, 5)? as u16, hex(7, 11)? as u16])
                    .next()?
                    .ok()?,
                11,
            )),
            None => None,
        },
        _ => None,
    }
}
