use crate::client::Client;
use bpmn_wasm_sandbox::wire::{Failure, Role};
use serde_json::json;

#[test]
fn one_expression_gives_its_value_and_anything_else_text() {
    let mut client = Client::new();
    let cases = json!({
        " \n#{ n }\t": 5, "${n}${n}": "55", "${n} ${flag}": "5 true", "a${nothing}b": "ab", "": "", "$ # {n}": "$ # {n}",
        "\\${n} \\#{n} \\n ${n}": "${n} #{n} \\n 5", "${'}'}": "}", "${'${n}'}": "${n}", "${'\\'\\\\\"'}": "'\\\"",
    });
    for (text, value) in cases.as_object().unwrap() {
        assert_eq!(client.value(text), *value, "{text}");
    }
}

#[test]
fn a_syntax_error_has_its_place_in_the_text() {
    let mut client = Client::new();
    for (text, message, line, column) in [
        ("${}", "expected a value, found '}'", 1, 3),
        ("${a", "expected '}', found the end of the text", 1, 4),
        ("é\r\n ü ${a = 1}", "unexpected '='; compare with '=='", 2, 8),
        ("${a}\n${a and\n or}", "expected a value, found 'or'", 3, 2),
        ("${a ? b}", "expected ':', found '}'", 1, 8),
        ("${a.f(1,)}", "expected a value, found ')'", 1, 9),
        ("${'a}", "the string is not closed", 1, 3),
        ("${'a\\d'}", "a backslash escapes only a quote or a backslash", 1, 5),
        ("${1e999}", "the number is too large", 1, 3),
    ] {
        let failure = Failure::Syntax {
            message: message.into(),
            line,
            column,
        };
        assert_eq!(client.compile(Role::Expression, text), Err(failure), "{text}");
    }
}

#[test]
fn the_users_text_never_becomes_code() {
    let mut client = Client::new();
    for text in [
        "\");throw 1;(\"",
        "');throw 1;('",
        "`+1+`",
        "\\\"+1//",
        "*/}})\n/*",
        "\u{2028}\0\r😀",
        "\\u0022",
        "e",
    ] {
        let literal = format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"));
        client.variables = json!({text: 1, "map": {text: 2}});
        assert_eq!(
            client.value(&format!("{text} ${{{literal}}}")),
            format!("{text} {text}")
        );
        assert_eq!(
            client.value(&format!("${{execution.getVariable({literal}) + map[{literal}]}}")),
            3
        );
        let effects = client.run(
            Role::ScriptWithResult,
            &format!("${{execution.setVariable({literal}, 3)}}"),
        );
        assert_eq!(effects.unwrap().writes[text], 3);
        let call = client.run(Role::Expression, &format!("${{map[{literal}]()}}"));
        assert!(
            matches!(call, Err(Failure::Thrown { message }) if message.contains(text)),
            "{text}"
        );
    }
}

#[test]
fn nesting_runs_up_to_its_limit_and_is_refused_beyond() {
    let mut client = Client::new();
    for (open, close) in [
        ("(", ")"),
        ("-", ""),
        ("flag?", ":0"),
        ("!flag?0:", ""),
        ("none[", "]"),
        ("''.concat(", ")"),
    ] {
        let nested = |depth| format!("${{{}1{}}}", open.repeat(depth), close.repeat(depth));
        assert!(client.run(Role::Expression, &nested(63)).is_ok(), "{open}");
        let refusal = client.compile(Role::Expression, &nested(100_000));
        assert!(
            matches!(refusal, Err(Failure::Syntax { message, .. }) if message.contains("nested")),
            "{open}"
        );
    }
}

#[test]
fn long_runs_are_not_nesting() {
    let mut client = Client::new();
    assert_eq!(client.value(&format!("${{0{}}}", "+1".repeat(4000))), 4000);
    assert_eq!(
        client.value(&format!("${{false{} or flag}}", " or n == 0".repeat(2000))),
        true
    );
    assert_eq!(client.value(&format!("${{blank{}}}", ".a".repeat(4000))), json!(null));
    let refusal = client.compile(Role::Expression, &"${n}".repeat(100_000));
    assert!(matches!(refusal, Err(Failure::Syntax { message, .. }) if message.contains("more than 10000")));
}

#[test]
fn a_bad_pattern_or_bad_json_throws() {
    let mut client = Client::new();
    client.variables = json!({"deep": "(".repeat(100_000), "list": "[".repeat(100_000)});
    for text in [
        "${'a'.matches('a)|(b')}",
        "${'a'.matches(deep)}",
        "${S('{')}",
        "${S(list)}",
    ] {
        assert!(
            matches!(client.run(Role::Expression, text), Err(Failure::Thrown { .. })),
            "{text}"
        );
    }
}

#[test]
fn random_text_is_refused_by_the_parser_or_runs() {
    let operands = [
        "n",
        "order",
        "items",
        "x",
        "null",
        "'é'",
        "1.5",
        "execution",
        "(name)",
        "now()",
        "empty box",
        "!flag",
    ];
    let suffixes = [
        "",
        "",
        "",
        "",
        ".total",
        ".size()",
        "[0]",
        ".get('lines')",
        ".getVariable(name)",
        ".f(",
        "\\",
        "'",
    ];
    let operators = [" + ", " == ", " != ", " and ", " or ", " < ", " ? n : ", "}${", " : "];
    let (mut client, mut seed, mut ran) = (Client::new(), 1_u64, 0);
    let mut pick = |choices: &[&'static str]| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        choices[(seed >> 33) as usize % choices.len()]
    };
    for length in [5, 8].repeat(1000) {
        let parts = [&operands[..], &suffixes, &operators].repeat(3);
        let text = format!(
            "${{{}}}",
            String::from_iter(parts[..length].iter().map(|choices| pick(choices)))
        );
        match client.run(Role::ScriptWithResult, &text) {
            // Only generated code that boa refused has its error before the opening brace.
            Err(Failure::Syntax { column, .. }) => assert!(column > 2, "{text}"),
            Err(Failure::Thrown { message }) => assert!(!message.contains("Error:"), "{text}: {message}"),
            outcome => ran += usize::from(outcome.is_ok()),
        }
    }
    assert!(ran > 100, "{ran}");
}
