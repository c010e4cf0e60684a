use crate::client::{assert_values, compile, run};
use bpmn_wasm_sandbox::wire::Failure;

#[test]
fn a_function_keeps_the_scope_of_its_definition() {
    assert_values(
        "
        {add: function(a) function(b) a + b, a: 100, r: add(1)(2)}.r => 3
        (for i in 1..2 return function() i)[2]() => 2
        {tools: {twice: function(x) x * 2}, r: tools.twice(n)}.r => 10
        ",
    );
}

#[test]
fn a_function_can_call_itself() {
    assert_values(
        "
        {f: function(k) if k = 0 then 0 else k + f(k - 1), r: f(200)}.r => 20100
        ",
    );
}

#[test]
fn arguments_go_by_position_or_by_name() {
    assert_values(
        r#"
        (function(a, b) a - b)(b: 1, a: 3) => 2
        (function(a, b) [a, b])(b: 1) => [null, 1]
        (function(a) a)(c: 1) => null
        (function(a) a)(1, 2) => null
        substring(start position: 2, string: "abc") => "bc"
        "#,
    );
}

#[test]
fn typed_parameters_convert_lists_of_one() {
    assert_values(
        r#"
        (function(a: number) a)([1]) => 1
        (function(a: list<number>) a)(1) => [1]
        (function(a: number) 1)("x") => null
        (function(a: date and time) a)(@"2026-01-02") => "2026-01-02T00:00:00Z"
        "#,
    );
}

#[test]
fn a_built_in_and_a_variable_can_share_a_name() {
    assert_values(
        r#"
        count(lines) + count => 6
        sum => null
        is defined(sum) => false
        {sum: sum} => {"sum": null}
        (function(f) f(-2))(abs) => 2
        (function(x) x)(count) => 3
        {f: abs, r: f(-2)}.r => 2
        {abs: function(x) 0, r: abs(-2)}.r => 0
        "#,
    );
}

#[test]
fn an_unknown_function_is_reported_and_gives_null() {
    let unknown = |text| compile(text).unwrap().unknown_calls;
    assert_eq!(
        unknown("look up(1) + order.total.round() + abs(1)"),
        ["look up", "order.total.round"]
    );
    assert!(unknown("{f: function(g) g(), r: f(now)}").is_empty());
    assert_values("look up(1) => null\nn() => null");
}

#[test]
fn a_failed_assertion_or_a_function_as_the_result_fails() {
    for text in ["[assert(n, n > 9)]", "{f: function() 1}", "1e400"] {
        assert!(matches!(run(text), Err(Failure::Thrown { .. })), "{text}");
    }
}
