use crate::support::*;

#[test]
fn a_multiple_event_fires_at_its_first_trigger() {
    scenario("catch:c message(m) after(PT1S)", |run| {
        _ = run.start(json!({})).awaits("c c").advance(1).ran("c").completed()
    });
}

#[test]
fn a_parallel_multiple_event_waits_for_all_and_gathers_their_payloads() {
    scenario("catch:c message(m) signal(go) [parallelMultiple=true]", |run| {
        run.start(json!({})).signal_with("go", json!({"a": 1}));
        run.ran("")
            .has(json!({}))
            .publish(json!({"message": "m", "variables": {"b": 2}}), "delivered");
        run.completed().has(json!({"a": 1, "b": 2}));
    });
}

#[test]
fn a_parallel_multiple_boundary_that_does_not_interrupt_re_arms() {
    scenario(
        "user:u; boundary:b beside(u) message(m) signal(go) [parallelMultiple=true]",
        |run| {
            run.start(json!({}))
                .send("m")
                .signal("go")
                .ran("b")
                .signal("go")
                .ran("")
                .send("m")
                .ran("b");
        },
    );
}

#[test]
fn a_parallel_multiple_start_makes_one_instance() {
    scenario("start:s signal(a) signal(b) [parallelMultiple=true]", |run| {
        _ = run.signal("b").ran("").signal("a").ran("s").awaits("")
    });
}

#[test]
fn a_multiple_throw_throws_each_trigger() {
    let model = "catch:a signal(x); catch:b message(y); throw:t signal(x) message(y)";
    scenario(model, |run| _ = run.start(json!({})).ran("t a b"));
}

#[test]
fn a_definition_may_stand_elsewhere() {
    let model = r#"catch:c xml(<eventDefinitionRef>shared</eventDefinitionRef>)
        root(<timerEventDefinition id="shared"><timeDuration>PT1S</timeDuration></timerEventDefinition>)"#;
    scenario(model, |run| _ = run.start(json!({})).advance(1).completed());
    refused(
        "catch:c xml(<eventDefinitionRef>gone</eventDefinitionRef>)",
        "UNKNOWN_REFERENCE c",
    );
}

#[test]
fn a_timer_completes_a_parallel_multiple_start_that_waits_for_it() {
    scenario(
        "start:s signal(go) at(1970-01-01T00:00:10Z) [parallelMultiple=true]",
        |run| _ = run.signal("go").advance(20).ran("s").awaits(""),
    );
}

#[test]
fn one_throw_of_all_its_triggers_makes_one_instance_at_a_parallel_start() {
    for triggers in [
        "message(a) message(b)",
        "signal(a) signal(b)",
        "signal(a) message(b) message(c)",
    ] {
        let model = format!("throw:t {triggers}; process:q {{ start:s [parallelMultiple=true] {triggers} -> user:u }}");
        scenario(&model, |run| {
            _ = run.start(json!({})).awaits("u").start(json!({})).awaits("u u")
        });
    }
}
