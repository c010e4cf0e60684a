use crate::support::{dmn::*, *};

const ONE_OUTPUT: &[&str] = &["n => a", "> 0 => 1", "> 1 => 2"];
const TWO_OUTPUTS: &[&str] = &["n => a | b", "> 0 => 1 | 2"];

/// The variables that a business-rule task leaves, or the code of its fault.
fn run(logic: &str, attributes: &str, content: &str, n: u32) -> Value {
    let mut engine = deployed(&dmn(&decision("d", "", logic)));
    let process = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
             xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0">
           <process id="p"><businessRuleTask id="t" {attributes}>{content}</businessRuleTask></process></definitions>"#
    );
    engine.deploy(&process, DeployOptions::default()).unwrap();
    engine
        .start("p", variables(json!({"n": n})), StartOptions::default())
        .unwrap();
    let outcome = engine.run(1000).outcomes.remove(0);
    match outcome.error {
        Some(fault) => json!([fault.code, fault.element_id]),
        None => json!(outcome.variables),
    }
}

#[test]
fn camunda_7_maps_the_result_in_four_ways() {
    let fault = json!(["EXPRESSION_FAILED", "t"]);
    let (one, two) = (table("COLLECT", ONE_OUTPUT), table("COLLECT", TWO_OUTPUTS));
    for (mapping, logic, n, expected) in [
        ("resultList", &one, 2, Some(json!([{"a": 1}, {"a": 2}]))),
        ("resultList", &one, 0, Some(json!([]))),
        ("resultList", &literal("n"), 7, Some(json!([{"d": 7}]))),
        ("singleResult", &two, 1, Some(json!({"a": 1, "b": 2}))),
        ("singleResult", &two, 0, Some(json!(null))),
        ("singleResult", &one, 2, None),
        ("singleEntry", &one, 1, Some(json!(1))),
        ("singleEntry", &one, 0, Some(json!(null))),
        ("singleEntry", &table("COLLECT/SUM", ONE_OUTPUT), 2, Some(json!(3))),
        ("singleEntry", &two, 1, None),
        ("collectEntries", &one, 2, Some(json!([1, 2]))),
        ("collectEntries", &one, 0, Some(json!([]))),
        ("collectEntries", &two, 1, None),
    ] {
        let task = format!("camunda:decisionRef='d' camunda:resultVariable='r' camunda:mapDecisionResult='{mapping}'");
        let expected = expected.map_or(fault.clone(), |result| json!({"n": n, "r": result}));
        assert_eq!(run(logic, &task, "", n), expected, "{mapping} of {n}");
    }
}

#[test]
fn camunda_8_gets_the_result_as_dmn_defines_it() {
    let called = |attributes| format!("<extensionElements><zeebe:calledDecision {attributes}/></extensionElements>");
    let (logic, unique) = (table("FIRST", TWO_OUTPUTS), table("UNIQUE", ONE_OUTPUT));
    let named = called("decisionId='d' resultVariable='r'");
    assert_eq!(run(&logic, "", &named, 1), json!({"n": 1, "r": {"a": 1, "b": 2}}));
    assert_eq!(
        run(&logic, "", &called("decisionId='d'"), 1),
        json!({"n": 1, "a": 1, "b": 2})
    );
    assert_eq!(run(&unique, "", &named, 2), json!(["EXPRESSION_FAILED", "t"]));
    assert_eq!(
        run(&logic, "", &called("decisionId='other' resultVariable='r'"), 1),
        json!(["NOT_FOUND", "t"])
    );
}
