use crate::client::{check, run};
use bpmn_wasm_sandbox::wire::Failure;

/// 100,000 characters.
const LONG: &str = r#"string join(for n in 1..10000 return "0123456789")"#;

#[test]
fn text_that_outgrows_its_parts_runs_out_of_memory() {
    for body in [r#"replace(long, ".", long)"#, r#"string join(split(long, "0"), long)"#] {
        let outcome = run(&format!("{{long: {LONG}, size: string length({body})}}.size"));
        assert!(matches!(outcome, Err(Failure::Exhausted { .. })), "{body}: {outcome:?}");
    }
}

#[test]
fn a_long_list_is_made_distinct_within_the_fuel() {
    check("count(distinct values(for n in 1..20000 return {id: modulo(n, 15000)})) => 15000");
}

#[test]
fn deep_or_long_text_is_null() {
    check(
        r#"
        matches("a", string join(for n in 1..2000 return "(")) => null
        matches("a", string join(for n in 1..20000 return "a|")) => null
        from json(string join(for n in 1..20000 return "[")) => null
        context put({}, for n in 1..20000 return "a", 1) => null
        "#,
    );
}

#[test]
fn extreme_arguments_give_a_value_or_null() {
    let functions = "substring;sublist;remove;partition;decimal;round up;modulo;date;time;date and time;number;split;\
        years and months duration;string join;get value;max;before;sort;(function(a, b) a + b);(function(a, b) a - b);\
        (function(a, b) a * b);(function(a, b) a / b);(function(a, b) a < b)";
    let values = r#"[null, 0, -1, 0.5, 10 ** 6000, -9223372036854775808, "", "é", [], [1, 2], {}, [1..2],
        @"999999999-12-31T23:59:59-18:00", @"-999999999-01-01", @"00:00:00+18:00", @"-P9223372036854775807M" - @"P1M",
        @"P106751991167D", @"-P106751991167D"]"#;
    for function in functions.split(';') {
        let calls = format!("[{function}(a), {function}(a, b), {function}(a, b, b)]");
        let text = format!("{{all: {values}, made: count(for a in all, b in all return string({calls}))}}.made");
        assert_eq!(run(&text), Ok((18 * 18).into()), "{function}");
    }
}
