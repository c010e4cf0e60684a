use crate::support::*;

fn none() -> Value {
    json!({})
}

const FORK: &str = "start:s -> and:fork -> user:a -> and:join -> task:z; fork -> user:b -> join";

#[test]
fn the_only_token_moves_without_the_instance_ending_in_between() {
    anywhere("user:a -> user:b -> user:c; boundary:late on(c) after(PT9S)", |run| {
        run.start(none());
        let from = run.wait_id("a");
        run.move_token(&from, "c").ran("!a").awaits("late c");
        let from = run.wait_id("c");
        run.modify(json!({"cancel": [from], "startAfter": ["a"]})).awaits("b");
        run.complete("b c").ran("!c b c").completed();
    });
}

#[test]
fn a_start_after_a_gateway_takes_the_flows_that_the_given_variables_choose() {
    scenario("user:a -> xor:g -[big]-> user:yes; g -[default]-> user:no", |run| {
        run.start(none())
            .cannot_modify(json!({"startAfter": ["g"]}), "EXPRESSION_FAILED g-yes");
        run.modify(json!({"cancel": ["a"], "startAfter": ["g"], "variables": {"big": true}}));
        run.awaits("yes").has(json!({"big": true}));
        run.modify(json!({"cancel": ["yes"], "startBefore": ["g-no"]}))
            .awaits("no");
        assert_eq!(run.field("instance.modified", "cancel"), json!([["a"], ["yes"]]));
    });
}

#[test]
fn a_token_can_start_before_a_catch_event_an_event_based_gateway_or_a_boundary_event() {
    let model =
        "user:a -> race:g -> catch:m message(m); g -> catch:t after(PT9S); boundary:e on(a) error(E) -> user:fix";
    scenario(model, |run| {
        run.start(none()).move_token("a", "g").awaits("m t");
        run.cannot_modify(json!({"startAfter": ["g"]}), "CANNOT_START g");
        run.move_token("m", "t").awaits("t");
        run.move_token("t", "e").awaits("fix");
    });
}

#[test]
fn scopes_that_are_not_open_are_set_up_around_the_new_token() {
    let inner = "sub:inner { user:first -> user:b }; handler:h { start:stop message(stop) }";
    let model =
        format!("user:a -> sub:outer input(rate = 2) {{ {inner} }} -> task:z; boundary:late on(outer) after(PT9S)");
    scenario(&model, |run| {
        run.start(none()).move_token("a", "b").awaits("late stop b");
        assert_eq!(run.wait("b")["variables"]["rate"], 2);
        run.complete("b").ran("!a b inner outer z").completed();
    });
}

#[test]
fn a_scope_that_loses_its_last_token_is_cancelled_and_an_instance_is_terminated() {
    scenario("start:s -> sub:x { user:a } -> task:z; s -> user:b", |run| {
        run.start(none()).trace();
        run.modify(json!({"cancel": ["a"]})).ran("!a !x").awaits("b");
        run.modify(json!({"cancel": ["b"]})).ended(Status::Terminated);
    });
}

#[test]
fn cancelling_a_call_activity_terminates_the_instance_that_it_has_called() {
    scenario("call:c [calledElement=q] -> user:b; process:q { user:a }", |run| {
        run.start(none()).move_token("c", "b").ran("!a !c").awaits("b");
    });
}

#[test]
fn a_change_that_would_starve_a_join_is_refused_unless_forced() {
    scenario(FORK, |run| {
        run.start(none())
            .cannot_modify(json!({"cancel": ["a"]}), "WOULD_DEADLOCK join");
        run.cannot_modify(json!({"startBefore": ["a"]}), "WOULD_DEADLOCK join");
        run.modify(json!({"cancel": ["a"], "force": true}))
            .complete("b")
            .awaits("join");
        run.trace();
        run.modify(json!({"startAfter": ["a"]})).ran("join z").completed();
    });
}

#[test]
fn a_token_before_a_join_passes_it_and_the_queued_ones_can_be_cancelled() {
    scenario(FORK, |run| {
        run.start(none()).complete("a").trace();
        run.modify(json!({"cancel": ["join", "b"], "startBefore": ["join"]}));
        run.ran("!b join z").completed();
    });
}

#[test]
fn an_inclusive_join_stops_waiting_for_a_cancelled_token() {
    scenario(&FORK.replace("and:", "or:"), |run| {
        run.start(none()).complete("a").trace();
        run.modify(json!({"cancel": ["b"]})).ran("!b join z").completed();
    });
}

#[test]
fn among_several_activations_a_wait_says_which_is_meant() {
    scenario("sub:each together(2) { user:a -> user:b; a -> user:c }", |run| {
        run.start(none());
        let second = run.waits_at("a")[1]["id"].as_str().unwrap().to_string();
        let advice = run.cannot_modify(json!({"startBefore": ["b"]}), "AMBIGUOUS_SCOPE each");
        assert!(advice.contains(&second), "{advice}");
        run.modify(json!({"startBefore": ["b"], "within": second}));
        assert_eq!(run.wait("b")["iteration"], 1);
        let first = run.wait_id("a");
        assert_eq!(run.move_token(&first, "c").wait("c")["iteration"], 0);
    });
}

#[test]
fn a_multi_instance_goes_on_without_a_cancelled_iteration_unless_that_was_its_only_token() {
    scenario("user:a together(3) -> task:z", |run| {
        let first = run.start(none()).wait_id("a");
        run.modify(json!({"cancel": [first]}));
        run.complete("a a").ran("!a a a z").completed();
    });
    scenario("user:a in_turn(3) -> user:z", |run| {
        let first = run.start(none()).wait_id("a");
        run.move_token(&first, "z").awaits("z");
    });
}

#[test]
fn a_multi_instance_that_is_opened_has_one_iteration() {
    scenario(
        "user:a -> sub:each together(5) { task:first -> user:b } -> task:z",
        |run| {
            run.start(none()).move_token("a", "b").awaits("b");
            run.complete("b").ran("!a b each z").completed();
        },
    );
}

#[test]
fn what_names_no_token_or_no_element_is_refused_and_nothing_else_is_done() {
    let model = "user:a -> user:b; boundary:late on(a) after(PT9S); \
        boundary:ab on(a) undo() by(undo); user:undo [isForCompensation=true]";
    scenario(model, |run| {
        let timer = run.start(none()).wait_id("late");
        run.cannot_modify(json!({"cancel": ["a", "b", "x"]}), "NO_TOKEN b, NOT_FOUND x");
        run.cannot_modify(json!({"cancel": [timer]}), "NO_TOKEN late");
        run.cannot_modify(json!({"startBefore": ["b", "x"], "variables": {"n": 1}}), "NOT_FOUND x");
        run.cannot_modify(json!({"startBefore": ["undo"]}), "CANNOT_START undo");
        run.cannot_modify(json!({"startAfter": ["b"]}), "CANNOT_START b");
    });
}

fn start_at(run: &mut Run, places: Value) -> Result<(), Error> {
    let places = serde_json::from_value(places).unwrap();
    run.id = run.act(|engine| engine.start_at("p", variables(json!({"n": 1})), Default::default(), &places))?;
    Ok(())
}

#[test]
fn an_instance_can_start_at_chosen_elements() {
    scenario(FORK, |run| {
        let refusal = start_at(run, json!({"startBefore": ["a"]})).unwrap_err();
        assert_eq!(refusal.diagnostics[0].code, "WOULD_DEADLOCK");
        assert_eq!(run.engine.stats().instances, 0);
        start_at(run, json!({"startBefore": ["a"], "startAfter": ["b"]})).unwrap();
        run.complete("a").ran("a join z").has(json!({"n": 1})).completed();
    });
}

fn with_incidents(model: &str, actions: impl Fn(&mut Run)) {
    scenario_with(json!({"onFault": "incident"}), model, actions);
}

#[test]
fn a_skipped_activity_completes_with_the_given_variables_and_its_output_mapping_runs() {
    with_incidents("service:a output(total = net * 2) -> task:z", |run| {
        run.start(none()).fail("a", None).skip("a", json!({"net": 4}));
        assert_eq!(run.ran("a z").completed().variables()["total"], 8);
        assert_eq!(run.field("element.skipped", "elementId"), json!(["a"]));
    });
}

#[test]
fn an_activity_can_be_skipped_wherever_it_has_failed() {
    for failing in [
        "script:a js(missing.field)",
        "user:a input(x = null.field)",
        "user:a together(missing.field)",
        "call:a [calledElement=missing]",
        "catch:a after(=missing.period)",
    ] {
        with_incidents(&format!("{failing} -> task:z"), |run| {
            run.start(none()).skip("a", json!({"n": 1}));
            assert!(run.trace().ends_with('z'), "{failing}");
            run.has(json!({"n": 1})).completed();
        });
    }
}

#[test]
fn one_iteration_can_be_skipped() {
    with_incidents("service:a in_turn(item in items, result to results)", |run| {
        run.start(json!({"items": [1, 2]})).fail("a", None);
        run.skip("a", json!({"result": "by hand"}))
            .complete_with("a", json!({"result": "ok"}));
        assert_eq!(run.completed().variables()["results"], json!(["by hand", "ok"]));
    });
}

#[test]
fn a_gateway_cannot_be_skipped_and_neither_can_a_wait_that_is_no_incident() {
    with_incidents("start:s -> xor:g -[missing.field]-> task:z; s -> user:a", |run| {
        run.start(none());
        let mut refusal = |element| {
            let id = run.wait_id(element);
            run.act(|engine| engine.skip(&id, Default::default())).unwrap_err()
        };
        assert_eq!(refusal("g").diagnostics[0].code, "CANNOT_SKIP");
        assert_eq!(refusal("a").code, ErrorCode::InvalidArgument);
    });
}
