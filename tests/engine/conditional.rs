use crate::support::*;

#[test]
fn a_condition_is_evaluated_at_arming_and_then_at_each_commit() {
    scenario("catch:c when(n > 1); user:u", |run| {
        run.start(json!({"n": 2})).ran("c").complete("u").ran("u");
        run.start(json!({"n": 0}))
            .set(json!({"n": 1}))
            .ran("")
            .complete_with("u", json!({"n": 2}))
            .ran("u c");
    });
}

#[test]
fn what_is_not_set_yet_means_false() {
    scenario("catch:c when(order.paid)", |run| {
        run.start(json!({}))
            .set(json!({"order": {}}))
            .awaits("c")
            .set(json!({"order": {"paid": true}}))
            .completed();
    });
}

#[test]
fn a_condition_that_is_already_true_fires_before_the_body_starts() {
    scenario("sub:p1 { task:body }; boundary:b on(p1) when(true)", |run| {
        _ = run.start(json!({})).ran("!p1 b")
    });
    scenario("start:s -> task:body; handler:h { start:hs when(true) }", |run| {
        _ = run.start(json!({})).ran("hs h")
    });
}

#[test]
fn it_fires_again_only_after_it_was_false() {
    scenario("user:u; boundary:b beside(u) when(n > 1)", |run| {
        run.start(json!({"n": 2}))
            .ran("b")
            .set(json!({"n": 3}))
            .ran("")
            .set(json!({"n": 0}))
            .set(json!({"n": 2}))
            .ran("b");
    });
}

#[test]
fn a_write_that_is_undone_before_the_commit_fires_nothing() {
    scenario("catch:c when(n > 1); task:first -> script:t js(n = 5; n = 1)", |run| {
        _ = run.start(json!({"n": 0})).awaits("c")
    });
}

#[test]
fn only_a_change_at_a_path_that_it_reads_has_it_evaluated() {
    scenario("catch:c when(order.total > 9)", |run| {
        let count = |run: &mut Run| run.events_of("condition.evaluated").len();
        run.start(json!({"order": {"total": 1, "note": 1}}))
            .set(json!({"other": 1, "order": {"total": 1, "note": 2}}));
        assert_eq!(count(run), 1);
        assert_eq!(count(run.set(json!({"order": {"total": 2}}))), 2);
        assert_eq!(count(run.set(json!({"order": 5}))), 3);
    });
}

#[test]
fn dynamic_access_depends_on_everything() {
    scenario("catch:c when(execution.getVariable(name) === 1)", |run| {
        _ = run.start(json!({"name": "x"})).set(json!({"x": 1})).completed()
    });
}

#[test]
fn declared_dependencies_replace_those_of_the_syntax_tree() {
    scenario("catch:c when(n > 1) [bw:dependsOn=a.b go]", |run| {
        run.start(json!({"n": 0}))
            .set(json!({"n": 2, "gone": 1}))
            .awaits("c")
            .set(json!({"a": 1}))
            .completed();
    });
    refused("catch:c when(n > 1) [bw:dependsOn= ]", "INVALID_ATTRIBUTE c");
    refused("catch:c when()", "INVALID_EVENT c");
}

#[test]
fn one_commit_fires_in_arming_order_and_an_interruption_voids_a_later_fire() {
    let model = "sub:p1 { catch:inner when(go) }; boundary:side beside(p1) when(go); boundary:stop on(p1) when(go)";
    scenario(model, |run| {
        _ = run
            .start(json!({}))
            .set(json!({"go": true}))
            .ran("!inner !p1 side stop")
    });
}

#[test]
fn the_last_commit_of_a_scope_still_fires_its_event_sub_process() {
    scenario("script:t js(go = true); handler:h { start:hs when(go) }", |run| {
        _ = run.start(json!({})).ran("t hs h")
    });
}

#[test]
fn a_condition_that_gives_no_boolean_is_a_fault_that_can_be_retried() {
    scenario_with(
        json!({"onFault": "incident"}),
        "user:u; boundary:b on(u) when(n)",
        |run| {
            assert_eq!(
                run.start(json!({"n": 1})).wait("b")["error"]["code"],
                "EXPRESSION_FAILED"
            );
            run.set(json!({"n": true})).retry("b").ran("!u b");
        },
    );
}

#[test]
fn a_path_that_ends_early_means_false() {
    scenario("catch:c when(order.customer.vip)", |run| {
        run.start(json!({"order": {}}))
            .awaits("c")
            .set(json!({"order": {"customer": {"vip": true}}}))
            .completed();
    });
}
