use crate::support::*;

fn listener(kind: &str, event: &str, script: &str) -> String {
    format!(
        "<camunda:{kind}Listener event='{event}'><camunda:script scriptFormat='javascript'>{script}</camunda:script></camunda:{kind}Listener>"
    )
}

/// Extension elements that add each event's name and element to the variable `log`.
fn logs(events: &str) -> String {
    let script = "log.push(execution.eventName + ' ' + execution.currentActivityId)";
    let listeners: String = events
        .split(' ')
        .map(|event| listener("execution", event, script))
        .collect();
    format!("<extensionElements>{listeners}</extensionElements>")
}

#[test]
fn listeners_of_the_process_its_nodes_and_its_flows_run_in_order() {
    let (both, take) = (logs("end start"), logs("take"));
    for end in ["", "<terminateEventDefinition/>"] {
        let model = definitions(&format!(
            "<process id='p'>{both}<startEvent id='s'/><userTask id='u'>{both}</userTask><endEvent id='e'>{both}{end}</endEvent>
            <sequenceFlow id='f' sourceRef='s' targetRef='u'>{take}</sequenceFlow><sequenceFlow id='g' sourceRef='u' targetRef='e'/></process>"
        ));
        warned(&model, "");
        scenario(&model, |run| {
            run.start(json!({"log": []}))
                .has(json!({"log": ["start s", "take s", "start u"]}));
            let log = ["start s", "take s", "start u", "end u", "start e", "end e", "end e"];
            run.complete("u").has(json!({"log": log}));
        });
    }
}

#[test]
fn the_flow_and_the_arm_behind_an_event_based_gateway_have_listeners() {
    let model = format!(
        "race:g -> catch:other signal(no); catch:c signal(go) xml({})
        sibling(<sequenceFlow id='f' sourceRef='g' targetRef='c'>{}</sequenceFlow>)",
        logs("start end"),
        logs("take")
    );
    scenario(&model, |run| {
        run.start(json!({"log": []}))
            .signal("go")
            .has(json!({"log": ["take c", "start c", "end c"]}));
    });
}

#[test]
fn an_expression_feeds_its_nodes_timer() {
    let model = r#"catch:c after(${pause})
        extension(<camunda:executionListener event="start" expression="${execution.setVariable('pause', 'PT5S')}"/>)"#;
    scenario(model, |run| assert_eq!(run.start(json!({})).wait("c")["due"], 5000));
}

#[test]
fn listeners_come_after_inputs_and_results_and_before_outputs() {
    let start = listener("execution", "start", "execution.setVariable('n', n + 1)");
    let end = listener("execution", "end", "execution.setVariable('answer', answer + n)");
    let model = format!(
        "service:t extension({start}{end}<camunda:inputOutput><camunda:inputParameter name='n'>${{1}}</camunda:inputParameter>
        <camunda:outputParameter name='out'>${{answer}}</camunda:outputParameter></camunda:inputOutput>)"
    );
    scenario(&model, |run| {
        assert_eq!(run.start(json!({})).wait("t")["variables"], json!({"n": 2}));
        run.complete_with("t", json!({"answer": 10}))
            .has(json!({"answer": 12, "out": 12}));
    });
    scenario(&format!("service:t extension({end})"), |run| {
        run.start(json!({"n": 1}))
            .complete_with("t", json!({"answer": 10}))
            .has(json!({"n": 1, "answer": 11}));
    });
}

#[test]
fn each_iteration_has_its_listeners() {
    scenario(&format!("task:t xml({}) together(2)", logs("end")), |run| {
        run.start(json!({"log": []})).has(json!({"log": ["end t", "end t"]}));
    });
}

#[test]
fn task_listeners_assign_the_task_and_see_it_complete() {
    let create = listener(
        "task",
        "create",
        "task.assignee = boss; task.addCandidateGroup('audit'); task.setVariableLocal('own', 1)",
    );
    let model = format!(
        r#"user:u [camunda:candidateGroups=sales] extension({create}
        <camunda:taskListener event="assignment" expression="${{task.execution.setVariable('id', task.id)}}"/>
        <camunda:taskListener event="complete" expression="${{task.setVariable('by', task.getAssignee().concat(own).concat(ok))}}"/>)"#
    );
    warned(&model, "");
    scenario(&model, |run| {
        let wait = run.start(json!({"boss": "ann"})).wait("u");
        assert_eq!(
            json!([wait["assignee"], wait["candidateGroups"]]),
            json!(["ann", ["sales", "audit"]])
        );
        run.complete_with("u", json!({"ok": true}));
        run.has(json!({"boss": "ann", "id": wait["id"], "ok": true, "by": "ann1true"}));
    });
}

#[test]
fn a_listener_that_fails_is_a_fault_and_can_be_retried() {
    for event in ["start", "end"] {
        let model = format!(
            "task:t extension({})",
            listener("execution", event, "execution.setVariable('m', n)")
        );
        scenario(&model, |run| _ = run.start(json!({})).failed("EXPRESSION_FAILED", "t"));
        scenario_with(json!({"onFault": "incident"}), &model, |run| {
            run.start(json!({}))
                .retry_with("t", json!({"n": 1}))
                .completed()
                .has(json!({"n": 1, "m": 1}));
        });
    }
}

#[test]
fn an_error_that_a_listener_throws_is_caught() {
    for (kind, event) in [("execution", "start"), ("task", "create")] {
        let model = format!(
            "user:u extension({}); boundary:b on(u) error(E)",
            listener(kind, event, "throw new BpmnError('E')")
        );
        scenario(&model, |run| _ = run.start(json!({})).ran("!u b").completed());
    }
}

#[test]
fn a_listener_that_cannot_run_is_left_out_with_a_warning() {
    for unusable in [
        "<camunda:executionListener event='start' expression='${audit.log(execution)}'/>".into(),
        "<camunda:executionListener event='start' delegateExpression='${audit}'/>".into(),
        listener("execution", "start", "audit.check(1)"),
        listener("execution", "start", "1 +"),
        listener("execution", "start", "x").replace("javascript", "groovy"),
        listener("task", "delete", "x"),
    ] {
        let model = format!("user:u extension({unusable})");
        warned(&model, "IGNORED_SETTING u");
        scenario(&model, |run| _ = run.start(json!({})).complete("u").completed());
    }
    warned(
        &format!("user:u xml({}); boundary:b on(u) signal(go)", logs("end")),
        "IGNORED_SETTING u",
    );
}
