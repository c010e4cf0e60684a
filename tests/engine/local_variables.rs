//! Where `setVariableLocal` writes in a file of Camunda 7 or Flowable.

use crate::support::*;

/// A task that makes the call, once in JUEL and once in JavaScript.
fn tasks(id: &str, call: &str) -> [String; 2] {
    [
        format!("service:{id} [camunda:expression=${{execution.{call}}}]"),
        format!("script:{id} [camunda:asyncAfter=true] js(execution.{call})"),
    ]
}

fn seen(run: &Run, element: &str, name: &str) -> Vec<Value> {
    run.waits_at(element)
        .iter()
        .map(|wait| wait["variables"][name].clone())
        .collect()
}

#[test]
fn each_iteration_of_a_sub_process_has_its_own() {
    for task in tasks("t", "setVariableLocal('mine', loopCounter)") {
        scenario(&format!("sub:each together(2) {{ {task} -> user:u }}"), |run| {
            run.start(json!({"mine": "outer"})).has(json!({"mine": "outer"}));
            assert_eq!(seen(run, "u", "mine"), [0, 1]);
        });
    }
}

#[test]
fn a_parallel_branch_keeps_its_own_until_the_join() {
    for task in tasks("t", "setVariableLocal('mine', 1)") {
        let model = format!("and:f -> {task} -> user:a -> and:j -> user:after; f -> user:b -> j");
        scenario(&model, |run| {
            run.start(json!({}));
            assert_eq!(
                (seen(run, "a", "mine"), seen(run, "b", "mine")),
                (vec![json!(1)], vec![Value::Null])
            );
            run.complete("b").complete_with("a", json!({"mine": 2})).has(json!({}));
            assert_eq!(seen(run, "after", "mine"), [Value::Null]);
        });
    }
}

#[test]
fn the_only_token_shares_the_scope_in_camunda_and_not_in_flowable() {
    let [task, _] = tasks("t", "setVariableLocal('mine', 1)");
    let model = bpmn(&format!("{task} -> user:u; boundary:b on(u) signal(go) -> user:v"));
    scenario(&model, |run| _ = run.start(json!({})).has(json!({"mine": 1})));
    scenario(
        &model.replace("http://camunda.org/schema/1.0/bpmn", "http://flowable.org/bpmn"),
        |run| {
            run.start(json!({})).signal("go").has(json!({}));
            assert_eq!(seen(run, "v", "mine"), [1]);
        },
    );
}

#[test]
fn a_task_with_parameters_has_its_own() {
    let model = r#"script:t js(execution.setVariable('x', 1); execution.setVariableLocal('x', 2); execution.setVariable('x', x + 1);
        execution.setVariable('local', [execution.hasVariableLocal('n'), execution.getVariableLocal('in')]))
        extension(<camunda:inputOutput><camunda:inputParameter name="in">i</camunda:inputParameter>
        <camunda:outputParameter name="out">${execution.getVariableLocal('x')}</camunda:outputParameter></camunda:inputOutput>)"#;
    scenario(model, |run| {
        run.start(json!({"n": 1}))
            .has(json!({"n": 1, "x": 1, "out": 3, "local": [false, "i"]}));
    });
}

#[test]
fn a_variable_can_be_removed() {
    for task in tasks("t", "removeVariable('a')") {
        scenario(&task, |run| _ = run.start(json!({"a": 1, "b": 2})).has(json!({"b": 2})));
    }
    for task in tasks("t", "removeVariableLocal('a')") {
        scenario(&format!("sub:s {{ {task} }}"), |run| {
            _ = run.start(json!({"a": 1})).has(json!({"a": 1}))
        });
    }
}

#[test]
fn a_store_forgets_the_removed_variables_of_a_large_instance() {
    let many = Value::from_iter((0..200).map(|index| (format!("v{index}"), json!("x".repeat(60)))));
    let model = "user:a -> script:t [camunda:asyncAfter=true] js(for (let i = 1; i != 199; i++) execution.removeVariable('v' + i)) -> user:b";
    scenario(model, |run| {
        run.start(many.clone())
            .complete("a")
            .has(json!({"v0": many["v0"], "v199": many["v199"]}));
    });
}
