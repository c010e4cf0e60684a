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
        (r#""format":1"#, r#""format":2"#),
        (r#""node":"a""#, r#""node":"gone""#),
        (r#""phase":"waiting""#, r#""phase":"leaving""#),
        (r#""phase":"joining""#, r#""phase":"waiting""#),
        (r#""version":1"#, r#""version":2"#),
        (r#""tracksMade":2"#, r#""tracksMade":1"#),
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
