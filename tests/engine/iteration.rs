use crate::support::*;

#[test]
fn an_empty_collection_completes_at_once() {
    anywhere("user:t together(item in items, result to results) -> end:e", |run| {
        assert_eq!(
            run.start(json!({"items": []})).ran("e").completed().variables()["results"],
            json!([])
        );
    });
}

#[test]
fn iterations_that_finish_out_of_order_see_their_own_data_and_fill_their_own_index() {
    let model = "service:t input(double = item * 2) output(result = answer + double) together(item in items, result to results)";
    anywhere(model, |run| {
        let seen = |wait: &Value| {
            json!([
                wait["variables"]["item"],
                wait["variables"]["double"],
                wait["variables"]["loopCounter"]
            ])
        };
        assert_eq!(
            run.start(json!({"items": [1, 2]}))
                .waits_at("t")
                .iter()
                .map(seen)
                .collect::<Value>(),
            json!([[1, 2, 0], [2, 4, 1]])
        );
        run.complete_iteration("t", 1, json!({"answer": 200}))
            .complete_iteration("t", 0, json!({"answer": 100}));
        run.ran("t t")
            .completed()
            .has(json!({"items": [1, 2], "results": [102, 204]}));
    });
}

#[test]
fn sequential_iterations_wait_for_each_other() {
    scenario("user:t in_turn(n) -> end:e", |run| {
        run.start(json!({"n": 2}))
            .awaits("t")
            .complete("t")
            .awaits("t")
            .complete("t")
            .ran("t t e");
        assert_eq!(run.field("element.entered", "iteration"), json!([0, 1, null]));
    });
}

#[test]
fn what_an_iterated_sub_process_writes_to_its_output_item_stays_with_that_iteration() {
    scenario("sub:p1 together(2, result to results) { user:u -> user:v }", |run| {
        run.start(json!({}))
            .complete_iteration("u", 1, json!({"result": "b"}))
            .complete_iteration("u", 0, json!({"result": "a"}));
        run.complete("v v").has(json!({"results": ["a", "b"]}));
    });
}

#[test]
fn the_completion_condition_cancels_the_rest_in_either_spelling() {
    for condition in [
        "numberOfCompletedInstances == 2",
        "nrOfCompletedInstances / nrOfInstances > 0.5 && nrOfActiveInstances == 1",
    ] {
        scenario(
            &format!("user:t together(3, loopCounter to done, until {condition}) -> end:e"),
            |run| {
                run.start(json!({}))
                    .complete("t t")
                    .ran("t t !t e")
                    .has(json!({"done": [0, 1, null]}));
            },
        );
    }
    scenario("task:t in_turn(5, until loopCounter == 1)", |run| {
        _ = run.start(json!({})).ran("t t").completed()
    });
}

#[test]
fn boundary_events_span_all_iterations() {
    scenario(
        "service:t in_turn(3); boundary:late on(t) after(PT10S); boundary:oops on(t) error()",
        |run| {
            run.start(json!({}))
                .advance(6)
                .complete("t")
                .advance(6)
                .ran("t !t late");
            run.start(json!({})).fail("t", None).ran("!t oops").completed();
        },
    );
}

#[test]
fn each_iteration_has_its_own_timers_and_terminate_ends_only_one() {
    scenario(
        "sub:p1 together(2) { user:u -> catch:c after(PT5S) -> end:x terminate(); user:other }",
        |run| {
            run.start(json!({}))
                .complete("u")
                .advance(3)
                .complete("u")
                .advance(2)
                .ran("u u c x !other p1")
                .awaits("other c");
        },
    );
}

#[test]
fn a_message_goes_to_the_iteration_with_its_key() {
    scenario(
        "receive:r message(m) [bw:correlationKey=item] together(item in items, answer to answers)",
        |run| {
            run.start(json!({"items": ["a", "b"]})).publish(
                json!({"message": "m", "key": "b", "variables": {"answer": 2}}),
                "delivered",
            );
            run.publish(
                json!({"message": "m", "key": "a", "variables": {"answer": 1}}),
                "delivered",
            );
            assert_eq!(run.variables()["answers"], json!([1, 2]));
        },
    );
}

#[test]
fn iterations_that_nothing_tells_apart_are_served_in_ordinal_order() {
    for catch in ["message(m) [bw:correlationKey=7]", "signal(m)"] {
        scenario(&format!("sub:p1 together(2) {{ user:u -> catch:c {catch} }}"), |run| {
            run.start(json!({}))
                .complete_iteration("u", 1, json!({}))
                .complete("u")
                .signal("m");
            (0..2).for_each(|_| _ = run.try_publish(json!({"message": "m", "key": "7"})));
            let caught = run
                .events_of("element.completed")
                .into_iter()
                .filter(|event| event["elementId"] == "c");
            assert_eq!(
                caught.map(|event| event["iteration"].clone()).collect::<Value>(),
                json!([0, 1])
            );
        });
    }
}

#[test]
fn parallel_waits_need_no_key_if_their_names_are_computed_or_they_have_no_message() {
    let model = "receive:r [messageRef=m] together(part in parts); root(<message id='m' name='reply-${part}'/>)";
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({"parts": ["a", "b"]})).send("reply-b").wait("r")["name"],
            "reply-a"
        );
    });
    scenario("receive:r together(2)", |run| {
        _ = run.start(json!({})).complete("r r").completed()
    });
}

#[test]
fn only_a_parallel_message_wait_needs_a_key() {
    refused("receive:r message(m) together(2)", "MISSING_CORRELATION r");
    refused(
        "sub:p1 together(2) { sub:p2 { catch:c message(m) } }",
        "MISSING_CORRELATION c",
    );
    scenario(
        "receive:r message(m) in_turn(2); boundary:b on(r) message(stop)",
        |run| _ = run.start(json!({})).send("m").send("m").completed(),
    );
}

#[test]
fn the_four_behaviours_throw_when_the_standard_says() {
    let complex = r#"<complexBehaviorDefinition><condition>numberOfCompletedInstances > 1</condition>
        <event><signalEventDefinition signalRef="signal_s"/></event></complexBehaviorDefinition>"#;
    let cases = [
        ("All", "", "t t t"),
        ("One", "", "t b t t"),
        ("None", "", "t b t b t b"),
        ("Complex", complex, "t t b t b"),
    ];
    for (behaviour, inside, expected) in cases {
        let model = format!(
            r#"user:t xml(<multiInstanceLoopCharacteristics behavior="{behaviour}" oneBehaviorEventRef="d" noneBehaviorEventRef="d">
              <loopCardinality>3</loopCardinality>{inside}</multiInstanceLoopCharacteristics>)
            boundary:b beside(t) signal(s); root(<signalEventDefinition id="d" signalRef="signal_s"/>)"#
        );
        scenario(&model, |run| {
            _ = run.start(json!({})).complete("t t t").ran(expected).completed()
        });
    }
}

#[test]
fn a_count_or_collection_of_the_wrong_kind_is_refused_or_a_fault() {
    refused("task:t together(-1)", "INVALID_ATTRIBUTE t");
    refused("task:t together()", "INVALID_LOOP t");
    refused("task:t repeat(loopMaximum='-1'|true)", "INVALID_ATTRIBUTE t");
    scenario("task:t together(n)", |run| {
        [json!(-1), json!(1.5), json!(true)]
            .into_iter()
            .for_each(|n| _ = run.start(json!({"n": n})).failed("EXPRESSION_FAILED", "t"))
    });
    scenario("task:t together(item in n)", |run| {
        assert!(
            run.start(json!({"n": 5}))
                .failed("EXPRESSION_FAILED", "t")
                .contains("a list")
        )
    });
}

#[test]
fn a_retried_completion_condition_counts_its_iteration_once() {
    scenario_with(
        json!({"onFault": "incident"}),
        "task:t in_turn(2, loopCounter to done, until stop)",
        |run| {
            run.start(json!({}))
                .ran("")
                .set(json!({"stop": false}))
                .retry("t")
                .ran("t t")
                .has(json!({"stop": false, "done": [0, 1]}));
        },
    );
}

#[test]
fn a_standard_loop_tests_after_or_before_and_stops_at_its_maximum() {
    scenario("script:t js(n += 1) repeat(n < 3)", |run| {
        _ = run.start(json!({"n": 0})).ran("t t t").start(json!({"n": 9})).ran("t")
    });
    scenario("task:t repeat(testBefore='true'|loopCounter < n)", |run| {
        _ = run
            .start(json!({"n": 0}))
            .ran("")
            .completed()
            .start(json!({"n": 2}))
            .ran("t t")
    });
    scenario("task:t repeat(loopMaximum='2'|true)", |run| {
        _ = run.start(json!({})).ran("t t")
    });
    warned("task:t repeat()", "IGNORED_LOOP t");
}

#[test]
fn an_ad_hoc_sub_process_starts_each_loose_activity_once_by_its_ordering() {
    let inside = "{ user:a -> user:after; user:b }";
    scenario(&format!("adhoc:x {inside}"), |run| {
        _ = run.start(json!({})).awaits("a b").complete("b a after").completed()
    });
    scenario(&format!("adhoc:x [ordering=Sequential] {inside}"), |run| {
        run.start(json!({}))
            .awaits("a")
            .complete("a")
            .awaits("after")
            .complete("after b")
            .ran("a after b x");
    });
}

#[test]
fn an_ad_hoc_sub_process_ends_at_its_completion_condition() {
    let rest = "xml(<completionCondition>done</completionCondition>) { user:a; user:b }";
    let play = |settings: &str, expected: &str, awaited: &str| {
        scenario(&format!("adhoc:x {settings} {rest}"), |run| {
            _ = run
                .start(json!({}))
                .complete_with("a", json!({"done": true}))
                .ran(expected)
                .awaits(awaited)
        });
    };
    play("", "a !b x", "");
    play("[ordering=Sequential]", "a x", "");
    play("[cancelRemainingInstances=false]", "a", "b");
}

#[test]
fn quantities_multiply_and_gather_tokens() {
    scenario(
        "task:a [completionQuantity=3] -> task:b -> task:c [startQuantity=2]",
        |run| {
            assert_eq!(
                run.start(json!({})).ran("a b b b c").wait("c")["missing"],
                json!(["b-c"])
            );
        },
    );
    refused(
        "task:a [startQuantity=0] [completionQuantity=x]",
        "INVALID_ATTRIBUTE a, INVALID_ATTRIBUTE a",
    );
}

#[test]
fn an_output_list_that_nothing_fills_is_warned_of() {
    let inside = "<loopCardinality>1</loopCardinality><loopDataOutputRef>results</loopDataOutputRef>";
    warned(
        &format!("task:t xml(<multiInstanceLoopCharacteristics>{inside}</multiInstanceLoopCharacteristics>)"),
        "IGNORED_SETTING t",
    );
}

#[test]
fn an_outer_variable_does_not_stand_in_for_an_output_item() {
    scenario("user:t in_turn(2, r to all)", |run| {
        run.start(json!({"r": "old"}))
            .complete_with("t", json!({"r": 1}))
            .complete("t")
            .has(json!({"r": "old", "all": [1, null]}));
    });
}

#[test]
fn the_completion_condition_reads_the_output_so_far() {
    scenario("task:t in_turn(5, loopCounter to all, until all.includes(1))", |run| {
        _ = run.start(json!({})).ran("t t")
    });
}

#[test]
fn an_activity_lacks_the_rest_of_its_start_quantity() {
    scenario("and:g -> user:a -> task:c [startQuantity=3]; g -> user:b -> c", |run| {
        run.start(json!({})).complete("a");
        assert_eq!(run.wait("c")["lacks"], json!({"flows": ["b-c"], "count": 2}));
        assert_eq!(run.complete("b").wait("c")["lacks"], json!({"flows": [], "count": 1}));
    });
}
