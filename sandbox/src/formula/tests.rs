//! Whatever a formula answers, the interpreter answers too.

use super::{Answer, Scalar};
use crate::language::Inputs;
use crate::programs::{Draft, Interpreters};
use crate::wire::{Api, Effects, Language, Role, Source, Status};
use serde_json::Value;

const OPERANDS: [&str; 16] = [
    "a", "b", "a", "b", "c.d", "c.length", "c", "unset", "0", "1", "2.5", "1e308", "'x'", "'1'", "true", "null",
];
const VALUES: &str =
    r#"0 -0.0 1 1 2 -7 0.1 2147483647 9007199254740993 1e308 "" "x" "1" "é" "\n" true false null [1] {}"#;
const OPERATORS: &str = "&& || == != < <= > >= + - * / %";

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count
    }

    fn word<'a>(&mut self, words: &'a str) -> &'a str {
        words.split(' ').nth(self.below(words.split(' ').count())).unwrap()
    }

    fn term(&mut self, operators: &str, depth: u32) -> String {
        if depth == 0 {
            return OPERANDS[self.below(OPERANDS.len())].into();
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = self.below(depth as usize) as u32;
            self.term(operators, depth)
        });
        match self.below(10) {
            0 => format!("({} {a})", self.word("! -")),
            1 => format!("({a} ? {b} : {c})"),
            2 => format!("({a} {} {b} {} {c})", self.word(operators), self.word(operators)),
            _ => format!("({a} {} {b})", self.word(operators)),
        }
    }

    fn variables(&mut self) -> String {
        let [a, b, d] = [(); 3].map(|()| self.word(VALUES));
        match self.below(4) {
            0 => format!(r#"{{"a":{a},"c":{d}}}"#),
            _ => format!(r#"{{"a":{a},"b":{b},"c":{{"a":3,"d":{d}}}}}"#),
        }
    }
}

fn effects(status: Status, body: &[u8]) -> Effects {
    let value: Value = serde_json::from_slice(body).unwrap();
    if status == Status::Wrote {
        serde_json::from_value(value).unwrap()
    } else {
        Effects {
            value,
            ..Effects::default()
        }
    }
}

fn follow<'a>(value: &'a Value, path: &[String]) -> Option<Scalar<'a>> {
    match (value, path) {
        (_, []) => Scalar::of(value),
        (Value::Object(members), [name, rest @ ..]) => follow(members.get(name)?, rest),
        (Value::Array(items), [name]) if name == "length" => Some(Scalar::Number(items.len() as f64)),
        _ => None,
    }
}

fn effects_of(answer: Answer<'_>) -> Effects {
    let mut effects = Effects::default();
    match answer {
        Answer::Value(value) => effects.value = value.into(),
        Answer::Write(name, value) => effects.writes.extend([(name.to_string(), value.into())]),
        Answer::NoChange => {}
    }
    effects
}

fn agree(language: Language, role: Role, write: impl Fn(&mut Dice) -> String) {
    let (mut dice, mut interpreters, mut answered) = (Dice(1), Interpreters::default(), 0);
    for _ in 0..1500 {
        let text = write(&mut dice);
        let draft = Draft::of(&Source {
            language,
            role,
            api: Api::Plain,
            text: text.clone(),
        })
        .unwrap();
        let (formula, program) = (
            draft.compiled().formula.as_ref().expect(&text),
            interpreters.link(&draft).unwrap(),
        );
        for _ in 0..60 {
            let (variables, mut body) = (dice.variables(), Vec::new());
            let parsed: Value = serde_json::from_str(&variables).unwrap();
            let Some(answer) = formula.evaluate(&|path| follow(&parsed, path)).map(effects_of) else {
                continue;
            };
            program
                .bind(&Inputs {
                    now: 0.0,
                    seed: 0,
                    variables: variables.as_bytes(),
                    supplement: &Default::default(),
                    fuel: None,
                })
                .unwrap();
            assert_eq!(
                Ok(answer),
                program.run(&mut body).map(|status| effects(status, &body)),
                "{text} with {variables}"
            );
            answered += 1;
        }
    }
    assert!(answered > 2000, "only {answered} were answered");
}

#[test]
fn javascript_expressions() {
    agree(Language::JavaScript, Role::Expression, |dice| {
        dice.term(&format!("{OPERATORS} === !=="), 2)
    });
}

#[test]
fn javascript_assignments() {
    agree(Language::JavaScript, Role::Script, |dice| {
        match dice.word("= = += -= *= /= %= ++ --") {
            step @ ("++" | "--") => format!("{}{step}", dice.word("a b")),
            operator => format!("{} {operator} {}", dice.word("a b c"), dice.term(OPERATORS, 1)),
        }
    });
}

#[test]
fn juel_expressions() {
    agree(Language::Juel, Role::Expression, |dice| {
        format!("${{{}}}", dice.term(OPERATORS, 2))
    });
}

#[test]
fn names_with_a_meaning_of_their_own_are_left_to_the_interpreter() {
    for (role, text) in [
        (Role::Script, "NaN = 1"),
        (Role::Script, "__proto__ = null"),
        (Role::ExplicitScript, "a = 1"),
        (Role::Expression, "execution.id == 1"),
        (Role::Expression, "a < 1e999"),
        (Role::Expression, r"a == '\ud800'"),
    ] {
        let source = Source {
            language: Language::JavaScript,
            role,
            api: Api::Plain,
            text: text.into(),
        };
        assert!(Draft::of(&source).unwrap().compiled().formula.is_none(), "{text}");
    }
}
