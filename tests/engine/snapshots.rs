use crate::support::*;

fn busy_engine() -> Engine {
    let model = "start:s -> and:fork -> service:a -> or:join -> end:e; fork -> task:b -> join";
    let mut engine = bare_engine(json!({"seed": 7}), model);
    engine
        .start("p", variables(json!({"n": 1})), StartOptions::default())
        .unwrap();
    engine.run(100);
    engine
}

#[test]
fn an_open_job_is_offered_again_under_its_id() {
    let (first, mut second) = (busy_engine(), Engine::new(options(json!({"seed": 8}))));
    second.restore(&first.snapshot()).unwrap();
    let job = second.run(100).jobs.remove(0);
    assert_eq!(job.id, first.jobs()[0].id);
    second.complete(&job.id, Variables::default()).unwrap();
    assert_eq!(second.run(100).outcomes[0].status, Status::Completed);
}

#[test]
fn a_damaged_or_newer_snapshot_is_refused_and_changes_nothing() {
    let mut engine = busy_engine();
    let good = engine.snapshot();
    let edits = [
        (r#""format":2"#, r#""format":3"#),
        (r#""node":"a""#, r#""node":"gone""#),
        (r#""phase":"waiting""#, r#""phase":"leaving""#),
        (r#""phase":"joining""#, r#""phase":"waiting""#),
        (r#""version":1"#, r#""version":2"#),
        (r#""tracksMade":2"#, r#""tracksMade":1"#),
        (r#""waits":[{"number":1"#, r#""waits":[{"number":0"#),
        (r#""versions":[["p",1]]"#, r#""versions":[["p",2],["p",1]]"#),
        ("<process", "<proces"),
    ];
    let edited = edits.iter().map(|(from, to)| good.replacen(from, to, 1));
    for bad in edited.chain([String::new(), "{}".into(), good[..good.len() / 2].into()]) {
        assert_eq!(
            engine.restore(&bad).unwrap_err().code,
            ErrorCode::InvalidSnapshot,
            "{bad}"
        );
        assert_eq!(engine.snapshot(), good);
    }
}

#[test]
fn a_choice_among_flows_that_its_gateway_lacks_is_refused() {
    let mut engine = Engine::new(options(json!({})));
    let sketch = bpmn("xor:g -> task:a; g -> task:b");
    let simulated = serde_json::from_value(json!({"simulate": true})).unwrap();
    engine.deploy(&sketch, simulated).unwrap();
    engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    engine.run(100);
    let damaged = engine.snapshot().replace(r#""flows":["g-a""#, r#""flows":["gone""#);
    assert_eq!(engine.restore(&damaged).unwrap_err().code, ErrorCode::InvalidSnapshot);
}

#[test]
fn a_snapshot_taken_at_any_time_can_be_restored() {
    for now in [i64::MIN, i64::MAX] {
        let mut engine = busy_engine();
        engine.set_time(now);
        let saved = engine.snapshot();
        engine.restore(&saved).unwrap();
        assert_eq!(engine.snapshot(), saved);
    }
}

#[test]
fn a_wait_whose_id_nobody_has_seen_is_saved_whole() {
    for model in [
        "user:u",
        "service:t",
        "catch:c message(m)",
        "catch:c after(PT1S)",
        "task:a -> and:j -> j",
    ] {
        let mut first = bare_engine(json!({}), model);
        first
            .start(
                "p",
                Variables::default(),
                serde_json::from_value(json!({"id": "own"})).unwrap(),
            )
            .unwrap();
        first.run(100);
        let mut second = Engine::new(options(json!({"seed": 9})));
        second.restore(&first.snapshot()).unwrap();
        assert_eq!(
            second.waiting(&WaitFilter::default()),
            first.waiting(&WaitFilter::default())
        );
    }
}

#[test]
fn a_restore_drops_what_was_not_yet_reported_of_the_state_before() {
    let mut engine = busy_engine();
    engine.subscribe_to_all();
    let (saved, id) = (engine.snapshot(), engine.instances(None).remove(0).id);
    engine.cancel(&id).unwrap();
    engine.restore(&saved).unwrap();
    let report = engine.run(100);
    assert!(report.outcomes.is_empty() && report.cancelled_jobs.is_empty());
    assert_eq!(
        json!(report.events.iter().map(|event| event.kind).collect::<Vec<_>>()),
        json!(["engine.restored"])
    );
    assert_eq!(report.jobs[0].instance_id, id);
}

#[test]
fn fields_that_a_later_release_may_add_are_ignored() {
    let mut engine = busy_engine();
    let good = engine.snapshot();
    engine
        .restore(
            &good
                .replace(r#""number":"#, r#""later":[{}],"number":"#)
                .replacen('{', r#"{"later":1,"#, 1),
        )
        .unwrap();
    assert_eq!(engine.snapshot(), good);
}

#[test]
fn a_stored_document_opens_although_a_rule_now_refuses_it() {
    let mut engine = busy_engine();
    let stricter = engine
        .snapshot()
        .replacen("</process>", r#"<endEvent id=\"e\"/></process>"#, 1);
    let text = serde_json::from_str::<Value>(&stricter).unwrap()["documents"][0]["text"].clone();
    assert_eq!(
        engine
            .deploy(text.as_str().unwrap(), Default::default())
            .unwrap_err()
            .code,
        ErrorCode::InvalidModel
    );
    engine.restore(&stricter).unwrap();
    let job = engine.run(100).jobs.remove(0);
    engine.complete(&job.id, Variables::default()).unwrap();
    assert_eq!(engine.run(100).outcomes[0].status, Status::Completed);
}

#[test]
fn a_token_that_a_damaged_document_leaves_with_nothing_to_await_meets_a_fault() {
    for model in [
        "catch:c signal(go)",
        "race:g -> catch:c signal(go); g -> catch:d signal(go)",
    ] {
        let mut engine = bare_engine(json!({}), model);
        let damaged = engine.snapshot().replace("<signalEventDefinition", "<misspelt");
        engine.restore(&damaged).unwrap();
        engine
            .start("p", Variables::default(), StartOptions::default())
            .unwrap();
        let error = engine.run(100).outcomes.remove(0).error.unwrap();
        assert_eq!(error.code, "INVALID_MODEL");
    }
}

#[test]
fn a_stored_job_stays_one_although_its_expression_can_now_be_run() {
    let mut engine = bare_engine(
        json!({"onFault": "incident"}),
        "service:t [camunda:expression=${calendar.next()}] -> user:u",
    );
    engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    let id = engine.run(100).jobs.remove(0).id;
    engine
        .restore(&engine.snapshot().replacen("${calendar.next()}", "${dateTime()}", 1))
        .unwrap();
    assert_eq!(engine.run(100).jobs[0].id, id);

    engine.fail(&id, JobError::default()).unwrap();
    engine.restore(&engine.snapshot()).unwrap();
    engine
        .retry(&engine.waiting(&WaitFilter::default())[0].id, Variables::default())
        .unwrap();
    engine.complete(&id, Variables::default()).unwrap();
    engine.run(100);
    assert_eq!(engine.waiting(&WaitFilter::default())[0].element_id, "u");
}
