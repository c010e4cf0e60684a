use crate::support::*;

/// Three user tasks before a complex join; `c` can also turn away.
fn model(settings: &str) -> String {
    format!(
        "start:s -> and:fork -> user:a -> complex:join {settings} -> user:next -> end:e; fork -> user:b -> join
        fork -> user:c -> xor:g -[come]-> join; g -[default]-> end:away"
    )
}

fn with(activations: &str) -> String {
    model(&format!("extension({activations})"))
}

#[test]
fn it_fires_at_the_count_and_discards_trailing_tokens() {
    scenario(&with(r#"<bw:activation count="2"/>"#), |run| {
        run.start(json!({"come": true}))
            .complete("a b")
            .ran("s fork a b join")
            .complete("c")
            .ran("c g");
        assert_eq!(run.field("track.ended", "reason"), json!(["discarded"]));
        run.complete("next").completed();
    });
}

#[test]
fn required_flows_must_be_among_the_arrivals() {
    scenario(&with(r#"<bw:activation count="2" requiredFlows="g-join"/>"#), |run| {
        run.start(json!({"come": true}))
            .complete("a b")
            .ran("s fork a b")
            .complete("c")
            .ran("c g join");
    });
}

#[test]
fn any_satisfied_triple_fires_it() {
    scenario(
        &with(r#"<bw:activation count="3"/><bw:activation count="1" condition="urgent"/>"#),
        |run| {
            run.start(json!({"come": true, "urgent": false}))
                .complete("a")
                .ran("s fork a");
            run.set(json!({"urgent": true})).ran("join");
        },
    );
}

#[test]
fn it_aborts_once_no_triple_can_be_reached() {
    scenario(&with(r#"<bw:activation count="3"/>"#), |run| {
        run.start(json!({"come": false}))
            .complete("a c")
            .failed("ACTIVATION_UNSATISFIABLE", "join");
    });
}

#[test]
fn a_false_guard_is_a_fault_only_when_arrivals_are_exhausted() {
    scenario(&with(r#"<bw:activation count="1" condition="false"/>"#), |run| {
        run.start(json!({"come": true}))
            .complete("a b")
            .awaits("c join")
            .complete("c");
        assert!(run.failed("ACTIVATION_UNSATISFIABLE", "join").contains("exhausted"));
    });
}

#[test]
fn an_unsatisfiable_join_can_be_retried_as_an_incident() {
    scenario_with(
        json!({"onFault": "incident"}),
        &with(r#"<bw:activation count="1" condition="ok"/>"#),
        |run| {
            run.start(json!({"come": true, "ok": false}))
                .complete("a b c")
                .set(json!({"ok": true}));
            assert_eq!(run.wait("join")["kind"], "incident");
            run.retry("join").complete("next").completed();
        },
    );
}

#[test]
fn the_standard_condition_reads_the_activation_count() {
    scenario(
        &model("xml(<activationCondition>activationCount >= 2</activationCondition>)"),
        |run| {
            run.start(json!({"come": true}))
                .complete("b")
                .ran("s fork b")
                .complete("a")
                .ran("a join");
        },
    );
}

#[test]
fn without_any_condition_it_joins_inclusively() {
    anywhere(&model(""), |run| {
        run.start(json!({"come": false}))
            .complete("a b")
            .ran("s fork a b")
            .complete("c")
            .ran("c g away join");
    });
}

#[test]
fn a_discriminator_in_a_loop_fires_once_a_round() {
    let model = r#"start:s -> xor:top -> and:fork -> user:a -> complex:join extension(<bw:activation count="1"/>)
        -> user:next -> top; fork -> user:b -> join"#;
    scenario(model, |run| {
        run.start(json!({}))
            .complete("a b next")
            .ran("s top fork a join b next top fork");
        run.complete("b next a")
            .ran("b join next top fork a")
            .complete("a")
            .ran("a join");
    });
}

#[test]
fn it_splits_as_the_inclusive_gateway_does() {
    scenario(
        "start:s -> complex:g -[true]-> end:a; g -[false]-> end:b; g -[true]-> end:c",
        |run| {
            run.start(json!({})).ran("s g a c");
        },
    );
}

#[test]
fn a_triple_that_can_never_hold_is_refused() {
    refused(&with(r#"<bw:activation count="0"/>"#), "INVALID_ATTRIBUTE join");
    refused(&with(r#"<bw:activation/>"#), "INVALID_ATTRIBUTE join");
    refused(&with(r#"<bw:activation count="4"/>"#), "INVALID_ACTIVATION join");
    refused(
        &with(r#"<bw:activation count="1" requiredFlows="a-join b-join"/>"#),
        "INVALID_ACTIVATION join",
    );
    refused(
        &with(r#"<bw:activation count="1" requiredFlows="s-fork"/>"#),
        "INVALID_ACTIVATION join",
    );
}

#[test]
fn it_lacks_what_its_nearest_activation_lacks() {
    let both = ["b-join", "g-join"];
    for (activations, lacks) in [
        (
            r#"<bw:activation count="3"/><bw:activation count="2"/>"#,
            json!({"flows": both, "count": 1}),
        ),
        (
            r#"<bw:activation count="2" requiredFlows="g-join"/>"#,
            json!({"flows": ["g-join"], "count": 1}),
        ),
        (
            r#"<bw:activation count="1" condition="urgent"/>"#,
            json!({"flows": both, "condition": "urgent"}),
        ),
    ] {
        scenario(&with(activations), |run| {
            run.start(json!({"come": true, "urgent": false})).complete("a");
            assert_eq!(run.wait("join")["lacks"], lacks);
        });
    }
    scenario(&with(r#"<bw:activation count="2"/>"#), |run| {
        run.start(json!({"come": false})).complete("a c");
        assert_eq!(run.wait("join")["lacks"], json!({"flows": ["b-join"], "count": 1}));
    });
}
