use crate::support::{dmn::*, *};

fn constant(id: &str, text: &str) -> String {
    decision(id, "", &literal(text))
}

fn within(tag: &str, content: &str) -> String {
    format!("<{tag}>{content}</{}>", tag.split(' ').next().unwrap())
}

#[test]
fn every_version_of_dmn_is_read_under_any_prefix() {
    for uri in [
        "http://www.omg.org/spec/DMN/20151101/dmn.xsd",
        "http://www.omg.org/spec/DMN/20180521/MODEL/",
        "https://www.omg.org/spec/DMN/20191111/MODEL/",
        "https://www.omg.org/spec/DMN/20211108/MODEL/",
        "https://www.omg.org/spec/DMN/20230324/MODEL/",
    ] {
        let body = "<m:decision id='d'><m:literalExpression><m:text>x + 1</m:text></m:literalExpression></m:decision>";
        let mut engine = deployed(&format!("<m:definitions xmlns:m='{uri}'>{body}</m:definitions>"));
        assert_eq!(decide(&mut engine, "d", json!({"x": 1})), 2);
    }
}

#[test]
fn the_latest_decision_of_an_id_wins_also_after_a_restore() {
    let mut engine = deployed(&dmn(&(constant("a", "1") + &decision("b", "a", &literal("a + 10")))));
    let later = dmn(&constant("a", "2").replace("<decision ", "<decision name='The answer' "));
    let [listed] = &engine.deploy(&later, DeployOptions::default()).unwrap().decisions[..] else {
        panic!()
    };
    assert_eq!((&*listed.id, listed.name.as_deref()), ("a", Some("The answer")));
    let snapshot = engine.snapshot();
    engine.deploy(&later, DeployOptions::default()).unwrap();
    engine
        .deploy(
            &dmn(&(constant("a", "3") + &constant("c", "("))),
            DeployOptions::default(),
        )
        .unwrap_err();
    let mut restored = Engine::new(Options::default());
    restored.restore(&snapshot).unwrap();
    for mut engine in [engine, restored] {
        assert_eq!(
            ["a", "The answer", "b"].map(|id| decide(&mut engine, id, json!({}))),
            [2, 2, 11]
        );
        assert_eq!(engine.snapshot(), snapshot);
        engine.undeploy("a", None).unwrap();
        assert_eq!(
            engine.decide("a", &Variables::default()).unwrap_err().code,
            ErrorCode::NotFound
        );
        assert_eq!(decide(&mut engine, "b", json!({})), 11);
    }
}

#[test]
fn a_required_decision_is_in_reach_by_id_name_and_variable() {
    let required = within(
        "decision id='id' name='Base rate'",
        &("<variable name='rate'/>".to_owned() + &literal("x.y")),
    );
    let mut engine = deployed(&dmn(
        &(decision("d", "id", &literal("[id, Base rate, rate]")) + &required)
    ));
    assert_eq!(
        decide(&mut engine, "d", json!({"x": {"y": 4}, "rate": 0})),
        json!([4, 4, 4])
    );
}

#[test]
fn only_camunda_7_puts_the_outputs_of_a_required_table_in_reach() {
    let body =
        decision("t", "", &table("FIRST", &["1 => a | b", "- => 1 | 2"])) + &decision("d", "t", &literal("[a, t.b]"));
    let camunda_8 = format!("{CAMUNDA_7} modeler:executionPlatform='Camunda Cloud'");
    for (attributes, a) in [(CAMUNDA_7, 1), (&camunda_8, 9), ("", 9)] {
        assert_eq!(
            decide(&mut deployed(&dmn_with(attributes, &body)), "d", json!({"a": 9})),
            json!([a, 2])
        );
    }
}

#[test]
fn a_long_chain_of_requirements_is_evaluated_once_through() {
    let link = |n: u32| {
        decision(
            &format!("d{n}"),
            &format!("d{0} d{0}", n - 1),
            &literal(&format!("d{} + v{n}", n - 1)),
        )
    };
    let mut engine = deployed(&dmn(
        &((1..2000).rev().map(link).collect::<String>() + &constant("d0", "0"))
    ));
    let given = (1..2000).map(|n| (format!("v{n}"), json!(1))).collect();
    assert_eq!(decide(&mut engine, "d1999", Value::Object(given)), 1999);
}

#[test]
fn input_data_takes_its_type_or_fails_the_decision() {
    let mut engine = deployed(&dmn(&format!(
        "<itemDefinition name='tLoan'>
           <itemComponent name='due'><typeRef>feel:date</typeRef></itemComponent>
           <itemComponent name='rate'><typeRef>double</typeRef>{}</itemComponent>
           <itemComponent name='earlier' isCollection='true'><typeRef>tLoan</typeRef></itemComponent>
         </itemDefinition>
         <inputData id='in' name='loan'><variable name='loan' typeRef='tLoan'/></inputData>{}",
        cell("allowedValues", "[0..1]"),
        decision("d", "in", &literal(r#"loan.due + duration("P1D")"#)).replace("requiredDecision", "requiredInput"),
    )));
    assert_eq!(
        decide(&mut engine, "d", json!({"loan": {"due": "2030-01-31", "rate": 0.5}})),
        "2030-02-01"
    );
    for loan in [json!({"due": "soon"}), json!({"rate": 2}), json!(1)] {
        let error = engine.decide("d", &variables(json!({"loan": loan}))).unwrap_err();
        assert!(error.message.contains("the input 'loan'"), "{error}");
    }
}

#[test]
fn a_result_is_coerced_to_the_type_of_its_variable() {
    for (text, expected) in [("[1]", json!(1)), ("\"1\"", json!(null))] {
        let logic = "<variable name='d' typeRef='integer'/>".to_owned() + &literal(text);
        assert_eq!(
            decide(&mut deployed(&dmn(&decision("d", "", &logic))), "d", json!({})),
            expected
        );
    }
}

#[test]
fn knowledge_models_and_decision_services_are_functions() {
    let knows = |id| format!("<knowledgeRequirement><requiredKnowledge href='#{id}'/></knowledgeRequirement>");
    let binding = within("binding", &("<parameter name='n'/>".to_owned() + &literal("x")));
    let mut engine = deployed(&dmn(&[
        within(
            "businessKnowledgeModel id='k' name='factorial'",
            &within(
                "encapsulatedLogic",
                &("<formalParameter name='n'/>".to_owned() + &literal("if n = 0 then 1 else n * factorial(n - 1)")),
            ),
        ),
        constant("x", "3"),
        decision(
            "d",
            "x",
            &(knows("k") + &within("invocation", &(literal("factorial") + &binding))),
        ),
        within(
            "decisionService id='s'",
            "<outputDecision href='#d'/><inputDecision href='#x'/>",
        ),
        decision("caller", "", &(knows("s") + &literal("s(4)"))),
    ]
    .concat()));
    assert_eq!(
        ["d", "caller", "s"].map(|id| decide(&mut engine, id, json!({"x": 5}))),
        [6, 24, 120]
    );
    assert_eq!(
        engine.decide("s", &variables(json!({"x": -1}))).unwrap_err().code,
        ErrorCode::LimitExceeded
    );
}

#[test]
fn boxed_expressions_mean_what_their_feel_does() {
    let part = |tag, text| within(tag, &literal(text));
    let entry = |name, logic: &str| within("contextEntry", &format!("<variable name='{name}'/>{logic}"));
    let over = |tag, body, text| {
        within(
            &format!("{tag} iteratorVariable='i'"),
            &(part("in", "xs") + &part(body, text)),
        )
    };
    let double = within(
        "functionDefinition",
        &("<formalParameter name='n'/>".to_owned() + &literal("n * 2")),
    );
    for (logic, expected) in [
        (
            within(
                "context",
                &(entry("a-b", &literal("1")) + &entry("c", &literal("a-b + 1"))),
            ),
            json!({"a-b": 1, "c": 2}),
        ),
        (
            within(
                "context",
                &(entry("double", &double) + &part("contextEntry", "double(4)")),
            ),
            json!(8),
        ),
        (within("list", &(literal("1") + &literal("xs"))), json!([1, [1, 2, 3]])),
        (
            within("relation", &("<column name='a'/>".to_owned() + &part("row", "1"))),
            json!([{"a": 1}]),
        ),
        (
            within(
                "conditional",
                &(part("if", "1 > 2") + &part("then", "1") + &part("else", "2")),
            ),
            json!(2),
        ),
        (
            within("filter", &(part("in", "xs") + &part("match", "item > 1"))),
            json!([2, 3]),
        ),
        (over("for", "return", "i * i"), json!([1, 4, 9])),
        (over("some", "satisfies", "i > 2"), json!(true)),
        (over("every", "satisfies", "i > 2"), json!(false)),
    ] {
        let mut engine = deployed(&dmn(&decision("d", "", &logic)));
        assert_eq!(decide(&mut engine, "d", json!({"xs": [1, 2, 3]})), expected, "{logic}");
    }
}

#[test]
fn what_cannot_run_is_refused() {
    let one = literal("1");
    refused_dmn(
        &(decision("a", "b", &one) + &decision("b", "a", &one)),
        "REQUIREMENT_CYCLE b",
    );
    refused_dmn(&decision("a", "missing", &one), "UNKNOWN_REFERENCE a");
    refused_dmn(&constant("a", "1").repeat(2), "DUPLICATE_ID a");
    refused_dmn(
        &decision("a", "", "<functionDefinition kind='Java'/>"),
        "UNSUPPORTED_ELEMENT a",
    );
    refused_dmn(
        &("<import/>".to_owned() + &constant("a", "1")),
        "UNSUPPORTED_ELEMENT definitions#0",
    );
    refused_dmn(
        &decision("a", "", &(0..30).fold(one, |inner, _| within("list", &inner))),
        "LIMIT_EXCEEDED a",
    );
    refused_dmn("", "NO_DECISION definitions#0");
}

#[test]
fn what_gives_null_for_certain_is_warned_of() {
    let document = dmn(&(decision("a", "", "") + &constant("b", "summ([1])")));
    let warnings = Engine::new(Options::default())
        .deploy(&document, DeployOptions::default())
        .unwrap()
        .warnings;
    assert_eq!(
        warnings.iter().map(|found| &*found.code).collect::<Vec<_>>(),
        ["EMPTY_DECISION", "UNKNOWN_FUNCTION"]
    );
    assert!(warnings[1].message.contains("summ"));
    assert_eq!(warnings[1].element_id.as_deref(), Some("b"));
    let line = document.lines().nth(warnings[1].line.unwrap() as usize - 1).unwrap();
    assert!(line[warnings[1].column.unwrap() as usize - 1..].starts_with("summ"));
}
