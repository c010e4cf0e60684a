use crate::support::*;

#[test]
fn a_fault_fails_its_own_instance_and_no_other() {
    scenario(
        "start:s -> and:fork -> user:a; fork -> user:b -> xor:g -[ok]-> end:e",
        |run| {
            run.start(json!({"ok": true}))
                .complete("b")
                .start(json!({"ok": false}))
                .complete("b");
            run.failed("NO_FLOW_TAKEN", "g");
            run.awaits("a");
        },
    );
}

#[test]
fn an_incident_parks_one_token_until_its_cause_is_mended() {
    let model = "start:s -> and:fork -> user:other; fork -> script:t js(runs += 1) -[ok]-> end:e";
    anywhere_with(json!({"onFault": "incident"}), model, |run| {
        run.start(json!({"ok": false, "runs": 0})).awaits("other t").retry("t");
        assert_eq!(run.wait("t")["error"]["code"], "NO_FLOW_TAKEN");
        run.complete("other")
            .set(json!({"ok": true}))
            .retry("t")
            .completed()
            .has(json!({"ok": true, "runs": 1}));
    });
}

#[test]
fn a_retried_job_keeps_its_id() {
    scenario_with(json!({"onFault": "incident"}), "service:t", |run| {
        run.start(json!({})).fail("t", None);
        assert_eq!(run.wait("t")["error"]["code"], "JOB_FAILED");
        run.retry("t").complete("t").completed();
        assert_eq!((&run.jobs[0].id, run.jobs[1].attempt), (&run.jobs[1].id, 2));
    });
}

#[test]
fn an_error_that_nothing_catches_names_its_code() {
    scenario("service:t", |run| {
        assert!(
            run.start(json!({}))
                .fail("t", Some("E7"))
                .failed("UNCAUGHT_ERROR", "t")
                .contains("E7")
        )
    });
}

#[test]
fn a_command_on_the_wrong_kind_of_wait_is_refused() {
    scenario("start:s -> and:fork -> user:a -> and:join; fork -> join", |run| {
        let (join, user) = (run.start(json!({})).wait_id("join"), run.wait_id("a"));
        assert_eq!(
            run.engine.complete(&join, Variables::default()).unwrap_err().code,
            ErrorCode::InvalidArgument
        );
        assert_eq!(
            run.engine.retry(&user, Variables::default()).unwrap_err().code,
            ErrorCode::InvalidArgument
        );
        run.complete("a").completed();
    });
}
