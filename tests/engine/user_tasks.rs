use crate::support::*;

const DAY: i64 = 86_400_000;

fn tasks(run: &mut Run, filter: Value) -> Vec<Value> {
    let page = run.engine.tasks(&serde_json::from_value(filter).unwrap(), 100);
    page.items.iter().map(|task| json!(task)).collect()
}

fn listed(run: &mut Run, filter: Value) -> String {
    Vec::from_iter(
        tasks(run, filter)
            .iter()
            .map(|task| task["elementId"].as_str().unwrap()),
    )
    .join(" ")
}

fn schedule(run: &mut Run) -> Value {
    let task = tasks(run, json!({})).remove(0);
    json!([task["due"], task["followUp"], task["priority"], task["headers"]])
}

#[test]
fn camunda_8_gives_dates_a_priority_headers_and_a_form() {
    let model = definitions(
        r#"<process id="p">
          <extensionElements><zeebe:userTaskForm id="f">{ "components": [] }</zeebe:userTaskForm></extensionElements>
          <userTask id="u"><extensionElements>
            <zeebe:formDefinition formKey="camunda-forms:bpmn:f"/>
            <zeebe:taskSchedule dueDate="=now() + duration(&quot;P2D&quot;)" followUpDate="1970-01-02T01:00:00+01:00"/>
            <zeebe:priorityDefinition priority="=urgency * 2"/>
            <zeebe:taskHeaders><zeebe:header key="team" value="sales"/></zeebe:taskHeaders>
          </extensionElements></userTask></process>"#,
    );
    warned(&model, "");
    scenario(&model, |run| {
        run.start(json!({"urgency": 40}));
        assert_eq!(schedule(run), json!([2 * DAY, DAY, 80, {"team": "sales"}]));
        assert_eq!(tasks(run, json!({}))[0]["form"], json!({"components": []}));
    });
}

#[test]
fn camunda_7_gives_the_same_and_its_form_fields_become_a_form() {
    let model = r#"user:u [camunda:dueDate=${deadline}] [camunda:followUpDate=P1D] [camunda:priority=7] extension(
        <camunda:properties><camunda:property name="team" value="sales"/></camunda:properties>
        <camunda:formData>
          <camunda:formField id="amount" label="Amount" type="long"><camunda:validation>
            <camunda:constraint name="required"/><camunda:constraint name="min" config="1"/>
          </camunda:validation></camunda:formField>
          <camunda:formField id="size" type="enum"><camunda:value id="s" name="Small"/></camunda:formField>
        </camunda:formData>)"#;
    warned(model, "");
    scenario(model, |run| {
        run.advance(1).start(json!({"deadline": "1970-01-04T00:00:00"}));
        assert_eq!(schedule(run), json!([3 * DAY, DAY + 1000, 7, {"team": "sales"}]));
        assert_eq!(
            tasks(run, json!({}))[0]["form"]["components"],
            json!([
                {"type": "number", "key": "amount", "label": "Amount", "validate": {"required": true, "min": 1}},
                {"type": "select", "key": "size", "label": "size", "values": [{"label": "Small", "value": "s"}]},
            ])
        );
    });
}

#[test]
fn a_standard_model_has_all_of_it_in_bw() {
    let model = r#"user:u extension(
        <bw:assignment assignee="=boss" candidateGroups="a, b" candidateUsers="c" formKey="k"
          dueDate="P2D" followUpDate="=later" priority="3"/>
        <bw:header key="team" value="sales"/><bw:form>{"type": "default"}</bw:form>)"#;
    scenario(model, |run| {
        run.start(json!({"boss": "ann", "later": null}));
        assert_eq!(schedule(run), json!([2 * DAY, null, 3, {"team": "sales"}]));
        let task = tasks(run, json!({})).remove(0);
        let fields = ["assignee", "candidateGroups", "candidateUsers", "formKey", "form"].map(|name| &task[name]);
        assert_eq!(
            json!(fields),
            json!(["ann", ["a", "b"], ["c"], "k", {"type": "default"}])
        );
    });
}

#[test]
fn a_setting_that_cannot_be_read_is_named() {
    for setting in [
        "[camunda:dueDate=soon]",
        "[camunda:followUpDate=${1 +}]",
        "[camunda:priority=high]",
    ] {
        let model = format!("user:u {setting}");
        warned(&model, "IGNORED_SETTING u");
        scenario(&model, |run| {
            assert_eq!(schedule(run.start(json!({}))), json!([null, null, null, {}]));
        });
    }
    let missing = r#"user:u extension(<zeebe:formDefinition formKey="camunda-forms:bpmn:f"/>)"#;
    warned(missing, "IGNORED_SETTING u");
    refused("user:u extension(<bw:form>[]</bw:form>)", "INVALID_ATTRIBUTE u");
    refused(r#"user:u extension(<bw:header value="1"/>)"#, "INVALID_ATTRIBUTE u");
    refused("service:u extension(<bw:assignment/>)", "INVALID_ATTRIBUTE u");
    for model in ["user:u [camunda:dueDate=${x}]", "user:u [camunda:priority=${x}]"] {
        scenario(model, |run| {
            _ = run.start(json!({"x": "soon"})).failed("EXPRESSION_FAILED", "u")
        });
    }
}

#[test]
fn tasks_are_listed_by_who_may_do_them_and_follow_an_assignment() {
    let model = "user:a [camunda:assignee=ann] [camunda:dueDate=P3D]; user:b [camunda:candidateGroups=sales,legal] [camunda:dueDate=P1D]
        user:c [camunda:candidateUsers=ann]; process:q { user:d [camunda:candidateGroups=legal] }";
    scenario(model, |run| {
        run.start(json!({})).start_with("q", json!({}), json!({}));
        for (filter, expected) in [
            (json!({}), "a b c d"),
            (json!({"instanceId": run.id}), "d"),
            (json!({"instanceId": run.id, "assignee": "ann"}), ""),
            (json!({"assignee": "ann"}), "a"),
            (json!({"unassigned": true}), "b c d"),
            (
                json!({"candidate": {"user": "ann", "groups": ["sales", "legal"]}}),
                "b c d",
            ),
            (json!({"candidate": {"groups": ["legal"]}, "processId": "q"}), "d"),
            (json!({"candidate": {}}), ""),
            (json!({"dueBefore": 3 * DAY}), "b"),
            (json!({"dueBefore": 4 * DAY}), "a b"),
        ] {
            assert_eq!(listed(run, filter.clone()), expected, "{filter}");
        }
        let (a, b) = (run.wait_id("a"), run.wait_id("b"));
        run.act(|engine| engine.assign(&b, Some("ann"), true)).unwrap();
        run.act(|engine| engine.assign(&b, Some("ann"), true)).unwrap();
        let refusal = run.act(|engine| engine.assign(&b, Some("bob"), true)).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::InUse);
        run.act(|engine| engine.assign(&a, None, false)).unwrap();
        assert_eq!(listed(run, json!({"assignee": "ann"})), "b");
        assert_eq!(listed(run, json!({"unassigned": true})), "a c d");
        assert_eq!(run.field("task.assigned", "assignee"), json!(["ann", null]));
        assert_eq!(run.field("task.assigned", "previousAssignee"), json!([null, "ann"]));
        assert_eq!(listed(run.complete("b"), json!({"dueBefore": 4 * DAY})), "a");
    });
}
