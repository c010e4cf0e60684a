//! Translates XPath's regular expressions to ECMAScript's, which `regress` runs.

use regress::{Flags, Regex};
use std::str::Chars;

/// `regress` compiles alternatives by recursion, so a pattern's length bounds the stack that it needs.
const MAX_LENGTH: usize = 4096;
const NAME_START: &str = r"\p{L}_:";
const NAME_REST: &str = r"\p{L}\p{M}\p{Nd}_:.\-";
const BLOCKS: &[(&str, &str)] = &[
    ("BasicLatin", r"\x00-\x7f"),
    ("Latin-1Supplement", r"\x80-\xff"),
    ("LatinExtended-A", r"\u0100-\u017f"),
    ("LatinExtended-B", r"\u0180-\u024f"),
    ("Greek", r"\u0370-\u03ff"),
    ("Cyrillic", r"\u0400-\u04ff"),
    ("Hebrew", r"\u0590-\u05ff"),
    ("Arabic", r"\u0600-\u06ff"),
];

pub fn compile(pattern: &str, flags: &str) -> Option<Regex> {
    if pattern.len() > MAX_LENGTH || !flags.chars().all(|flag| "smixq".contains(flag)) {
        return None;
    }
    // Camunda runs Java's patterns, which may start with flags such as `(?i)`.
    let inline = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    let inline = inline.filter(|(inline, _)| !flags.contains('q') && inline.chars().all(|flag| "smix".contains(flag)));
    let (inline, pattern) = inline.unwrap_or(("", pattern));
    let has = |flag| flags.contains(flag) || inline.contains(flag);
    let source = if has('q') {
        regress::escape(pattern)
    } else {
        translate(pattern, has('x'))?
    };
    let flags = Flags {
        icase: has('i'),
        multiline: has('m'),
        dot_all: has('s'),
        unicode: true,
        ..Flags::default()
    };
    Regex::with_flags(&source, flags).ok()
}

fn translate(pattern: &str, skips_spaces: bool) -> Option<String> {
    let (mut source, mut rest) = (String::new(), pattern.chars());
    let next = |rest: &mut Chars| rest.find(|it| !(skips_spaces && it.is_ascii_whitespace()));
    while let Some(character) = next(&mut rest) {
        match character {
            '[' => source += &class(&mut rest)?,
            ']' => source += r"\]",
            '\\' => match next(&mut rest)? {
                letter @ ('p' | 'P' | 'i' | 'I' | 'c' | 'C') => {
                    let braced = if letter.eq_ignore_ascii_case(&'p') {
                        braced(|| next(&mut rest))?
                    } else {
                        String::new()
                    };
                    let negation = if letter.is_uppercase() { "^" } else { "" };
                    source += &format!("[{negation}{}]", members(letter.to_ascii_lowercase(), &braced));
                }
                other => source += &escape(other),
            },
            _ => source.push(character),
        }
    }
    Some(source)
}

/// Reads what follows a `[`. A subtraction, as in `[a-z-[aeiou]]`, becomes a negative lookahead.
fn class(rest: &mut Chars) -> Option<String> {
    let mut levels = vec![String::new()];
    loop {
        let level = levels.last_mut()?;
        match rest.next()? {
            ']' => break,
            '-' if rest.as_str().starts_with('[') => {
                rest.next();
                levels.push(String::new());
            }
            // Beside a set such as `\w`, a hyphen cannot be part of a range.
            '-' if [r"\w", r"\d", r"\s"]
                .iter()
                .any(|set| level.ends_with(set) || rest.as_str().starts_with(set)) =>
            {
                *level += r"\-";
            }
            '\\' => match rest.next()? {
                'p' => *level += &members('p', &braced(|| rest.next())?),
                letter @ ('i' | 'c') => *level += &members(letter, ""),
                other => *level += &escape(other),
            },
            other => level.push(other),
        }
    }
    let innermost = format!("[{}]", levels.pop()?);
    levels.iter().try_rfold(innermost, |removed, level| {
        (rest.next()? == ']').then(|| format!("(?:(?!{removed})[{level}])"))
    })
}

fn braced(mut next: impl FnMut() -> Option<char>) -> Option<String> {
    let mut name = String::new();
    next().filter(|open| *open == '{')?;
    loop {
        match next()? {
            '}' => return Some(name),
            character => name.push(character),
        }
    }
}

/// What `\i`, `\c` or `\p{name}` stands for within a class.
fn members(letter: char, name: &str) -> String {
    match (
        letter,
        BLOCKS.iter().find(|(block, _)| name.strip_prefix("Is") == Some(block)),
    ) {
        ('i', _) => NAME_START.into(),
        ('c', _) => NAME_REST.into(),
        (_, Some((_, range))) => (*range).into(),
        _ => format!(r"\p{{{name}}}"),
    }
}

/// ECMAScript refuses a backslash before punctuation that needs none.
fn escape(character: char) -> String {
    if character.is_alphanumeric() {
        format!(r"\{character}")
    } else {
        format!(r"\u{{{:x}}}", u32::from(character))
    }
}
