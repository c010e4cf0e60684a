//! What the events tell an auditor.

use crate::support::{dmn::*, *};

fn actor(by: &str) -> Option<Actor> {
    serde_json::from_value(json!({"by": by, "reason": "asked"})).unwrap()
}

#[test]
fn a_start_names_its_version_key_and_variables_and_a_commit_its_values() {
    scenario("sub:s input(own = 1) { user:u }", |run| {
        run.start_with("p", json!({"a": {"b": 1, "c": 2}, "same": 0}), json!({"key": "k"}));
        let started = run.events_of("instance.started")[0];
        assert_eq!(
            json!([started["version"], started["key"], started["variables"]]),
            json!([1, "k", {"a": {"b": 1, "c": 2}, "same": 0}])
        );
        run.complete_with("u", json!({"a": {"b": 5, "c": 2}, "same": 0, "own": 2}));
        let changed = run.events_of("variables.changed")[0];
        assert_eq!(
            json!([changed["paths"], changed["variables"], changed["local"]]),
            json!([["a.b", "own"], {"a": {"b": 5, "c": 2}, "own": 2}, ["own"]])
        );
        assert_eq!(changed["activationId"], run.events_of("element.entered")[1]["seq"]);
    });
}

#[test]
fn an_actor_is_named_for_the_command_and_its_node_and_no_further() {
    scenario("user:u -> script:s js(y = 1) -> user:v", |run| {
        let id = run.start(json!({})).wait_id("u");
        run.act(|engine| {
            engine.set_actor(actor("ann"));
            engine.complete(&id, variables(json!({"x": 1})))
        })
        .unwrap();
        let named = run.events.iter().filter(|event| event["actor"] == json!(actor("ann")));
        assert_eq!(
            Vec::from_iter(named.map(|event| event["type"].clone())),
            ["wait.closed", "variables.changed", "element.completed"]
        );
        let id = run.id.clone();
        run.act(|engine| {
            engine.set_actor(actor("bob"));
            engine.cancel(&id)
        })
        .unwrap();
        assert_eq!(run.field("instance.terminated", "actor"), json!([actor("bob")]));
    });
}

#[test]
fn each_failed_attempt_says_when_the_next_is_due() {
    let model = "service:a [camunda:asyncBefore=true] [camunda:class=Pay]
        extension(<camunda:failedJobRetryTimeCycle>R2/PT1M</camunda:failedJobRetryTimeCycle>)";
    scenario_with(json!({"onFault": "incident"}), model, |run| {
        run.start(json!({})).fail("a", None).advance(60).fail("a", None);
        run.retry("a").fail("a", Some("DECLINED"));
        assert_eq!(run.field("job.failed", "attempt"), json!([1, 2, 3]));
        assert_eq!(run.field("job.failed", "nextAttemptAt"), json!([60_000, null, null]));
        assert_eq!(run.field("job.failed", "code"), json!([null, null, "DECLINED"]));
        assert_eq!(run.events_of("job.failed")[0]["message"], "it went wrong");
    });
}

#[test]
fn activations_nest_through_iterations_sub_processes_and_calls() {
    let model = "sub:s together(2) { call:c [calledElement=q] }; process:q { service:t [name=Work] }";
    scenario(model, |run| {
        run.advance(1).start(json!({}));
        assert_eq!(
            json!([run.wait("t")["elementName"], run.wait("t")["since"]]),
            json!(["Work", 1000])
        );
        run.complete("t t").completed();
        let mut chain = Vec::new();
        let mut activation = &run.events_of("element.completed")[0]["activationId"];
        while let Some(begun) = run.events.iter().find(|event| &event["seq"] == activation) {
            chain.push(format!("{} {}", begun["type"], begun["elementId"]).replace('"', ""));
            activation = &begun["parentActivationId"];
        }
        assert_eq!(
            chain.join(", "),
            "element.entered t, element.entered c, element.entered s, iterations.started s"
        );
        assert_eq!(run.field("iterations.completed", "elementId"), json!(["s"]));
    });
}

#[test]
fn an_iterated_activity_has_its_own_end_even_with_no_iteration() {
    scenario(
        "task:none together(0) -> service:a together(2); boundary:b on(a) after(PT1S)",
        |run| {
            run.start(json!({}));
            assert_eq!(
                Vec::from_iter(run.jobs.iter().map(|job| job.iteration)),
                [Some(0), Some(1)]
            );
            run.advance(1).completed();
            assert_eq!(run.field("iterations.completed", "elementId"), json!(["none"]));
            assert_eq!(run.field("iterations.cancelled", "elementId"), json!(["a"]));
        },
    );
}

#[test]
fn a_decision_names_the_rules_that_matched_in_each_table() {
    let size = decision(
        "size",
        "",
        &table("FIRST", &["n => a", "< 0 => 1", "> 0 => 2", "> 1 => 3"]),
    );
    let fee = table("COLLECT/SUM", &["size => a", "> 0 => 10", "> 5 => 20", "2 => 30"]);
    let fee = decision("fee", "size", &fee);
    let model = r#"rule:r extension(<zeebe:calledDecision decisionId="fee" resultVariable="fee"/>)"#;
    scenario(model, |run| {
        run.deploy(&dmn(&format!("{size}{fee}")));
        run.start(json!({"n": 2})).completed();
        let decided = run.events_of("decision.evaluated")[0];
        assert_eq!(
            json!([decided["decisionId"], decided["variables"]]),
            json!(["fee", {"fee": 40}])
        );
        assert_eq!(
            decided["rules"],
            json!([
                {"decisionId": "size", "number": 2, "id": "r2"},
                {"decisionId": "fee", "number": 1, "id": "r1"},
                {"decisionId": "fee", "number": 3, "id": "r3"},
            ])
        );
    });
}
