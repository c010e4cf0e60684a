use crate::support::*;

/// Follows `next` to the end.
fn found(engine: &mut Engine, mut filter: Value, limit: usize) -> String {
    let mut ids = Vec::new();
    loop {
        let page = engine.find(&serde_json::from_value(filter.clone()).unwrap(), limit);
        assert!(page.items.len() == limit || page.next.is_none());
        ids.extend(page.items.into_iter().map(|item| item.id));
        match page.next {
            Some(next) => filter["after"] = json!(next),
            None => return ids.join(" "),
        }
    }
}

#[test]
fn instances_are_found_newest_first_by_any_mix_of_filters() {
    let model = "user:a -> service:b; process:q { user:c }";
    scenario_with(json!({"onFault": "incident"}), model, |run| {
        for (process, id, key) in [("p", "1", "x"), ("q", "2", "x"), ("p", "3", "y"), ("p", "4", "x")] {
            run.start_with(process, json!({}), json!({"id": id, "key": key}))
                .advance(1);
        }
        run.complete("a a").fail("b", None);
        run.deploy("user:a");
        run.start_with("p", json!({}), json!({"id": "5"}));
        for (filter, expected) in [
            (json!({}), "5 4 3 2 1"),
            (json!({"processId": "p"}), "5 4 3 1"),
            (json!({"processId": "p", "version": 1}), "4 3 1"),
            (json!({"version": 2}), "5"),
            (json!({"key": "x"}), "4 2 1"),
            (json!({"key": "x", "waitingAt": "a"}), "4"),
            (json!({"key": "y", "processId": "q"}), ""),
            (json!({"waitingAt": "b"}), "3 1"),
            (json!({"hasIncident": true}), "1"),
            (json!({"hasIncident": false, "waitingAt": "b"}), "3"),
            (json!({"startedAfter": 1000}), "5 4 3"),
            (json!({"startedAfter": 0, "startedBefore": 3000, "key": "x"}), "2"),
        ] {
            for limit in [1, 2, 9] {
                assert_eq!(found(&mut run.engine, filter.clone(), limit), expected, "{filter}");
            }
        }
        assert_eq!(
            json!(run.engine.summary("1")),
            json!({"id": "1", "processId": "p", "version": 1, "key": "x", "status": "active", "startedAt": 0, "incidents": 1})
        );
        assert_eq!(
            json!(run.engine.deployments()),
            json!([
                {"processId": "p", "version": 1, "instances": 3, "jobTypes": ["b"]},
                {"processId": "p", "version": 2, "instances": 1, "jobTypes": []},
                {"processId": "q", "version": 1, "instances": 1, "jobTypes": []},
            ])
        );
    });
}

#[test]
fn a_page_goes_on_after_an_instance_that_has_ended() {
    scenario("user:a", |run| {
        for id in ["1", "2", "3", "4"] {
            run.start_with("p", json!({}), json!({"id": id}));
        }
        let next = run.engine.find(&InstanceFilter::default(), 2).next;
        run.act(|engine| engine.cancel("3")).unwrap();
        run.start_with("p", json!({}), json!({"id": "5"}));
        assert_eq!(found(&mut run.engine, json!({"after": next}), 2), "2 1");
    });
}

#[test]
fn tasks_that_are_due_are_found_among_many_that_come_and_go() {
    let mut engine = bare_engine(json!({}), "user:a [camunda:dueDate=${due}]");
    let due_before = |engine: &mut Engine, time: i64| {
        let filter = serde_json::from_value(json!({"dueBefore": time})).unwrap();
        Vec::from_iter(
            engine
                .tasks(&filter, usize::MAX)
                .items
                .into_iter()
                .map(|task| task.wait.id),
        )
    };
    for round in 0..600_i64 {
        let due = variables(json!({"due": round * 7919 % 1000}));
        engine.start("p", due, StartOptions::default()).unwrap();
        engine.run(100);
        if round % 50 != 49 {
            continue;
        }
        for id in due_before(&mut engine, 500).iter().step_by(3) {
            engine.complete(id, Variables::default()).unwrap();
        }
        engine.run(10_000);
        for time in [0, 3, 200, 1000] {
            let mut expected = engine.waiting(&WaitFilter::default());
            expected.retain(|wait| json!(wait)["due"].as_i64().unwrap() < time);
            let expected = Vec::from_iter(expected.into_iter().map(|wait| wait.id));
            assert_eq!(due_before(&mut engine, time), expected);
        }
    }
}
