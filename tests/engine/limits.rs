use crate::support::*;

fn outcome(settings: Value, model: &str, given: Value) -> Outcome {
    let mut engine = bare_engine(settings, model);
    engine.start("p", variables(given), StartOptions::default()).unwrap();
    engine.run(u32::MAX).outcomes.pop().unwrap()
}

#[track_caller]
fn meets(limit: &str, outcome: Outcome) {
    let error = outcome.error.unwrap();
    assert!(
        error.code == "LIMIT_EXCEEDED" && error.message.contains(limit),
        "{error}"
    );
}

#[test]
fn a_line_of_5000_tasks_finishes() {
    let line: String = (0..5000).map(|n| format!(" -> task:t{n}")).collect();
    assert_eq!(
        outcome(json!({}), &format!("start:s{line}"), json!({})).status,
        Status::Completed
    );
}

#[test]
fn a_loop_of_100000_rounds_finishes() {
    let model = "start:s -> script:t js(n += 1) -> xor:g -[n < 100000]-> t; g -[default]-> end:e";
    assert_eq!(
        json!(outcome(json!({}), model, json!({"n": 0})).variables),
        json!({"n": 100_000})
    );
}

#[test]
fn an_endless_loop_meets_its_limit() {
    meets(
        "stepsWithoutWait",
        outcome(json!({}), "start:s -> task:a -> task:b -> a", json!({})),
    );
}

#[test]
fn a_token_doubling_loop_meets_its_limit() {
    let model = "start:s -> task:a -> task:b -> a -> task:c -> a";
    meets(
        "tracksPerInstance",
        outcome(json!({"limits": {"tracksPerInstance": 5000}}), model, json!({})),
    );
}

#[test]
fn outside_input_begins_a_new_count_of_steps() {
    scenario_with(
        json!({"limits": {"stepsWithoutWait": 4}}),
        "start:s -> user:u -> task:t -> u",
        |run| {
            run.start(json!({})).complete("u u u u").awaits("u");
        },
    );
}

#[test]
fn a_busy_instance_does_not_hold_up_another() {
    let mut engine = bare_engine(json!({}), "start:s -> task:a -> a; process:quick { task:x -> task:y }");
    let busy = engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    let quick = engine
        .start("quick", Variables::default(), StartOptions::default())
        .unwrap();
    let report = engine.run(10);
    assert_eq!(
        (report.unfinished, report.spent, &report.outcomes[0].instance_id),
        (true, 10, &quick)
    );
    engine.cancel(&busy).unwrap();
    assert!(!engine.run(10).unfinished);
}

#[test]
fn oversized_input_is_refused_by_the_limits_name() {
    let mut engine = bare_engine(
        json!({"limits": {"variableBytes": 40, "nesting": 2, "documentBytes": 400}}),
        "user:u",
    );
    let mut start = |given| {
        engine
            .start("p", variables(given), StartOptions::default())
            .unwrap_err()
    };
    assert!(start(json!({"text": "x".repeat(40)})).message.contains("variableBytes"));
    assert!(start(json!({"deep": [[[1]]]})).message.contains("nesting"));
    let error = engine.deploy(&" ".repeat(401), DeployOptions::default()).unwrap_err();
    assert!(error.code == ErrorCode::LimitExceeded && error.message.contains("documentBytes"));
    assert_eq!(engine.stats().instances, 0);
}

#[test]
fn a_multi_instance_over_100000_items_finishes() {
    let items: Vec<_> = (0..100_000).collect();
    for kind in ["together", "in_turn"] {
        let outcome = outcome(
            json!({}),
            &format!("task:t {kind}(item in items, item to copy)"),
            json!({"items": items}),
        );
        assert_eq!(outcome.variables.get("copy"), Some(&json!(items)));
    }
}

#[test]
fn an_output_list_longer_than_its_collection_meets_the_track_limit() {
    let model = "task:t in_turn(4000000000, item in items, item to copy, until true)";
    meets("tracksPerInstance", outcome(json!({}), model, json!({"items": [1]})));
}

#[test]
fn the_live_instances_under_one_caller_meet_the_track_limit() {
    let settings = || json!({"limits": {"tracksPerInstance": 20}});
    scenario_with(
        settings(),
        "call:a [calledElement=p]; call:b [calledElement=p]",
        |run| {
            let error = run
                .start(json!({}))
                .ended(Status::Failed)
                .outcome()
                .unwrap()
                .error
                .clone()
                .unwrap();
            assert!(error.message.contains("tracksPerInstance"), "{error}");
            assert_eq!(run.events_of("instance.started").len(), 21);
        },
    );
    let in_turn = "call:a in_turn(50) [calledElement=q]; process:q { task:t }";
    assert_eq!(outcome(settings(), in_turn, json!({})).status, Status::Completed);
}

#[test]
fn each_kind_of_runaway_meets_its_limit_and_other_instances_go_on() {
    let runaways = [
        ("call:c [calledElement=p]", "callDepth"),
        ("call:a [calledElement=p]; call:b [calledElement=p]", "stepsWithoutWait"),
        ("task:t repeat(loopMaximum='4000000000'|)", "stepsWithoutWait"),
        ("task:t together(4000000000)", "tracksPerInstance"),
        ("task:t [completionQuantity=4000000000] -> end:e", "tracksPerInstance"),
        (
            "start:s signal(ping) -> end:e signal(pong); process:q { start:r signal(pong) -> end:x signal(ping) }",
            "stepsWithoutWait",
        ),
        (
            "start:s signal(go) -> throw:a signal(go) -> throw:b signal(go)",
            "stepsWithoutWait",
        ),
    ];
    for (model, limit) in runaways {
        let mut engine = bare_engine(
            json!({"limits": {"stepsWithoutWait": 20_000}}),
            &format!("{model}; process:other {{ user:u }}"),
        );
        let other = engine
            .start("other", Variables::default(), StartOptions::default())
            .unwrap();
        engine
            .start("p", Variables::default(), StartOptions::default())
            .unwrap();
        meets(limit, engine.run(u32::MAX).outcomes.pop().unwrap());
        assert_eq!(
            engine
                .instances(None)
                .into_iter()
                .map(|live| live.id)
                .collect::<Vec<_>>(),
            [other]
        );
    }
}
