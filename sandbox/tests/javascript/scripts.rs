use crate::client::{Client, key};
use bpmn_wasm_sandbox::wire::{Failure, Role, Status};
use serde_json::json;

#[test]
fn a_script_writes_what_it_assigns_or_changes() {
    let mut client = Client::default();
    let variables = json!({"i": 1, "order": {"items": [1]}, "other": {"a": 1}});
    for (text, expected) in [
        ("i = i + 1", json!({"i": 2})),
        ("i++; fresh = other.a", json!({"i": 2, "fresh": 1})),
        ("order.items.push(2)", json!({"order": {"items": [1, 2]}})),
        ("const alias = order; delete alias.items", json!({"order": {}})),
        ("[a, {b}] = [1, {b: 2}]", json!({"a": 1, "b": 2})),
        (
            "execution.setVariable('a b', 1); c = execution.getVariable('a b')",
            json!({"a b": 1, "c": 1}),
        ),
        ("var i = 7; execution.setVariable('i', i)", json!({"i": 7})),
        (
            "a = ['i', 'no', 'Map'].map(execution.hasVariable)",
            json!({"a": [true, false, false]}),
        ),
        ("a = execution.getVariable('no')", json!({"a": null})),
        (
            "var i = 5; let a = 1; const b = 2; function c() {} class D {}",
            json!({}),
        ),
        ("if (i) return; a = 1", json!({})),
        ("i = undefined; helper = () => 1", json!({"i": null})),
        ("Map = 1", json!({"Map": 1})),
        ("Map = Number(1)", json!({"Map": 1})),
        ("console.log(order); console.table(i); NaN", json!({})),
        ("", json!({})),
        ("var a; var a; function f() {} function f() {} { let a }", json!({})),
    ] {
        assert_eq!(client.writes(text, &variables), expected, "{text}");
    }
}

#[test]
fn a_variable_that_javascript_spells_differently_is_not_written() {
    let mut client = Client::default();
    let text = "String(data)";
    client.compile(Role::Script, text).unwrap();
    let variables = r#"{"data": {"b": 1.0, "2": 18446744073709551615, "1": -0.0}}"#;
    assert_eq!(
        client.run_key(key(Role::Script, text), variables),
        (Status::Done as u8, b"null".to_vec())
    );
}

#[test]
fn the_result_is_that_of_return_or_else_of_the_last_statement() {
    let mut client = Client::default();
    for text in [
        "return 3; 4",
        "var a = 1\r\na + 2 // sum",
        "'😀'; /* \n */ `\n${1}`.length + 1;;",
        "const é = [3]; é[0]",
        "f(3); function f(x) { return x }",
        "const o = {f: () => ({g: 3})};\no\n.f()?.g",
        "new Number(3).valueOf()",
        "new Array(3).length",
        "1, 3",
        "let a = 2; ++a",
        "let a = 3; a++",
        "let a; (a) = 3",
        "let a; (a = 1) + 2",
        "(() => 3)()",
        "(function () { return 3 })()",
        "-3 * -1",
        "/a/.test('a') ? 3 : 4",
        "String.raw`abc`.length",
        "if (false) 1; else if (true) { 2; 3 } else 4",
        "try { null.a } catch { 3 } finally { 4 }",
        "switch (2) { case 1: 1; break; case 2: 2; case 5: 3; break; default: 4 }",
    ] {
        let result = client
            .run(Role::ScriptWithResult, text, &json!({}))
            .map(|effects| effects.value);
        assert_eq!(result, Ok(json!(3)), "{text}");
    }
    let effects = client.run(Role::ScriptWithResult, "[a] = [1]", &json!({})).unwrap();
    assert_eq!((effects.value, effects.writes.into()), (json!([1]), json!({"a": 1})));
}

#[test]
fn values_convert_as_json_stringify_would() {
    let mut client = Client::default();
    for value in [
        "new Date(0)",
        "[undefined, () => 1, Symbol(), , -0, 1e21, 0.1]",
        "{a: undefined, b: 1, c() {}, [Symbol()]: 1, get d() { return '\"\\n' }, 1: 2}",
        "[new Number(1), new String('a'), new Boolean(false), new Error('e'), /a/, new Uint8Array(1)]",
        "{a: {toJSON: (key) => key}}",
        "(shared => [shared, shared])({})",
    ] {
        let writes = client.writes(&format!("a = {value}; b = JSON.stringify(a)"), &json!({}));
        assert_eq!(
            writes["a"],
            writes["b"].as_str().unwrap().parse::<serde_json::Value>().unwrap(),
            "{value}"
        );
    }
}

#[test]
fn a_value_that_json_cannot_hold_is_refused_by_its_path() {
    let mut client = Client::default();
    for (text, expected) in [
        ("a = {b: [0, NaN]}", "a.b[1] is NaN"),
        ("1 / 0", "result is Infinity"),
        ("a = [1n]", "a[0] is a bigint"),
        ("a = {b: new Map()}", "a.b is a Map"),
        ("a = new Set()", "a is a Set"),
        ("(async () => 1)()", "result is a Promise"),
        ("a = {}; a.self = a", "a.self is a cycle"),
        (
            "a = []; for (let i = 0; i < 999; i++) a = [a]",
            "[0] is nested too deeply",
        ),
    ] {
        let failure = client.failure(text);
        assert!(
            matches!(&failure, Failure::Thrown { message } if message.contains(expected)),
            "{text}: {failure:?}"
        );
    }
}

#[test]
fn proto_is_an_ordinary_key() {
    let variables = json!({"data": {"__proto__": {"admin": true}}});
    let text = "admin = data.admin; copy = data; execution.setVariable('__proto__', 1)";
    let expected = json!({"admin": null, "copy": variables["data"], "__proto__": 1});
    assert_eq!(Client::default().writes(text, &variables), expected);
}

#[test]
fn what_is_thrown_is_reported() {
    let mut client = Client::default();
    let bpmn_error = |code: &str, message: &str, variables| Failure::BpmnError {
        code: code.into(),
        message: message.into(),
        variables: serde_json::from_value(variables).unwrap(),
    };
    let thrown = |message: &str| Failure::Thrown {
        message: message.into(),
    };
    for (text, expected) in [
        ("throw new BpmnError('LATE')", bpmn_error("LATE", "", json!({}))),
        (
            "throw new BpmnError(404, 'gone', {a: 1})",
            bpmn_error("404", "gone", json!({"a": 1})),
        ),
        (
            "class Late extends BpmnError {}; throw new Late('L')",
            bpmn_error("L", "", json!({})),
        ),
        ("throw new BpmnError()", thrown("TypeError: a BpmnError needs a code")),
        ("throw new RangeError('far')", thrown("RangeError: far")),
        ("throw 'text'", thrown("text")),
        ("throw {code: 1}", thrown(r#"{"code":1}"#)),
        (
            "throw {get a() { throw this }}",
            thrown("it threw a value that cannot be described"),
        ),
    ] {
        assert_eq!(client.failure(text), expected, "{text}");
    }
}

#[test]
fn the_outcome_is_the_same_whether_or_not_just_the_named_variables_are_sent() {
    let mut client = Client::default();
    for text in [
        "a = a + b.c",
        "a + (a = 5) + a + b.c",
        "a + a++ + b.c",
        "a += a++ * b.c",
        "a = [a, a++, b]",
        "a = b.c && a",
        "a = !b ? 0 : a ?? a",
        "a = [b, a]",
        "a = `${b.c}${a}`",
        "a = b?.c - a",
        "b.c; a++",
        "b = '5'; a; b++",
        "b--; --a",
        "b ||= a; a &&= b.c",
        "a -= b.c * a",
        "a < ++a ? b : 0",
        "[a, b = a]",
        "if (a) { b = 'x'; return a } a = 9",
        "let c = a; { let a = 7; b = a } a = c + 1; var d",
        "a = b.no.such",
        "'use strict'; a = undefined; b",
        "a = 0 / 0; b",
    ] {
        for role in [Role::Expression, Role::Script, Role::ScriptWithResult] {
            let exact = client.run(role, text, &json!({"a": 1, "b": {"c": 2}}));
            let more = client.run(role, text, &json!({"a": 1, "b": {"c": 2}, "other": 0}));
            assert_eq!(exact, more, "{text}");
        }
    }
}
