use crate::support::{dmn::*, *};

const BANDS: &[&str] = &[
    "n => out: 20, 30, 10",
    "> 0 => 10",
    "> 5 => 20",
    "> 8 => 30",
    "> 99 => 30",
];

fn outcome(logic: &str, given: Value) -> Result<Value, Error> {
    deployed(&dmn(&decision("d", "", logic))).decide("d", &variables(given))
}

#[test]
fn each_hit_policy_gives_its_result_for_several_matches_and_for_none() {
    for (policy, several, none) in [
        ("FIRST", json!(10), json!(null)),
        ("PRIORITY", json!(20), json!(null)),
        ("RULE ORDER", json!([10, 20, 30, 30]), json!([])),
        ("OUTPUT ORDER", json!([20, 30, 30, 10]), json!([])),
        ("COLLECT", json!([10, 20, 30, 30]), json!([])),
        ("COLLECT/SUM", json!(90), json!(null)),
        ("COLLECT/MIN", json!(10), json!(null)),
        ("COLLECT/MAX", json!(30), json!(null)),
        ("COLLECT/COUNT", json!(4), json!(0)),
    ] {
        assert_eq!(
            outcome(&table(policy, BANDS), json!({"n": 100})).unwrap(),
            several,
            "{policy}"
        );
        assert_eq!(
            outcome(&table(policy, BANDS), json!({"n": 0})).unwrap(),
            none,
            "{policy}"
        );
    }
}

#[test]
fn a_broken_hit_policy_names_the_rules() {
    for policy in ["UNIQUE", "ANY"] {
        assert_eq!(outcome(&table(policy, BANDS), json!({"n": 1})).unwrap(), 10);
        let error = outcome(&table(policy, BANDS), json!({"n": 6})).unwrap_err();
        assert_eq!(error.code, ErrorCode::ExpressionFailed);
        assert!(
            error.message.contains("rules 1 ('r1') and 2 ('r2')") && error.message.contains(policy),
            "{error}"
        );
    }
    assert_eq!(
        outcome(&table("ANY", &["n => out", "- => 1", "- => 1.0"]), json!({})).unwrap(),
        1
    );
}

#[test]
fn several_outputs_give_a_context_and_defaults_stand_in_for_no_match() {
    let logic = table("UNIQUE", &["a | b => x = 0 | y", "1 | - => 1 | a + 1", "2 | => 2 |"]);
    assert_eq!(outcome(&logic, json!({"a": 1})).unwrap(), json!({"x": 1, "y": 2}));
    assert_eq!(
        outcome(&logic, json!({"a": 2, "b": "any"})).unwrap(),
        json!({"x": 2, "y": null})
    );
    assert_eq!(outcome(&logic, json!({"a": 3})).unwrap(), json!({"x": 0, "y": null}));
}

#[test]
fn an_input_is_also_known_as_cell_input_or_by_its_input_variable() {
    let rules = |name| {
        let test = format!(r#"starts with({name}, "{name}") and {name} != other.{name} => true"#);
        table("FIRST", &["order.code => out", &test, "- => false"])
    };
    let renamed = rules("code").replace("<input>", r#"<input camunda:inputVariable="code">"#);
    for (logic, name) in [(rules("cellInput"), "cellInput"), (renamed, "code")] {
        let code = format!("{name}-1");
        assert_eq!(
            outcome(&logic, json!({"order": {"code": code}, "other": {name: "x"}})).unwrap(),
            true
        );
        assert_eq!(
            outcome(&logic, json!({"order": {"code": code}, "other": {name: code}})).unwrap(),
            false
        );
    }
}

#[test]
fn a_column_reads_a_date_from_text_and_refuses_no_other_type() {
    let typed = |kind, rule| {
        let logic = table("FIRST", &["x => out", rule]);
        logic.replace("<inputExpression>", &format!(r#"<inputExpression typeRef="{kind}">"#))
    };
    assert_eq!(
        outcome(
            &typed("date", r#"< date("2030-01-01") => 1"#),
            json!({"x": "2029-12-31"})
        )
        .unwrap(),
        1
    );
    assert_eq!(outcome(&typed("string", "> 5 => 1"), json!({"x": 6})).unwrap(), 1);
    let mut camunda = deployed(&dmn_with(CAMUNDA_7, &decision("d", "", &typed("long", "> 5 => 1"))));
    assert_eq!(decide(&mut camunda, "d", json!({"x": "6"})), 1);
}

#[test]
fn a_camunda_7_column_of_dates_takes_every_form_of_a_moment() {
    let rules = [
        "x => out",
        r#"< date("2000-01-01") => 0"#,
        r#"< date and time("2030-01-01T00:00:00") => 1"#,
        "- => 2",
    ];
    let logic = table("FIRST", &rules).replace("<inputExpression>", r#"<inputExpression typeRef="date">"#);
    let mut engine = deployed(&dmn_with(CAMUNDA_7, &decision("d", "", &logic)));
    for (x, rule) in [
        ("1999-12-31", 0),
        ("2029-12-31", 1),
        ("2029-12-31T23:59:59", 1),
        ("2029-12-31T23:59:59.000Z", 1),
        ("2030-01-01T00:30:00+01:00", 1),
        ("2030-01-01T00:30:00.000+0100", 1),
        ("2030-01-01T00:00:00.000Z", 2),
    ] {
        assert_eq!(decide(&mut engine, "d", json!({"x": x})), rule, "{x}");
    }
}

#[test]
fn input_values_bind_except_in_a_camunda_file() {
    let logic =
        table("FIRST", &["x => out", "- => 1"]).replace("</input>", &(cell("inputValues", "1, 2") + "</input>"));
    assert_eq!(outcome(&logic, json!({"x": 2})).unwrap(), 1);
    assert!(
        outcome(&logic, json!({"x": 3}))
            .unwrap_err()
            .message
            .contains("input values")
    );
    assert_eq!(
        decide(
            &mut deployed(&dmn_with(CAMUNDA_7, &decision("d", "", &logic))),
            "d",
            json!({"x": 3})
        ),
        1
    );
}

#[test]
fn an_entry_in_another_language_runs_only_if_it_is_plain_feel() {
    let juel = |rule| table("FIRST", &["x => out", rule, "- => 0"]);
    let logic = juel("${cellInput > 5} => ${x * 2}");
    assert_eq!([6, 5].map(|x| outcome(&logic, json!({"x": x})).unwrap()), [12, 0]);
    let logic = juel("${other > 5} => 1");
    assert_eq!(
        [6, 5].map(|other| outcome(&logic, json!({"x": false, "other": other})).unwrap()),
        [1, 0]
    );
    for rule in [
        "${x == 5} => 1",
        "${x gt 5} => 1",
        "- => ${list[0]}",
        "- => ${bean.price(x)}",
    ] {
        let found = errors(&dmn(&decision("d", "", &juel(rule))));
        assert!(
            found[0].code == "UNSUPPORTED_LANGUAGE" && found[0].message.contains("JUEL"),
            "{rule}"
        );
    }
    let groovy = literal("x.size()").replace(
        "<literalExpression",
        r#"<literalExpression expressionLanguage="groovy""#,
    );
    assert!(errors(&dmn(&decision("d", "", &groovy)))[0].message.contains("groovy"));
}

#[test]
fn a_malformed_table_is_refused() {
    for logic in [
        table("SOME", BANDS),
        table("COLLECT/SUM", &["a => x | y"]),
        table("UNIQUE", &["a => x | x"]),
        table("UNIQUE", &["a | b => x", "1 => 1"]),
    ] {
        refused_dmn(&decision("d", "", &logic), "INVALID_TABLE d");
    }
}

#[test]
fn every_cell_that_does_not_compile_is_reported_where_it_stands() {
    let document = dmn(&decision(
        "d",
        "",
        &table("FIRST", &["a => x", "1 => 1", "> ) => 1", "1 => 2 + )"]),
    ));
    let at = |found: &Diagnostic| {
        let line = document.lines().nth(found.line.unwrap() as usize - 1).unwrap();
        (
            found.code.to_string(),
            &line[..14],
            line.chars().nth(found.column.unwrap() as usize - 1),
        )
    };
    let expected =
        [r#"<rule id="r2">"#, r#"<rule id="r3">"#].map(|rule| ("INVALID_EXPRESSION".into(), rule, Some(')')));
    assert_eq!(errors(&document).iter().map(at).collect::<Vec<_>>(), expected);
}

#[test]
fn an_entry_may_join_tests_with_and_or_or() {
    for (entry, passing) in [
        (">= 5 and < 10", "5 7"),
        ("< 5 or > 7", "1 10"),
        ("1 or [6..8] or > 1 and <= 5", "1 5 7"),
        ("(< 2 or > 6) and ? != 10", "1 7"),
        ("> 5 and open", "7 10"),
        ("not(>= 5 and < 10)", "1 10"),
        ("open", "1 5 7 10"),
        ("shop.open", "1 5 7 10"),
        ("shop.closed", ""),
        ("true", ""),
    ] {
        let rule = format!("{entry} => true");
        let mut engine = deployed(&dmn(&decision("d", "", &table("FIRST", &["n => out", &rule]))));
        let mut passed = Vec::new();
        for n in [1, 5, 7, 10] {
            let given = json!({"n": n, "open": true, "shop": {"open": true, "closed": false}});
            if decide(&mut engine, "d", given) == true {
                passed.push(n.to_string());
            }
        }
        assert_eq!(passed.join(" "), passing, "{entry}");
    }
}

#[test]
fn a_boolean_variable_in_a_column_of_booleans_is_compared_with_the_input() {
    let mut engine = deployed(&dmn(&decision("d", "", &table("FIRST", &["a => out", "b => 1"]))));
    assert_eq!(decide(&mut engine, "d", json!({"a": false, "b": false})), 1);
    assert_eq!(decide(&mut engine, "d", json!({"a": false, "b": true})), Value::Null);
}

#[test]
fn a_key_that_comes_twice_is_an_error_unless_the_file_is_camundas() {
    let text = r#"[context([{key: "k", value: 7}, {key: "k", value: 8}]), context put({n: 5}, ["n", "m"], 6)]"#;
    let body = decision("d", "", &literal(text));
    assert_eq!(decide(&mut deployed(&dmn(&body)), "d", json!({})), json!([null, null]));
    let camundas = dmn_with(r#"modeler:executionPlatform="Camunda Cloud""#, &body);
    assert_eq!(
        decide(&mut deployed(&camundas), "d", json!({})),
        json!([{"k": 8}, {"n": {"m": 6}}])
    );
}
