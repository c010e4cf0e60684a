//! Expressions over values so large that the sandbox is sent only the parts that it asks for.

use crate::support::*;

/// Makes a value large, and changes no result.
fn padding(is_large: bool) -> String {
    "x".repeat(if is_large { 20_000 } else { 1 })
}

fn given(is_large: bool) -> Value {
    let pad = padding(is_large);
    let mut rows = Vec::from_iter((0..40).map(|id| json!({"id": id, "tags": ["a", id]})));
    rows[20] = json!({"id": 20, "pad": pad});
    rows[21] = Value::Null;
    let by_key = json!({"a": {"id": 1}, "7": 7, "length": 3, "none": null, "pad": pad});
    json!({"rows": rows, "byKey": by_key, "order": {"rows": rows, "total": 5}, "text": pad, "i": 2, "key": "a"})
}

fn without_padding(value: impl ToString) -> String {
    value.to_string().replace(&padding(true), &padding(false))
}

const EXPRESSIONS: &str = r#"
    rows[i].id + rows[i + 1].tags[1] + order.rows[i * 2].id + order.total + rows.length
    [rows[40], rows[-1], rows[1.5], rows['03'], rows['3'], rows[21], rows[key], rows[true], rows?.[i]?.id]
    [rows['length'], typeof rows['map'], typeof rows[Symbol.iterator], rows['map']((row) => row?.id)]
    [byKey[key].id, byKey[7], byKey.length, byKey['none'], byKey['other'], byKey['toJSON'], text[0]]
    [typeof byKey['toString'], byKey['__proto__'] === Object.prototype, byKey[key] === byKey.a]
    [rows[i], Array.isArray(rows), order.rows[i], Object.keys(order)]
    rows[50].id
    ({ toJSON: () => rows[i] })
    (() => { let sum = 0; for (let at = 0; at < rows.length; at++) sum += rows[at]?.id ?? 0; return sum; })()
    (() => { try { return rows[i].id; } catch { return 'caught'; } })()
    (() => { for (;;) try { return rows[i].id; } catch {} })()
    [delete rows[i], rows[i], delete byKey.a, byKey[key]]
    ${rows[i].id + rows.get(i + 1).id + order.rows[i].id + rows.size() + rows.length}
    ${rows[40]} ${rows[-1]} ${rows['3'].id} ${rows[null]} ${rows[1.5].id} ${empty rows} ${rows == null}
    ${byKey[key].id} ${byKey.a.id} ${byKey[7]} ${byKey.get(7)} ${byKey.get('other')} ${byKey.size()} ${byKey.length}
    ${byKey[key].id} ${byKey.toString} ${byKey.prop(key).id} ${byKey.getA().id} ${byKey.prop('none')}
    ${byKey[key].id} ${byKey.containsKey('a')} ${rows[i].id} ${rows.contains(null)}
    ${rows.get(i + 40)}
    ${rows.prop(i)}
    ${byKey.prop(i)}
    ${rows[key]}
    =[rows[i].id, rows[i + 1].tags[2], order.rows[-i].id, order.total, count(rows), is empty(rows)]
    =[rows[0], rows[41], rows[-41], rows[-40], rows[1.5], rows[22], rows[id + 2], rows[count(rows)]]
    =[rows[id > 37], rows[key], count(rows[item != null])]
    =[rows[i].id, rows.id]
    =[get value(byKey, key), get value(byKey, ["a", "id"]), get value(byKey, "other"), get value(byKey, 7)]
    =[byKey[1].a, count(byKey), get value(rows, "3")]
    =for at in 1..count(rows) return rows[at].id
    =[{count: function(list) list[3]}][count(rows).id = 2] != []
    =[order.rows[i].id, rows[i].id, get value(order, "total")]
"#;

#[test]
fn an_expression_gives_the_same_for_a_large_value_as_for_a_small_one() {
    let mut engine = Engine::new(options(json!({"limits": {"scriptFuel": 200_000}})));
    for text in EXPRESSIONS.trim().lines().map(str::trim) {
        let [small, large] = [false, true].map(|is_large| match engine.evaluate(text, &variables(given(is_large))) {
            Ok(value) => without_padding(value),
            Err(error) => {
                assert!(
                    error.message.contains("failed") && error.code == ErrorCode::ExpressionFailed,
                    "{error}"
                );
                error.message
            }
        });
        assert_eq!(small, large, "{text}");
    }
}

#[test]
fn a_script_that_changes_a_part_writes_the_whole_variable() {
    for (script, pointer, expected) in [
        ("const row = rows[i]; row.id = 99", "/rows/2/id", json!(99)),
        ("order.rows[i].tags.push(1)", "/order/rows/2/tags", json!(["a", 2, 1])),
        ("order.total = order.rows[i].id", "/order/total", json!(2)),
        ("rows[i] = rows[i + 1].id", "/rows/2", json!(3)),
        ("rows[i]++; rows[i] = 0", "/rows/2", json!(0)),
        ("[byKey[key]] = [4]", "/byKey/a", json!(4)),
        ("i = Math.max(rows[++i].id, rows.length)", "/i", json!(40)),
    ] {
        let model = format!("script:s xml(<script>{script}</script>)");
        let mut after = given(true);
        *after.pointer_mut(pointer).unwrap() = expected;
        scenario(&model, |run| {
            assert!(run.start(given(true)).variables() == after, "{script}")
        });
    }
}

/// How much of the budget a loop over so many rows spends.
fn cost(element: &str, count: usize) -> u32 {
    let mut engine = bare_engine(json!({}), &format!("{element} in_turn({count})"));
    let rows = Vec::from_iter((0..=count).map(|id| json!({"id": id, "sku": format!("a{id}"), "quantity": 1})));
    let given = variables(json!({"rows": rows, "order": {"rows": rows}}));
    engine.start("p", given, StartOptions::default()).unwrap();
    let report = engine.run(u32::MAX);
    assert_eq!(report.outcomes[0].status, Status::Completed, "{element}");
    report.spent
}

fn script(format: &str, text: &str) -> String {
    format!("script:s [scriptFormat={format}] xml(<script>{text}</script>)")
}

#[test]
fn reading_one_row_in_each_iteration_costs_the_same_however_many_there_are() {
    for (format, text) in [
        ("javascript", "last = rows[loopCounter].id"),
        (
            "javascript",
            "const row = order.rows[loopCounter + 1]; last = Math.min(row.id, rows.length)",
        ),
        (
            "juel",
            "${order.rows[loopCounter].id + rows.get(loopCounter + 1).id + rows.size()}",
        ),
        ("feel", "order.rows[loopCounter + 1].id + count(rows)"),
    ] {
        let [few, many] = [200, 2000].map(|count| cost(&script(format, text), count));
        assert!(many < 12 * few, "{text}: {few} and {many}");
    }
}

#[test]
fn copying_counts_towards_the_budget_but_not_towards_the_limits() {
    let settings = json!({"limits": {"stepsWithoutWait": 100, "scriptFuel": 1000}});
    let mut engine = bare_engine(
        settings,
        &format!("{} in_turn(20)", script("javascript", "last = text.at(0)")),
    );
    let given = variables(json!({"text": "x".repeat(500_000)}));
    engine.start("p", given, StartOptions::default()).unwrap();
    assert!(engine.run(100_000).unfinished);
    assert_eq!(engine.run(u32::MAX).outcomes[0].status, Status::Completed);
}

#[test]
fn feel_reads_values_as_deep_and_as_heavy_as_the_limits_allow() {
    let deep = (0..250).fold(json!(1), |inner, _| json!([inner]));
    let given = variables(json!({"deep": deep, "zeros": vec![0; 2_200_000]}));
    let value = Engine::new(Options::default()).evaluate("=[flatten(deep), max(zeros)]", &given);
    assert_eq!(value.unwrap(), json!([[1], 0]));
}
