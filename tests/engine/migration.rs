use crate::support::*;

fn none() -> Value {
    json!({})
}

fn due(run: &Run, element: &str) -> i64 {
    run.wait(element)["due"].as_i64().unwrap() / 1000
}

#[test]
fn a_token_stays_at_the_element_with_its_id_and_goes_on_in_the_new_version() {
    scenario("user:a -> task:old", |run| {
        run.start(none()).migrate("task:before -> user:a -> task:new", none());
        run.complete("a").ran("a new").completed();
        let event = run.events_of("instance.migrated")[0];
        assert_eq!((&event["previousVersion"], &event["version"]), (&json!(1), &json!(2)));
    });
}

#[test]
fn a_missing_element_is_refused_with_what_to_map_and_a_task_keeps_its_wait_and_assignee() {
    scenario("user:a", |run| {
        let id = run.start(none()).wait_id("a");
        run.act(|engine| engine.assign(&id, Some("kim"), false)).unwrap();
        let advice = run.cannot_migrate("user:b", none(), "UNMAPPED_ELEMENT a");
        assert!(advice.contains("`map`, such as 'b'"), "{advice}");
        run.cannot_migrate("user:b", json!({"map": {"a": "c"}}), "INVALID_MAPPING a");
        run.cannot_migrate("user:b", json!({"map": {"typo": "x"}}), "INVALID_MAPPING typo");
        run.migrate("user:b", json!({"map": {"a": "b"}}));
        assert_eq!((run.wait_id("b"), &run.wait("b")["assignee"]), (id, &json!("kim")));
        run.complete("b").ran("b").completed();
    });
}

#[test]
fn repeating_a_migration_does_not_map_the_tokens_again() {
    scenario("user:one -> user:two", |run| {
        let plan = json!({"map": {"one": "two", "two": "three"}});
        let renumbered = "user:one -> user:two -> user:three";
        run.start(none()).migrate(renumbered, plan.clone()).awaits("two");
        run.migrate(renumbered, plan).awaits("two");
    });
}

#[test]
fn a_job_keeps_its_id_and_attempt_and_is_neither_withdrawn_nor_offered_again() {
    scenario("service:a [bw:retries=3]", |run| {
        let before = run.start(none()).fail("a", None).wait("a");
        run.deploy("service:b [bw:retries=3] -> task:c");
        let (id, migration) = (
            run.id.clone(),
            serde_json::from_value(json!({"map": {"a": "b"}})).unwrap(),
        );
        let report = run.act(|engine| {
            let mut fork = engine.fork();
            fork.run(0);
            assert_eq!(fork.migrate(&[&id], &migration), [Ok(())]);
            engine.migrate(&[&id], &migration);
            fork.run(u32::MAX)
        });
        assert_eq!((report.jobs.len(), report.cancelled_jobs.len()), (0, 0));
        assert_eq!(run.wait("b")["id"], before["id"]);
        assert_eq!(
            run.advance(60).fail("b", None).field("job.failed", "attempt"),
            json!([1, 2])
        );
        run.advance(60).complete("b").ran("b c").completed();
    });
}

#[test]
fn work_that_is_under_way_cannot_become_another_kind() {
    scenario("user:a", |run| {
        run.start(none());
        for other in [
            "service:a",
            "catch:a message(m)",
            "user:a together(2)",
            "sub:a { user:b }",
        ] {
            run.cannot_migrate(other, none(), "INCOMPATIBLE_ELEMENT a");
        }
    });
}

#[test]
fn boundary_events_that_stay_keep_their_waits_removed_ones_close_and_new_ones_arm() {
    let old = "user:a; boundary:stays on(a) message(m) -> task:x; boundary:goes on(a) signal(s)";
    scenario(old, |run| {
        let kept = run.start(none()).wait_id("stays");
        run.migrate(
            "user:a; boundary:comes on(a) after(PT5S); boundary:stays on(a) message(m) -> task:y",
            none(),
        );
        assert_eq!(run.awaits("stays a comes").wait_id("stays"), kept);
        run.signal("s").send("m").ran("!a stays y").completed();
    });
}

#[test]
fn event_sub_processes_do_the_same_and_one_whose_message_has_changed_is_armed_anew() {
    let model = |others: &str| format!("start:s -> user:a; handler:h {{ start:stays message(m) }}; {others}");
    let old = model("handler:g { start:goes signal(s) }; handler:i { start:changes message(old) }");
    scenario(&old, |run| {
        let kept = run.start(none()).wait_id("stays");
        let new = model("handler:i { start:changes message(new) }; handler:j { start:comes when(late) }");
        run.set(json!({"late": false})).migrate(&new, none());
        assert_eq!(run.awaits("stays a changes comes").wait_id("stays"), kept);
        run.send("new").completed();
    });
}

#[test]
fn a_new_subscription_takes_a_buffered_message() {
    scenario("user:a", |run| {
        run.start(none());
        run.publish(json!({"message": "m", "ttl": 60_000}), "buffered");
        run.migrate("user:a; boundary:b on(a) message(m)", none())
            .ran("!a b")
            .completed();
    });
}

#[test]
fn timers_keep_their_due_time_or_count_the_new_duration_from_when_they_were_armed() {
    scenario("catch:t after(PT100S)", |run| {
        run.advance(10).start(none()).advance(20);
        assert_eq!(due(run.migrate("catch:t after(PT50S)", none()), "t"), 110);
        let recompute = json!({"timers": "recompute"});
        assert_eq!(due(run.migrate("catch:t after(PT60S)", recompute.clone()), "t"), 70);
        run.migrate("catch:t after(PT15S)", recompute).ran("t").completed();
    });
}

#[test]
fn a_timer_that_has_fired_does_not_fire_again() {
    let model = |timer: &str| format!("user:a; boundary:b beside(a) {timer}");
    scenario(&model("after(PT10S)"), |run| {
        run.start(none()).advance(15).ran("b");
        run.migrate(&model("after(PT12S)"), json!({"timers": "recompute"}));
        run.advance(100).ran("").awaits("a");
    });
    scenario(&model("every(R/PT10S)"), |run| {
        run.start(none()).advance(25).ran("b b");
        run.migrate(&model("every(R/PT15S)"), json!({"timers": "recompute"}));
        assert_eq!(due(run.ran(""), "b"), 30);
    });
}

const FORK: &str = "start:s -> and:fork -> user:a -> and:join -> task:z; fork -> user:b -> join";

#[test]
fn tokens_stay_queued_at_a_join_also_if_its_flows_are_drawn_anew() {
    scenario(FORK, |run| {
        run.start(none()).complete("a").trace();
        let wait = run.wait_id("join");
        let renamed = "start:s -> and:fork -> user:b -> and:j -> task:y; fork -> user:a -> j";
        assert_eq!(run.migrate(renamed, json!({"map": {"join": "j"}})).wait_id("j"), wait);
        run.complete("b").ran("b j y").completed();
    });
}

#[test]
fn a_token_whose_flow_is_gone_needs_one_in_the_map() {
    scenario(FORK, |run| {
        run.start(none()).complete("a").trace();
        let longer = FORK.replace("user:a ->", "user:a -> user:extra ->");
        let advice = run.cannot_migrate(&longer, none(), "UNMAPPED_ELEMENT a-join");
        assert!(advice.contains("'extra-join'"), "{advice}");
        run.migrate(&longer, json!({"map": {"a-join": "extra-join"}}));
        run.complete("b").ran("b join z").completed();
    });
}

#[test]
fn the_token_of_a_removed_branch_is_dropped_if_its_flow_is_given_up() {
    for (narrower, rest) in [
        ("start:s -> and:fork -> user:b -> and:join -> task:z", "b join z"),
        ("start:s -> user:b -> task:z", "b z"),
    ] {
        scenario(FORK, |run| {
            run.start(none()).complete("a").trace();
            run.migrate(narrower, json!({"map": {"a-join": null}}))
                .awaits("b")
                .trace();
            run.complete("b").ran(rest).completed();
        });
    }
    scenario(&format!("{FORK}; fork -> user:c -> join"), |run| {
        run.start(none()).complete("a c").trace();
        let advice = run.cannot_migrate(FORK, none(), "UNMAPPED_ELEMENT c-join");
        assert!(advice.contains("null to drop"), "{advice}");
        run.migrate(FORK, json!({"map": {"c-join": null}})).trace();
        run.complete("b").ran("b join z").completed();
    });
}

#[test]
fn a_join_that_would_starve_is_refused_unless_forced() {
    scenario(FORK, |run| {
        let wider = format!("{FORK}; fork -> user:c -> join");
        let message = run.start(none()).cannot_migrate(&wider, none(), "WOULD_DEADLOCK join");
        assert!(message.contains("force"), "{message}");
        run.migrate(&wider, json!({"force": true}))
            .complete("a b")
            .awaits("join");
        run.modify(json!({"startBefore": ["c"]})).complete("c").completed();
    });
}

#[test]
fn a_loop_without_a_way_out_is_refused_but_a_message_from_elsewhere_can_come() {
    scenario("start:s -> user:a", |run| {
        let diagnostics = "WOULD_DEADLOCK a";
        run.start(none())
            .cannot_migrate("start:s -> user:a -> user:b -> a", none(), diagnostics);
        run.migrate("start:s -> user:a -> catch:c message(m)", none());
    });
}

#[test]
fn a_join_that_lacks_nothing_more_fires() {
    scenario(&format!("{FORK}; fork -> user:c -> join"), |run| {
        run.start(none()).complete("a b").trace();
        run.migrate(&format!("{FORK}; fork -> user:c"), none()).ran("join z");
    });
    scenario(FORK, |run| {
        run.start(none()).complete("a").trace();
        run.migrate(&FORK.replace("and:join", "xor:join"), none()).ran("join z");
    });
}

#[test]
fn an_event_based_gateway_keeps_closes_and_arms_its_arms() {
    scenario("race:g -> catch:a message(m); g -> catch:b after(PT9S)", |run| {
        let kept = run.start(none()).wait_id("a");
        run.migrate("race:g -> catch:c signal(s) -> task:z; g -> catch:a message(m)", none());
        assert_eq!(run.awaits("a c").wait_id("a"), kept);
        run.advance(10).signal("s").ran("g c z").completed();
    });
}

#[test]
fn a_multi_instance_keeps_its_iterations_and_their_results() {
    for order in ["together", "in_turn"] {
        let model = |id: &str| format!("user:{id} {order}(item in items, result to results)");
        scenario(&model("a"), |run| {
            run.start(json!({"items": [1, 2, 3]}))
                .complete_with("a", json!({"result": "x"}));
            run.cannot_migrate("user:a", none(), "INCOMPATIBLE_ELEMENT a");
            run.migrate(&model("b"), json!({"map": {"a": "b"}}));
            run.complete_with("b", json!({"result": "y"}))
                .complete_with("b", json!({"result": "z"}));
            assert_eq!(run.completed().variables()["results"], json!(["x", "y", "z"]));
        });
    }
}

#[test]
fn a_loop_keeps_its_count_and_takes_the_new_condition() {
    scenario("user:a repeat(loopCounter < 9)", |run| {
        run.start(none()).complete("a a");
        run.migrate("user:a repeat(loopCounter < 4)", none());
        run.complete("a").awaits("a").complete("a").completed();
    });
}

#[test]
fn a_caller_and_the_instance_that_it_has_called_move_each_by_itself() {
    let model =
        |after: &str| format!("call:c [calledElement=q] -> task:{after}; process:q {{ user:a -> task:q{after} }}");
    scenario(&model("old"), |run| {
        let caller = run.start(none()).id.clone();
        run.migrate(&model("new"), none()).complete("a").ran("a qold c new");
        run.start_with("p", none(), json!({"version": 1}));
        assert_ne!(run.id, caller);
        run.id = run.wait("a")["instanceId"].as_str().unwrap().into();
        run.migrate(&model("newer"), none()).complete("a").ran("a qnewer c old");
    });
}

#[test]
fn an_incident_stays_and_its_retry_runs_the_new_version() {
    let settings = json!({"onFault": "incident"});
    scenario_with(settings.clone(), "script:a js(total = nothing)", |run| {
        let incident = run.start(none()).wait_id("a");
        run.migrate("script:b js(total = 5)", json!({"map": {"a": "b"}}));
        assert_eq!(run.wait_id("b"), incident);
        assert_eq!(run.wait("b")["error"]["elementId"], "b");
        run.retry("b").has(json!({"total": 5})).completed();
    });
    scenario_with(settings, "service:a", |run| {
        run.start(none()).fail("a", None).migrate("user:a", none()).retry("a");
        assert_eq!(run.wait("a")["kind"], "user");
    });
}

#[test]
fn a_fault_that_the_new_version_would_raise_at_once_is_a_refusal() {
    scenario("user:a", |run| {
        let faulty = "user:a; boundary:b on(a) after(=missing.period)";
        run.start(none()).cannot_migrate(faulty, none(), "EXPRESSION_FAILED b");
    });
}

fn undoable(id: &str, handler: &str) -> String {
    format!("boundary:{id}b on({id}) undo() by({handler}); user:{handler} [isForCompensation=true]")
}

#[test]
fn what_has_completed_is_undone_by_the_handlers_of_the_new_version() {
    let model = |first: &str, undo: &str| {
        let handlers = format!("{}; {}", undoable(first, undo), undoable("b", "undo_b"));
        format!("task:{first} -> task:b -> user:wait -> end:t undo(); {handlers}")
    };
    for (map, undone) in [(json!({"a": "x"}), "undo_b undo_x"), (json!({"a": null}), "undo_b")] {
        scenario(&model("a", "undo_a"), |run| {
            run.start(none())
                .cannot_migrate(&model("x", "undo_x"), none(), "UNMAPPED_ELEMENT a");
            run.migrate(&model("x", "undo_x"), json!({"map": map}));
            run.complete("wait").complete(undone).completed();
        });
    }
}

#[test]
fn a_sub_process_can_be_added_around_live_tokens() {
    scenario(FORK, |run| {
        run.start(none()).complete("a").trace();
        let (task, join) = (run.wait_id("b"), run.wait("join")["arrived"].clone());
        let wrapped =
            format!("sub:around input(rate = 2) {{ {FORK} }} -> task:after; boundary:late on(around) after(PT9S)");
        run.migrate(&wrapped, none());
        assert_eq!((run.wait_id("b"), run.wait("join")["arrived"].clone()), (task, join));
        assert_eq!(run.wait("b")["variables"]["rate"], 2);
        assert_eq!(due(run, "late"), 9);
        run.complete("b").ran("b join z around after").completed();
    });
}

#[test]
fn a_sub_process_can_be_removed_from_around_them_and_hands_its_variables_on() {
    let old = "sub:around input(rate = 2) { user:a }; boundary:late on(around) after(PT9S)";
    scenario(old, |run| {
        let task = run.start(none()).wait_id("a");
        run.migrate("user:a -> task:z", none()).ran("!around").awaits("a");
        assert_eq!(run.wait_id("a"), task);
        run.complete("a").ran("a z").has(json!({"rate": 2})).completed();
    });
}

#[test]
fn a_sub_process_in_the_place_of_another_must_be_mapped_or_given_up() {
    let renamed = "sub:new input(rate = 3) { user:a }";
    for (counterpart, rate) in [(json!("new"), 2), (Value::Null, 3)] {
        scenario("sub:old input(rate = 2) { user:a }", |run| {
            let advice = run
                .start(none())
                .cannot_migrate(renamed, none(), "UNMAPPED_ELEMENT old");
            assert!(advice.contains("'new' in its place"), "{advice}");
            run.migrate(renamed, json!({"map": {"old": counterpart}}));
            assert_eq!(run.wait("a")["variables"]["rate"], rate);
        });
    }
}

#[test]
fn a_token_cannot_enter_or_leave_a_multi_instance() {
    scenario("user:a", |run| {
        run.start(none())
            .cannot_migrate("sub:each together(2) { user:a }", none(), "INCOMPATIBLE_ELEMENT a");
    });
    scenario("sub:each together(2) { user:a }", |run| {
        run.start(none())
            .cannot_migrate("user:a", none(), "UNMAPPED_ELEMENT each");
    });
}

#[test]
fn an_instance_can_move_to_another_process_and_back_to_an_older_version() {
    scenario("user:a -> task:first", |run| {
        run.start(none())
            .migrate("process:q { user:a -> task:other }", json!({"processId": "q"}));
        assert_eq!(run.engine.instance(&run.id).unwrap().process_id, "q");
        run.migrate("user:a -> task:second", json!({"processId": "p", "version": 1}));
        run.complete("a").ran("a first").completed();
    });
}

#[test]
fn an_old_version_can_be_removed_once_its_instances_have_moved() {
    scenario("user:a", |run| {
        run.start(none()).migrate("user:a -> task:b", none());
        run.act(|engine| engine.undeploy("p", Some(1))).unwrap();
        run.complete("a").ran("a b").completed();
    });
}

#[test]
fn each_instance_has_its_own_answer() {
    scenario("user:a -> user:b", |run| {
        let ahead = run.start(none()).complete("a").id.clone();
        let behind = run.start(none()).id.clone();
        run.deploy("user:a -> user:c");
        let answers = run.act(|engine| engine.migrate(&[&ahead, "nobody", &behind], &Migration::default()));
        let codes = answers
            .iter()
            .map(|answer| answer.as_ref().err().map(|all| &*all[0].code));
        assert_eq!(
            Vec::from_iter(codes),
            [Some("UNMAPPED_ELEMENT"), Some("NOT_FOUND"), None]
        );
        run.complete("a").awaits("b c");
    });
}
