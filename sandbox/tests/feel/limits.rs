use crate::client::{compile, run};
use bpmn_wasm_sandbox::wire::Failure;

#[track_caller]
fn assert_runs_out(text: &str, of: &str) {
    assert_eq!(
        run(text),
        Err(Failure::Exhausted {
            message: format!("the expression ran out of {of}")
        }),
        "{text}"
    );
}

#[test]
fn long_work_runs_out_of_fuel() {
    assert_runs_out("for i in 1..1e15 return i", "fuel");
    assert_runs_out("every i in 1..1e15 satisfies true", "fuel");
    assert_runs_out(
        "{f: function(k) if k = 0 then 0 else f(k - 1) + f(k - 1), r: f(60)}.r",
        "fuel",
    );
    assert_runs_out(r#"{f: function(s) f(s + s), r: f("a")}.r"#, "fuel");
}

#[test]
fn endless_recursion_runs_out_of_stack() {
    for body in [
        "f()",
        "[1][f()]",
        "for i in [1] return f()",
        "1 in (f())",
        "{a: f()}",
        "sort([1, 2], function(a, b) f())",
    ] {
        assert_runs_out(&format!("{{f: function() {body}, r: f()}}.r"), "stack");
    }
    assert_runs_out(&format!("for {} return 1", ["i in [1]"; 5000].join(",")), "stack");
}

#[test]
fn a_value_cannot_grow_without_bound() {
    assert_runs_out("{f: function(x) f([x, x]), r: f(1)}.r", "memory");
    assert_runs_out("for i in 1..400 return [partial[-1]]", "memory");
    assert_runs_out("for i in 1..400 return function() partial", "memory");
}

#[test]
fn deep_nesting_is_a_syntax_error() {
    for opening in [
        "(",
        "[",
        "-",
        "{a:",
        "f(",
        "a[",
        "< ",
        "if ",
        "function() ",
        "1 in (",
        "for x in ",
    ] {
        let failure = compile(&format!("{}1", opening.repeat(5000)));
        assert!(
            matches!(failure, Err(Failure::Syntax { message, .. }) if message.contains("deeply")),
            "{opening}"
        );
    }
    assert!(compile(&format!("1 instance of {}", "list<".repeat(5000))).is_err());
}

#[test]
fn long_flat_expressions_run() {
    assert_eq!(run(&["1"; 20_000].join(" + ")), Ok(20_000.into()));
    assert_eq!(
        run(&format!("{} 7", "if false then 0 else ".repeat(5000))),
        Ok(7.into())
    );
    let entries: Vec<_> = (0..20_000).map(|index| format!("k{index}: {index}")).collect();
    assert_eq!(run(&format!("{{{}}}.k19999", entries.join(","))), Ok(19_999.into()));
}
