use crate::client::{check, run};
use bpmn_wasm_sandbox::wire::Failure;

#[test]
fn lists_are_changed_by_position() {
    check(
        r#"
        [sublist([1, 2, 3], -2), sublist([1, 2, 3], 1, 2), sublist([1], 2)] => [[2, 3], [1, 2], null]
        [insert before([1, 2], 2, [9]), remove([1, 2], -1), remove([1], 0)] => [[1, [9], 2], [1], null]
        [list replace([1, 2], 1, 9), list replace([1, 5], function(a, b) a > b, 3)] => [[9, 2], [1, 3]]
        [append([1], 2, [3]), concatenate([1], [2, 3]), flatten([[1, [2]], []])] => [[1, 2, [3]], [1, 2, 3], [1, 2]]
        [reverse([1, 2]), partition([1, 2, 3], 2), partition([1], 0)] => [[2, 1], [[1, 2], [3]], null]
        [count([]), count(7), count(null), is empty([])] => [0, 1, null, true]
        "#,
    );
}

#[test]
fn equal_items_are_found_whatever_their_form() {
    check(
        r#"
        [index of([1, "1", 1.0], 1), list contains([null], null)] => [[1, 3], true]
        distinct values([{a: 1, b: 2}, {b: 2, a: 1.0}, null, null]) => [{"a": 1, "b": 2}, null]
        distinct values([@"2024-01-02T00:30:00+01:00", @"2024-01-01T23:30:00Z"]) => ["2024-01-02T00:30:00+01:00"]
        [duplicate values([3, 1, 1, 3, 3, 2]), union([2, 1], [1, 3])] => [[3, 1], [2, 1, 3]]
        "#,
    );
}

#[test]
fn sorting_is_stable_and_survives_a_bad_order() {
    check(
        r#"
        sort(["bb", "c", "aa", "a"], function(a, b) string length(a) < string length(b)) => ["c", "a", "bb", "aa"]
        sum(sort(for n in 1..100 return n, function(a, b) random number() < 0.5)) => 5050
        [sort([3, 1, 2]), sort([1, "a"]), sort([1, 2], function(a, b) 1)] => [[1, 2, 3], null, null]
        "#,
    );
}

#[test]
fn contexts_are_read_and_changed_by_path() {
    check(
        r#"
        [get value({a: {b: 1}}, ["a", "b"]), get value({a: 1}, ["a", "b"])] => [1, null]
        context put({a: {b: 1}}, ["a", "c", "d"], 2) => {"a": {"b": 1, "c": {"d": 2}}}
        [context put(1, ["a", "b"], 2), put({}, "a", 1)] => [null, {"a": 1}]
        [context merge([{a: 1}, {a: 2}]), put all({a: 1}, {b: 2})] => [{"a": 2}, {"a": 1, "b": 2}]
        context(get entries({a: 1, b: null})) => {"a": 1, "b": null}
        "#,
    );
}

#[test]
fn null_is_tested_and_replaced() {
    check(
        r#"
        [is defined(missing), is defined(false), get or else(missing, 1), get or else(false, 1)] => [false, true, 1, false]
        [not(true), not(1), assert(5, true)] => [false, null, 5]
        "#,
    );
}

#[test]
fn a_failed_assertion_ends_the_evaluation_with_its_cause() {
    assert_eq!(
        run(r#"[assert(1, null, "no total")]"#),
        Err(Failure::Thrown {
            message: "no total".into()
        })
    );
}

#[test]
fn camundas_results_hold_in_an_expression() {
    check(
        r#"
        context put({n: 5}, ["n", "m"], 6) => {"n": {"m": 6}}
        context([{key: "k", value: 7}, {key: "k", value: 8}]) => {"k": 8}
        [fromAi("hi"), fromAi("hi", "the query", "string", {}, {}), fromAi(type: "number", value: 2)] => ["hi", "hi", 2]
        is blank("\f") => true
        "#,
    );
}
