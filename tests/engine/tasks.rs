use crate::support::*;

#[test]
fn plain_and_manual_tasks_pass_and_a_node_without_a_way_out_ends_its_token() {
    scenario("start:s -> task:a -> manual:b", |run| {
        _ = run.start(json!({})).ran("s a b").completed()
    });
}

#[test]
fn without_a_start_event_each_node_without_an_incoming_flow_starts() {
    scenario("task:a -> task:b; task:c", |run| {
        _ = run.start(json!({})).ran("a c b").completed()
    });
}

#[test]
fn a_job_sees_the_variables_and_commits_its_result() {
    scenario("start:s -> service:charge -> end:e", |run| {
        run.start(json!({"amount": 5}));
        let job = &run.jobs[0];
        assert_eq!(
            (&*job.job_type, job.attempt, json!(job.variables)),
            ("charge", 1, json!({"amount": 5}))
        );
        run.complete_with("charge", json!({"paid": true}))
            .completed()
            .has(json!({"amount": 5, "paid": true}));
    });
}

#[test]
fn a_jobs_type_is_its_operations_name() {
    let model = r#"service:t [operationRef=op] root(<interface id="i"><operation id="op" name="ship"/></interface>)"#;
    scenario(model, |run| assert_eq!(run.start(json!({})).jobs[0].job_type, "ship"));
}

#[test]
fn a_script_commits_all_its_writes_together() {
    scenario(
        "script:t js(let own = 1; total = own + 1; order.paid = true; execution.setVariable('x', 3))",
        |run| {
            run.start(json!({"order": {"id": 7}}))
                .has(json!({"order": {"id": 7, "paid": true}, "total": 2, "x": 3}));
            let changes = run.field("variables.changed", "paths");
            let mut paths: Vec<_> = changes[0]
                .as_array()
                .unwrap()
                .iter()
                .map(|path| path.as_str().unwrap())
                .collect();
            paths.sort_unstable();
            assert_eq!(
                (changes.as_array().unwrap().len(), paths),
                (1, vec!["order.paid", "total", "x"])
            );
        },
    );
}

#[test]
fn a_script_that_throws_commits_nothing() {
    scenario("script:t js(n = 2; throw new Error('no'))", |run| {
        run.start(json!({"n": 1}))
            .has(json!({"n": 1}))
            .failed("EXPRESSION_FAILED", "t");
    });
}

#[test]
fn scripts_draw_the_same_random_numbers_after_a_restore() {
    scenario(
        "script:a js(x = Math.random()) -> user:u -> script:b js(y = Math.random())",
        |run| {
            let drawn = run.start(json!({})).complete("u").variables();
            assert_ne!(drawn["x"], drawn["y"]);
        },
    );
}

#[test]
fn a_script_in_another_language_is_a_job() {
    let model = "script:t [scriptFormat=groovy] js(println 1)";
    warned(model, "SCRIPT_AS_JOB t");
    scenario(model, |run| {
        let job = &run.start(json!({})).jobs[0];
        assert_eq!(
            (&*job.job_type, job.headers().collect()),
            ("script:groovy", vec![("script", "println 1")])
        );
    });
}

#[test]
fn a_message_catch_takes_its_payload() {
    scenario("start:s -> catch:c message(paid) -> end:e", |run| {
        run.start_with("p", json!({}), json!({"key": "7"}));
        let reached = run.publish(
            json!({"message": "paid", "key": "7", "variables": {"sum": 3}}),
            "delivered",
        );
        assert_eq!(reached, [&*run.id]);
        run.completed().has(json!({"sum": 3}));
    });
}

#[test]
fn cancelling_ends_every_token_and_withdraws_jobs() {
    scenario(
        "start:s -> and:fork -> service:a -> and:join; fork -> task:b -> join",
        |run| {
            let (id, job) = (run.start(json!({})).id.clone(), run.wait_id("a"));
            run.act(|engine| engine.cancel(&id)).unwrap();
            run.ran("s fork b !a").ended(Status::Terminated);
            assert_eq!(run.cancelled_jobs, std::slice::from_ref(&job));
            assert_eq!(
                run.engine.complete(&job, Variables::default()).unwrap_err().code,
                ErrorCode::NotFound
            );
        },
    );
}
