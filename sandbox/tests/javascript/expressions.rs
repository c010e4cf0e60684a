use crate::client::Client;
use bpmn_wasm_sandbox::wire::{Failure, Role};
use serde_json::json;

#[test]
fn an_expression_gives_a_json_value() {
    let mut client = Client::default();
    let variables = json!({"n": 2, "order": {"items": [1, 2.5], "name": "Zoë 😀"}, "big": 1_u64 << 40});
    for (text, expected) in [
        ("n > 1", json!(true)),
        ("n > 1;", json!(true)),
        ("n > 1 // why", json!(true)),
        ("return n * 2", json!(4)),
        ("n / 4", json!(0.5)),
        ("big + 1", json!((1_u64 << 40) + 1)),
        ("order", variables["order"].clone()),
        ("order.missing", json!(null)),
        ("order.items.some(item => item > n)", json!(true)),
        ("order.name.substr(0, 3)", json!("Zoë")),
        ("{a: n, b: [n]};", json!({"a": 2, "b": [2]})),
        ("{}", json!({})),
        ("'text'", json!("text")),
        ("`${n}!`", json!("2!")),
        ("typeof unset", json!("undefined")),
        ("execution.getVariable('n')", json!(2)),
        ("n = 5", json!(5)),
        ("order.items.push(1)", json!(3)),
    ] {
        assert_eq!(client.value(text, &variables), expected, "{text}");
    }
}

#[test]
fn reading_an_unset_variable_names_it() {
    let mut client = Client::default();
    for text in ["x > 1", "x.y", "x += 1", "x++", "[1].map(() => x)", "this.y ?? x"] {
        assert_eq!(client.failure(text), Failure::Unset { name: "x".into() }, "{text}");
    }
    assert_eq!(client.failure("valueOf"), Failure::Unset { name: "valueOf".into() });
    assert!(matches!(
        client.failure("const f = () => y; f(); let y"),
        Failure::Thrown { .. }
    ));
}

#[test]
fn a_variable_shadows_a_built_in_only_while_it_is_set() {
    let mut client = Client::default();
    for text in ["typeof Map + typeof escape", "String(typeof Map + typeof escape)"] {
        for _ in 0..3 {
            assert_eq!(client.value(text, &json!({})), "functionfunction");
            assert_eq!(client.value(text, &json!({"Map": 1, "escape": true})), "numberboolean");
        }
    }
    assert_eq!(client.value("arguments", &json!({"arguments": 1})), 1);
    assert_eq!(
        client.value("execution.getVariable('Object')", &json!({"Object": 1})),
        1
    );
}

#[test]
fn a_syntax_failure_has_its_place_in_the_text() {
    let mut client = Client::default();
    for (text, place) in [
        ("${x}", (1, 2)),
        ("\\${x}", (1, 1)),
        ("a +* b", (1, 4)),
        ("a &&\r\n  'é' b", (2, 7)),
        ("a > ", (1, 4)),
        ("f(1", (1, 4)),
        ("{a: 1 b}", (1, 7)),
        ("", (1, 1)),
        ("const a = 1; var a", (1, 1)),
        ("1 }); (() => { 2", (1, 1)),
        ("{}) + ({}", (1, 1)),
    ] {
        let Err(Failure::Syntax { line, column, message }) = client.compile(Role::Expression, text) else {
            panic!("{text} compiled")
        };
        assert_eq!((line, column), place, "{text}: {message}");
        assert!(!message.contains("at line"), "{message}");
    }
}

#[test]
fn dates_see_the_time_of_the_request_in_utc() {
    let mut client = Client {
        now: 1_700_000_000_000.0,
        ..Client::default()
    };
    let text = "[Date.now(), new Date(), new Date().getHours(), new Date(2020, 0, 1)]";
    let expected = json!([
        1_700_000_000_000_u64,
        "2023-11-14T22:13:20.000Z",
        22,
        "2020-01-01T00:00:00.000Z"
    ]);
    assert_eq!(client.value(text, &json!({})), expected);
    client.now = -1.0;
    assert_eq!(client.value("Date.now()", &json!({})), -1);
}

#[test]
fn random_numbers_follow_from_the_seed() {
    let mut client = Client::default();
    let mut draw = |seed| {
        client.seed = seed;
        let numbers = client.value("Array.from({length: 200}, Math.random)", &json!({}));
        serde_json::from_value::<Vec<f64>>(numbers).unwrap()
    };
    let first = draw(1);
    assert_ne!(first, draw(2));
    assert_eq!(first, draw(1));
    assert!(first.iter().all(|number| (0.0..1.0).contains(number)));
    assert!((0.4..0.6).contains(&(first.iter().sum::<f64>() / 200.0)));
}

#[test]
fn dates_are_read_as_other_systems_write_them() {
    let mut client = Client::default();
    for (text, time) in [
        ("2030-01-31T10:00:00.123456Z", json!("2030-01-31T10:00:00.123Z")),
        ("2030-01-31T10:00:00.5", json!("2030-01-31T10:00:00.500Z")),
        ("2030-01-31T10:00:00.000+0100", json!("2030-01-31T09:00:00.000Z")),
        ("2030-01-31 10:00:00.25-02", json!("2030-01-31T12:00:00.250Z")),
        ("2030/01/31 10:00", json!("2030-01-31T10:00:00.000Z")),
        ("1/31/2030", json!("2030-01-31T00:00:00.000Z")),
        ("January 31, 2030", json!("2030-01-31T00:00:00.000Z")),
        ("Thu, 31 Jan 2030 10:00:00 +0100", json!("2030-01-31T09:00:00.000Z")),
        ("1970-01-01", json!("1970-01-01T00:00:00.000Z")),
        ("31/1/2030", json!(null)),
        ("1/2/30", json!(null)),
        ("2030-01-31 soon", json!(null)),
    ] {
        let both = client.value("[new Date(text), new Date(Date.parse(text))]", &json!({"text": text}));
        assert_eq!(both, json!([time, time]), "{text}");
    }
    let text =
        "class Day extends Date {}; [new Day(0) instanceof Date, new Date().constructor === Date, typeof Date()]";
    assert_eq!(client.value(text, &json!({})), json!([true, true, "string"]));
}

#[test]
fn what_execution_lacks_fails_by_name() {
    let mut client = Client::default();
    for (text, name) in [
        ("'id-' + execution.processInstanceId", "processInstanceId"),
        ("execution.removeVariable('a')", "removeVariable"),
    ] {
        let message = format!("TypeError: execution.{name} is not known here");
        assert_eq!(client.failure(text), Failure::Thrown { message });
    }
}
