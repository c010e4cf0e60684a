//! What expressions and scripts find in a file of Camunda 7 or Flowable.

use crate::support::dmn::*;
use crate::support::*;

fn script_task(format: &str, text: &str) -> String {
    definitions(&format!(
        "<process id='p'><scriptTask id='t' name='Try' scriptFormat='{format}' camunda:resultVariable='r'>
        <script><![CDATA[{text}]]></script></scriptTask></process>"
    ))
}

fn given() -> Value {
    let shop = json!({"post code": 4020, "open": true, "books": [
        {"title": "A", "price": 8, "tags": ["x"]}, {"title": "B", "price": 12}, {"title": "C", "price": 20, "isbn": "1"},
    ]});
    json!({"n": 2, "none": null, "name": "Zoë", "list": [1, "b"], "body": shop.to_string(), "shop": shop, "row": {"a": 1}})
}

#[track_caller]
fn assert_result(format: &str, text: &str, expected: &Value) {
    let model = script_task(format, text);
    warned(&model, "");
    scenario(&model, |run| {
        run.start_with("p", given(), json!({"id": "one", "key": "K-1"}));
        assert_eq!(run.variables()["r"], *expected, "{text}: {:?}", run.outcome());
    });
}

/// Each key is an expression that means the same in JUEL and in JavaScript.
#[track_caller]
fn assert_in_both(cases: Value) {
    for (expression, expected) in cases.as_object().unwrap() {
        assert_result("juel", &format!("${{{expression}}}"), expected);
        assert_result("javascript", expression, expected);
    }
}

#[test]
fn execution_tells_where_it_runs() {
    assert_in_both(json!({
        "execution.processBusinessKey": "K-1", "execution.getBusinessKey()": "K-1", "execution.id": "one",
        "execution.getProcessInstanceId().toUpperCase()": "ONE", "execution.processDefinitionId": "p:1",
        "execution.currentActivityId": "t", "execution.getCurrentActivityName()": "Try", "execution.tenantId": null,
        "execution.getProcessInstance().getBusinessKey()": "K-1", "execution.getVariables().get('n')": 2,
        "execution.variableNames.size()": 7, "execution.getVariableLocal('n')": 2,
    }));
}

#[test]
fn a_node_of_spin_is_read_and_prints_as_json() {
    assert_in_both(json!({
        "S(body).prop('post code').numberValue()": 4020, "shop.prop('open').boolValue()": true,
        "S(body).prop('books').elements().get(1).prop('title').value()": "B", "S(row).toString()": r#"{"a":1}"#,
        "shop.prop('books').elements().get(0).prop('tags').toString()": r#"["x"]"#, "row.toString()": r#"{"a":1}"#,
        "S(name.concat('').replace(name, '[1,2]')).toString()": "[1,2]", "S(row)": {"a": 1},
        "S(body).hasProp('x')": false, "S(row).fieldNames().get(0)": "a", "shop.prop('books').isArray()": true,
        "S(body).prop('open').isString()": false, "S(list).indexOf('b')": 1, "S(list).mapTo('java.util.ArrayList')": [1, "b"],
    }));
    assert_result("juel", "${row} ${list} ${S(list)}", &json!(r#"{"a":1} [1, b] [1,"b"]"#));
    assert_result(
        "javascript",
        "`${S(list)} ${list.size()} list.size()`",
        &json!(r#"[1,"b"] 2 list.size()"#),
    );
    assert_result("javascript", "JSON.parse(row).a + JSON.parse(S(list))[0]", &json!(2));
}

#[test]
fn a_node_of_spin_is_changed() {
    assert_in_both(json!({
        "S(row).prop('b', list).deleteProp('a')": {"b": [1, "b"]}, "S(list).append(3).insertAt(0, 0).remove('b')": [0, 1, 3],
        "S(list).insertBefore('b', 5).insertAfter('b', 1).removeLast(1).removeAt(-1)": [1, 5],
    }));
    let text = "var made = S('{}'); made.prop('in', S('[]')); made.prop('in').append(n); row.prop('a', 9); made";
    scenario(&script_task("javascript", text), |run| {
        let variables = run.start(given()).variables();
        assert_eq!(
            (&variables["r"], &variables["row"]),
            (&json!({"in": [2]}), &json!({"a": 9}))
        );
    });
}

#[test]
fn json_path_finds_one_value_or_a_list() {
    assert_in_both(json!({
        "shop.jsonPath('$.post code').numberValue()": 4020, "S(body).jsonPath('$.books[-1].title').stringValue()": "C",
        "S(body).jsonPath('$.books[?(@.price > 10)]').elementList().size()": 2,
        "S(body).jsonPath('$.books[0]').element().prop('price').value()": 8,
    }));
    for (path, expected) in [
        ("$..price", json!([8, 12, 20])),
        ("$['books'][*].tags[0]", json!(["x"])),
        ("$.books[0,2].title", json!(["A", "C"])),
        ("$.books[1:].title", json!(["B", "C"])),
        ("$.books[?(@.isbn || @.title == 'A')].title", json!(["A", "C"])),
        (
            "$.books[?(@.title in ['B', 'C'] && !(@.price >= 20))].title",
            json!(["B"]),
        ),
        ("$..[?(@.title =~ /a/i)].price", json!([8])),
        ("$.books[?(@.price > $.books[2].price)]", json!([])),
        ("$.books.length()", json!(3)),
        ("$..price.sum()", json!(40)),
    ] {
        assert_result("juel", &format!("${{shop.jsonPath(\"{path}\").element()}}"), &expected);
    }
    for (path, complaint) in [("$.nothing", "finds nothing"), ("$.books[", "cannot be read")] {
        scenario(&script_task("juel", &format!("${{shop.jsonPath('{path}')}}")), |run| {
            assert!(run.start(given()).failed("EXPRESSION_FAILED", "t").contains(complaint));
        });
    }
}

#[test]
fn date_time_has_the_methods_of_joda() {
    assert_in_both(json!({
        "dateTime().plusDays(2).minusHours(1).toDate()": "1970-01-02T23:00:00.000Z",
        "dateTime().plusDays(30).plusMonths(1).toString()": "1970-02-28T00:00:00.000Z",
        "dateTime().withDate(2030, 3, 9).withTime(14, 5, 0, 0).toString(\"EEE d MMMM yyyy 'at' hh:mm a\")":
            "Sat 9 March 2030 at 02:05 PM",
        "dateTime().plusHours(30).withTimeAtStartOfDay().getMillis()": 86_400_000, "dateTime().getDayOfWeek()": 4,
        "dateTime().plusWeeks(1).isAfter(now())": true, "n > 5 ? n : dateTime().getYear()": 1970,
        "now().before(dateTime().parse('1969-01-01').toDate())": false, "now().getTime()": 0,
    }));
}

#[test]
fn a_script_has_javas_collections_and_keeps_its_own_methods() {
    for (text, expected) in [
        (
            "print(n); list.add(3); row.put('b', 2); [list.size(), row.get('b'), row.getA()]",
            json!([3, 2, 1]),
        ),
        (
            "[name.length(), name.equals('Zoë'), list.isEmpty(), row?.containsKey('a')]",
            json!([3, true, false, true]),
        ),
        (
            "[row.size, row.value, row.get].map((member) => typeof member)",
            json!(["undefined", "undefined", "undefined"]),
        ),
        (
            "const own = {size() { return 7 }, check: () => 1}; own.size() + own.check() + new Map([[1, 2]]).get(1)",
            json!(10),
        ),
        (
            "var sum = 0, each = S('[1,2]').elements().iterator(); while (each.hasNext()) sum += each.next().value(); sum",
            json!(3),
        ),
        (
            "[Array.isArray(list), (255).toString(16), list.map(String).join('')]",
            json!([true, "ff", "1b"]),
        ),
    ] {
        assert_result("javascript", text, &expected);
    }
}

#[test]
fn a_script_throws_an_error_by_its_java_name() {
    let model = "script:t [camunda:asyncAfter=true] js(throw new org.camunda.bpm.engine.delegate.BpmnError('E')); boundary:b on(t) error(E)";
    warned(model, "");
    scenario(model, |run| _ = run.start(json!({})).ran("!t b"));
}

#[test]
fn what_a_script_cannot_call_is_warned_of_at_deploy() {
    for text in [
        "execution.getProcessEngineServices()",
        "orderService.check(n)",
        "Java.type('java.util.UUID')",
        "new java.util.ArrayList()",
        "XML(body)",
        "S(body).xPath('/a')",
    ] {
        warned(&script_task("javascript", text), "UNKNOWN_CALL t");
    }
}

#[test]
fn a_standard_script_has_nothing_of_java() {
    for text in ["S('1')", "list.size()", "execution.processInstanceId"] {
        let model = format!("script:t js(r = {text})");
        warned(&model, "");
        scenario(&model, |run| _ = run.start(given()).failed("EXPRESSION_FAILED", "t"));
    }
}

#[test]
fn decision_result_is_the_list_of_rows_whatever_the_result_variable_gets() {
    let rules = dmn(&decision(
        "d",
        "",
        &table("COLLECT", &["n => fee | why", "> 1 => 5 | \"heavy\""]),
    ));
    let model = r#"rule:t [camunda:decisionRef=d] [camunda:resultVariable=all] [camunda:mapDecisionResult=singleResult]
        extension(<camunda:inputOutput>
        <camunda:outputParameter name="why">${decisionResult.getSingleResult().why}</camunda:outputParameter>
        <camunda:outputParameter name="fee">${decisionResult.singleResult.getEntry('fee')}</camunda:outputParameter>
        <camunda:outputParameter name="fees"><camunda:script scriptFormat="javascript">
          [decisionResult.collectEntries('fee'), decisionResult.getFirstResult().getFirstEntry(), decisionResult.size()]
        </camunda:script></camunda:outputParameter></camunda:inputOutput>)"#;
    scenario(model, |run| {
        run.deploy(&rules);
        run.start_with("p", json!({"n": 2}), json!({}));
        run.has(json!({"n": 2, "all": {"fee": 5, "why": "heavy"}, "why": "heavy", "fee": 5, "fees": [[5], 5, 1]}));
    });
}

#[test]
fn a_single_entry_must_be_the_only_one() {
    assert_in_both(json!({"row.getSingleEntry()": 1}));
    scenario(&script_task("juel", "${shop.books.getSingleResult()}"), |run| {
        assert!(run.start(given()).failed("EXPRESSION_FAILED", "t").contains("3 rows"));
    });
}

#[test]
fn flowables_functions_take_a_variable_that_may_be_unset() {
    let cases = json!({
        "var:get(unset)": null, "variables:get(row).a": 1, "vars:getOrDefault('unset', 3) + var:getOrDefault(n, 9)": 5,
        "var:exists(none)": false, "var:exists(row)": true, "n > 1 ? var:empty(unset) : false": true,
        "var:isNotEmpty(list)": true, "var:eq(n, 2)": true, "var:equals(n, '2')": false, "var:ne(unset, 1)": true,
        "var:contains(list, 1, 'b')": true, "var:contains(name, 'Z', 'x')": false, "var:containsAny(name, 'Z', 'x')": true,
        "var:lt(unset, 1)": false, "var:lte(n, 2) and var:gte(n, 2) and var:gt(n, 1)": true, "var:base64(name)": "Wm/Dqw==",
    });
    for (expression, expected) in cases.as_object().unwrap() {
        assert_result("juel", &format!("${{{expression}}}"), expected);
    }
}

#[test]
fn auto_store_variables_keeps_what_a_script_assigns_or_declares_with_var() {
    let model = |stores| {
        format!("script:t [camunda:autoStoreVariables={stores}] js(total = 1; var n = n + 1, unset; let own = 3)")
    };
    scenario(&model(true), |run| {
        _ = run.start(json!({"n": 1})).has(json!({"n": 2, "total": 1}))
    });
    scenario(&model(false), |run| _ = run.start(json!({"n": 1})).has(json!({"n": 1})));
}
