use crate::support::*;

#[test]
fn an_error_climbs_to_the_innermost_catcher_of_its_code() {
    let model = "sub:outer { sub:inner { end:t error(E) }; boundary:wrong on(inner) error(X) }
        boundary:right on(outer) error(E); handler:h { start:last error(E) }";
    scenario(model, |run| {
        run.start(json!({})).ran("t !inner !outer right").completed();
        assert_eq!(
            (
                run.field("error.thrown", "code"),
                run.field("error.thrown", "receivers")
            ),
            (json!(["E"]), json!([1]))
        );
    });
}

#[test]
fn an_exact_code_goes_before_a_catch_all_in_the_same_place() {
    scenario(
        "service:t; boundary:all on(t) error(); boundary:exact on(t) error(E)",
        |run| {
            run.start(json!({})).fail("t", Some("E")).ran("!t exact");
            run.start(json!({}))
                .fail("t", Some("X"))
                .ran("!t all")
                .start(json!({}))
                .fail("t", None)
                .ran("!t all");
        },
    );
}

#[test]
fn errors_match_by_code_and_not_by_element() {
    let model = r#"sub:p1 { end:t error(E) }; boundary:b on(p1) xml(<errorEventDefinition errorRef="twin"/>)
        root(<error id="twin" errorCode="E"/>)"#;
    scenario(model, |run| _ = run.start(json!({})).ran("t !p1 b"));
}

#[test]
fn a_scopes_event_sub_process_goes_before_its_boundary_and_what_it_throws_climbs_out() {
    let model =
        "sub:p1 { end:t error(E); handler:h { start:hs error(E) -> end:again error(E) } }; boundary:b on(p1) error(E)";
    anywhere(model, |run| {
        _ = run.start(json!({})).ran("t hs again !h !p1 b").completed()
    });
}

#[test]
fn an_uncaught_error_fails_the_instance() {
    scenario("user:u; sub:p1 { end:t error(E) }", |run| {
        _ = run.start(json!({})).failed("UNCAUGHT_ERROR", "t")
    });
    scenario("end:t error()", |run| {
        _ = run.start(json!({})).failed("UNCAUGHT_ERROR", "t")
    });
}

#[test]
fn a_scripts_error_hands_over_its_variables_and_commits_nothing_else() {
    let model = "script:t js(n = 2; throw new BpmnError('E', 'no', { why: 'late' })); boundary:b on(t) error(E)";
    scenario(model, |run| {
        _ = run
            .start(json!({"n": 1}))
            .ran("!t b")
            .has(json!({"n": 1, "why": "late"}))
    });
}

#[test]
fn any_other_exception_is_an_error_without_a_code() {
    scenario(
        "script:t js(null.x); boundary:coded on(t) error(E); boundary:all on(t) error()",
        |run| {
            run.start(json!({})).ran("!t all");
        },
    );
}

#[test]
fn a_failed_job_is_retried_with_back_off_under_its_id() {
    scenario("service:t [bw:retries=3]", |run| {
        assert_eq!(run.start(json!({})).fail("t", None).wait("t")["due"], 1000);
        assert_eq!(run.advance(1).fail("t", None).wait("t")["due"], 3000);
        run.advance(2).fail("t", None).failed("JOB_FAILED", "t");
        assert!(
            run.jobs
                .iter()
                .zip(1..)
                .all(|(job, attempt)| job.attempt == attempt && job.id == run.jobs[0].id)
        );
    });
}

#[test]
fn a_bpmn_error_is_not_retried() {
    scenario("service:t [bw:retries=3]; boundary:b on(t) error(E)", |run| {
        _ = run.start(json!({})).fail("t", Some("E")).ran("!t b")
    });
    refused("service:t [bw:retries=0]", "INVALID_ATTRIBUTE t");
}

#[test]
fn boundary_events_stay_armed_through_back_off_and_incidents() {
    scenario_with(
        json!({"onFault": "incident"}),
        "service:t [bw:retries=2]; boundary:b on(t) signal(go)",
        |run| {
            run.start(json!({})).fail("t", None).signal("go").ran("!t b");
            run.start(json!({}))
                .fail("t", None)
                .advance(1)
                .fail("t", None)
                .signal("go")
                .ran("!t b")
                .completed();
        },
    );
}

#[test]
fn an_escalation_lets_its_thrower_go_on_unless_the_catcher_interrupts() {
    let inside = "sub:p1 { throw:t escalation(E) -> user:next }";
    scenario(&format!("{inside}; boundary:b beside(p1) escalation(E)"), |run| {
        _ = run.start(json!({})).ran("t b").awaits("next")
    });
    scenario(&format!("{inside}; boundary:b on(p1) escalation()"), |run| {
        _ = run.start(json!({})).ran("t !p1 b").completed()
    });
}

#[test]
fn an_escalation_is_caught_once_and_uncaught_is_no_fault() {
    let model = "sub:p1 { end:t escalation(E); handler:h { start:hs escalation(E) [isInterrupting=false] } }
        -> end:unheard escalation(E); boundary:b on(p1) escalation(E)";
    scenario(model, |run| {
        run.start(json!({})).ran("t hs h p1 unheard").completed();
        assert_eq!(run.field("escalation.thrown", "receivers"), json!([1, 0]));
    });
}
