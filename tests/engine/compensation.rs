use crate::support::*;

/// For each activity `x`, a boundary event `xb` and a user task `undo_x`.
fn handlers(activities: &str) -> String {
    let one =
        |id: &str| format!("; boundary:{id}b on({id}) undo() by(undo_{id}); user:undo_{id} [isForCompensation=true]");
    activities.split(' ').map(one).collect()
}

#[test]
fn completed_activities_are_undone_in_reverse_one_at_a_time_and_the_thrower_waits() {
    anywhere(
        &format!(
            "task:a -> task:b -> throw:t undo() -> throw:again undo() -> task:c{}",
            handlers("a b c")
        ),
        |run| {
            run.start(json!({}))
                .ran("a b bb")
                .awaits("undo_b")
                .complete("undo_b")
                .awaits("undo_a");
            run.complete("undo_a").ran("undo_b ab undo_a t again c").completed();
        },
    );
}

#[test]
fn a_throw_in_an_error_event_sub_process_undoes_its_scope() {
    let model = format!(
        "task:a -> task:b -> end:oops error(E); handler:h {{ start:hs error(E) -> end:t undo() }}{}",
        handlers("a b")
    );
    anywhere(&model, |run| {
        _ = run
            .start(json!({}))
            .complete("undo_b undo_a")
            .ran("a b oops hs bb undo_b ab undo_a t h")
            .completed()
    });
}

#[test]
fn a_targeted_throw_leaves_the_others_for_later() {
    scenario(
        &format!(
            "task:a -> task:b -> throw:t compensate(a) -> end:rest undo(){}",
            handlers("a b")
        ),
        |run| {
            run.start(json!({})).complete("undo_a undo_b").completed();
            assert_eq!(run.field("compensation.thrown", "receivers"), json!([1, 1]));
        },
    );
}

#[test]
fn it_descends_into_completed_sub_processes_and_iterations_with_their_data() {
    let model = format!(
        "sub:p1 in_turn(item in items) {{ user:a{} }} -> script:s js(code = 0) -> end:t undo()",
        handlers("a")
    );
    scenario(&model, |run| {
        run.start(json!({"items": ["x", "y"]}))
            .complete_with("a", json!({"code": 1}))
            .complete_with("a", json!({"code": 2}));
        for (item, code) in [("y", 2), ("x", 1)] {
            let seen = run.wait("undo_a")["variables"].clone();
            assert_eq!((&seen["item"], &seen["code"]), (&json!(item), &json!(code)));
            run.complete("undo_a");
        }
        assert_eq!(run.completed().variables()["code"], 0);
    });
}

#[test]
fn an_iterated_activity_is_undone_once_for_each_iteration() {
    scenario(&format!("task:a together(2) -> end:t undo(){}", handlers("a")), |run| {
        _ = run.start(json!({})).complete("undo_a undo_a").completed()
    });
}

#[test]
fn a_script_that_changes_a_variable_works_on_its_present_value() {
    let model = "script:a js(log.push('a'); n = 1) -> script:b js(log.push('b'); n = 2) -> end:t undo()
        boundary:ab on(a) undo() by(undo_a); script:undo_a js(log.push(-n))";
    scenario(model, |run| {
        _ = run
            .start(json!({"log": []}))
            .has(json!({"log": ["a", "b", -1], "n": 2}))
    });
}

#[test]
fn a_script_can_set_a_variable_back_to_its_recalled_value() {
    for script in [
        "state.is = 'open'",
        "state = {is: 'open'}",
        "execution.setVariable('state', {is: 'open'})",
    ] {
        let model = format!(
            "task:a -> script:b js(state.is = 'done'; n = 2) -> end:t undo()
            boundary:ab on(a) undo() by(undo_a); script:undo_a js({script}; seen = n)"
        );
        let (before, after) = (
            json!({"state": {"is": "open"}, "n": 1}),
            json!({"state": {"is": "open"}, "n": 2, "seen": 1}),
        );
        scenario(&model, |run| {
            _ = run.start(before.clone()).completed().has(after.clone())
        });
    }
}

#[test]
fn a_result_variable_is_worked_out_from_its_present_value() {
    let handler = |id| {
        format!(
            "; boundary:{id}b on({id}) undo() by(undo_{id})
            script:undo_{id} extension(<zeebe:script expression='=n + 1' resultVariable='n'/>)"
        )
    };
    let model = format!("task:a -> task:b -> end:t undo(){}{}", handler("a"), handler("b"));
    scenario(&model, |run| {
        _ = run.start(json!({"n": 0})).completed().has(json!({"n": 2}))
    });
}

#[test]
fn a_script_can_change_a_recalled_variable_whose_scope_has_ended() {
    let model = "script:a together(item in items) js(0) -> end:t undo()
        boundary:ab on(a) undo() by(undo_a); script:undo_a js(item.n += 1; seen = item.n)";
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({"items": [{"n": 1}]})).completed().variables()["seen"],
            2
        )
    });
}

#[test]
fn a_called_handler_hands_back_only_what_it_changed() {
    let model = "script:a js(n = 1) -> script:b js(n = 2) -> end:t undo()
        boundary:ab on(a) undo() by(undo_a); call:undo_a [calledElement=q]; process:q { script:c js(seen = n) }";
    scenario(model, |run| {
        _ = run.start(json!({})).completed().has(json!({"n": 2, "seen": 1}))
    });
}

#[test]
fn what_was_interrupted_is_not_undone() {
    let model = format!(
        "sub:p1 {{ task:a -> user:u{} }}; boundary:b on(p1) signal(go) -> end:t undo()",
        handlers("a")
    );
    scenario(&model, |run| _ = run.start(json!({})).signal("go").completed());
}

#[test]
fn a_scope_that_its_event_sub_process_finished_counts_as_completed() {
    let model = format!(
        "sub:p1 {{ end:x error(E); handler:h {{ start:hs error(E) }} }} -> end:t undo(){}",
        handlers("p1")
    );
    scenario(&model, |run| _ = run.start(json!({})).awaits("undo_p1"));
}

#[test]
fn a_compensation_event_sub_process_replaces_the_descent() {
    let model = |then: &str| {
        format!(
            "sub:p1 {{ task:a{}; handler:h {{ start:hs undo() {then} }} }} -> end:t undo()",
            handlers("a")
        )
    };
    scenario(&model(""), |run| {
        _ = run.start(json!({})).ran("a p1 hs h t").completed()
    });
    scenario(&model("-> end:inner undo()"), |run| {
        _ = run
            .start(json!({}))
            .complete("undo_a")
            .ran("a p1 hs ab undo_a inner h t")
    });
}

#[test]
fn a_thrower_that_does_not_wait_goes_on_but_its_scope_stays_open() {
    let model = format!(
        "task:a -> throw:t xml(<compensateEventDefinition waitForCompletion='false'/>) -> end:e{}",
        handlers("a")
    );
    scenario(&model, |run| {
        _ = run
            .start(json!({}))
            .ran("a t e ab")
            .complete("undo_a")
            .ran("undo_a")
            .completed()
    });
}

#[test]
fn an_error_in_a_handler_climbs_from_the_thrower() {
    let model = format!(
        "sub:p1 {{ task:a -> end:t undo(){} }}; boundary:b on(p1) error()",
        handlers("a")
    );
    scenario(&model, |run| {
        _ = run
            .start(json!({}))
            .fail("undo_a", Some("E"))
            .ran("a ab !undo_a !t !p1 b")
    });
}

#[test]
fn a_cancel_end_event_stops_the_transaction_undoes_it_and_leaves_by_the_boundary() {
    let model = format!(
        "transaction:x {{ user:other; task:a -> end:c cancel(){} }} -> end:e; boundary:b on(x) cancel()",
        handlers("a")
    );
    anywhere(&model, |run| {
        _ = run
            .start(json!({}))
            .ran("a !other ab")
            .complete("undo_a")
            .ran("undo_a c !x b")
            .completed()
    });
}

#[test]
fn terminate_undoes_only_where_the_process_asks_for_it() {
    let inside = format!("user:other; task:a -> end:x terminate(){}", handlers("a"));
    scenario(&inside, |run| {
        _ = run.start(json!({})).ran("a !other x").ended(Status::Terminated)
    });
    scenario(
        &format!("process:p [bw:compensateOnTerminate=true] {{ {inside} }}"),
        |run| {
            run.start(json!({}))
                .awaits("undo_a")
                .complete("undo_a")
                .ended(Status::Terminated);
        },
    );
}

#[test]
fn malformed_compensation_is_refused() {
    refused("end:t compensate(gone)", "UNKNOWN_REFERENCE t");
    refused("sub:p1 { task:a } -> end:t compensate(a)", "UNKNOWN_REFERENCE t");
    refused("task:a; boundary:b on(a) undo() by(h) -> task:h", "INVALID_FLOW b-h");
    refused(
        &format!("task:a{}; boundary:second on(a) undo() by(undo_a)", handlers("a")),
        "DUPLICATE_HANDLER second",
    );
    refused(
        "sub:x { end:c cancel() }; boundary:b on(x) cancel()",
        "INVALID_EVENT c, INVALID_EVENT b",
    );
    refused("transaction:x { end:c cancel() }", "INVALID_EVENT c");
    warned("task:a; boundary:b on(a) undo()", "NO_HANDLER b");
}

#[test]
fn a_handler_for_the_process_itself_is_warned_of() {
    warned("task:a; handler:h { start:hs undo() }", "UNREACHABLE hs");
}
