use crate::support::*;

const KEYED: &str = "start:s -> catch:c message(paid) [bw:correlationKey=order] -> end:e";
const PLAIN: &str = "start:s -> receive:c message(paid) -> end:e";

#[test]
fn of_two_instances_with_one_key_the_earlier_gets_it_and_the_receipt_says_so() {
    anywhere(KEYED, |run| {
        let first = run.start(json!({"order": 7})).id.clone();
        run.start(json!({"order": 7}));
        assert_eq!(
            run.publish(json!({"message": "paid", "key": "7"}), "delivered"),
            [first]
        );
        run.awaits("c");
    });
}

#[test]
fn a_message_with_a_key_matches_only_that_key() {
    scenario(PLAIN, |run| {
        run.start(json!({})).start_with("p", json!({}), json!({"key": "a"}));
        run.publish(json!({"message": "paid", "key": "b", "ttl": 0}), "unheard");
        assert_eq!(
            run.publish(json!({"message": "paid", "key": "a"}), "delivered"),
            [&*run.id]
        );
    });
}

#[test]
fn a_message_without_a_key_matches_only_subscriptions_without_a_key_expression() {
    scenario(&format!("{KEYED}; process:q {{ receive:r message(paid) }}"), |run| {
        run.start(json!({"order": 7}))
            .start_with("q", json!({}), json!({"key": "a"}))
            .send("paid")
            .awaits("c");
    });
}

#[test]
fn naming_the_instance_waives_a_key_that_either_side_lacks() {
    scenario(KEYED, |run| {
        let id = run.start(json!({"order": 1})).start(json!({"order": 2})).id.clone();
        run.publish(
            json!({"message": "paid", "key": "1", "instanceId": id, "ttl": 0}),
            "unheard",
        );
        assert_eq!(
            run.publish(json!({"message": "paid", "instanceId": id}), "delivered"),
            [id]
        );
    });
}

#[test]
fn a_key_that_cannot_be_evaluated_is_a_fault() {
    scenario(KEYED, |run| {
        _ = run.start(json!({"order": {}})).failed("EXPRESSION_FAILED", "c")
    });
}

#[test]
fn early_messages_wait_in_the_inbox_first_in_first_out() {
    scenario(PLAIN, |run| {
        run.publish(json!({"message": "paid", "variables": {"n": 1}}), "buffered");
        run.publish(json!({"message": "paid", "variables": {"n": 2}}), "buffered");
        assert_eq!(
            (run.engine.stats().inbox, run.events_of("message.buffered").len()),
            (2, 2)
        );
        run.start(json!({}))
            .completed()
            .has(json!({"n": 1}))
            .start(json!({}))
            .has(json!({"n": 2}));
        assert_eq!(run.engine.stats().inbox, 0);
    });
}

#[test]
fn a_buffered_message_for_one_instance_is_for_no_other_and_goes_with_it() {
    scenario("user:u -> receive:c message(paid)", |run| {
        let id = run.start(json!({})).start(json!({})).id.clone();
        run.publish(json!({"message": "paid", "instanceId": id}), "buffered");
        run.publish(json!({"message": "other", "instanceId": id}), "buffered");
        run.complete("u").awaits("u c").complete("u").completed();
        assert_eq!(run.engine.stats().inbox, 0);
    });
}

#[test]
fn a_message_expires_after_its_ttl_and_is_counted() {
    scenario(PLAIN, |run| {
        run.publish(json!({"message": "paid", "ttl": 5000}), "buffered");
        run.publish(json!({"message": "other"}), "buffered");
        run.advance(5).start(json!({})).awaits("c");
        assert_eq!(
            (run.engine.stats().inbox, run.advance(3595).engine.stats().inbox),
            (1, 0)
        );
        assert_eq!(
            (
                run.field("message.dropped", "reason"),
                run.engine.stats().dropped_messages
            ),
            (json!(["expired", "expired"]), 2)
        );
    });
}

#[test]
fn a_repeated_id_is_a_duplicate_for_at_least_an_hour() {
    scenario(PLAIN, |run| {
        let message = json!({"message": "paid", "id": "m1", "ttl": 0});
        run.start(json!({}))
            .start(json!({}))
            .publish(message.clone(), "delivered");
        run.advance(3599).publish(message.clone(), "duplicate");
        run.advance(1).publish(message, "delivered");
    });
}

#[test]
fn a_full_inbox_refuses_a_publish_and_drops_a_throw() {
    scenario_with(json!({"limits": {"inboxMessages": 1}}), "throw:t message(m)", |run| {
        run.publish(json!({"message": "m"}), "buffered");
        let error = run.try_publish(json!({"message": "m", "id": "x"})).unwrap_err();
        assert!(error.code == ErrorCode::LimitExceeded && error.message.contains("inboxMessages"));
        run.start(json!({})).completed();
        assert_eq!(run.field("message.dropped", "reason"), json!(["full"]));
        run.advance(3600)
            .publish(json!({"message": "m", "id": "x"}), "buffered");
    });
}

#[test]
fn ten_times_as_many_ids_as_messages_are_remembered() {
    scenario_with(json!({"limits": {"inboxMessages": 1}}), PLAIN, |run| {
        let with_id = |id: u32| json!({"message": "m", "id": id.to_string(), "ttl": 0});
        (0..=10).for_each(|id| _ = run.publish(with_id(id), "unheard"));
        run.publish(with_id(1), "duplicate");
        run.publish(with_id(0), "unheard");
    });
}

#[test]
fn each_delivery_binds_its_own_payload() {
    let model = "start:s -> and:fork -> xor:m -> catch:c message(m) -> script:t js(seen.push(n)); fork -> task:x -> m";
    scenario(model, |run| {
        run.start(json!({"seen": []})).awaits("c c");
        run.publish(json!({"message": "m", "variables": {"n": 1}}), "delivered");
        run.awaits("c")
            .publish(json!({"message": "m", "variables": {"n": 2}}), "delivered");
        run.has(json!({"seen": [1, 2], "n": 2}));
    });
}

#[test]
fn a_throw_prefers_the_throwers_key_and_then_a_subscription_without_one() {
    scenario("send:t message(m); process:q { receive:r message(m) }", |run| {
        let keyless = run.start_with("q", json!({}), json!({})).id.clone();
        run.start_with("q", json!({}), json!({"key": "b"}));
        let keyed = run.start_with("q", json!({}), json!({"key": "a"})).id.clone();
        (0..3).for_each(|_| _ = run.start_with("p", json!({}), json!({"key": "a"})));
        assert_eq!(run.field("message.delivered", "instanceId"), json!([keyed, keyless]));
        assert_eq!(run.field("message.thrown", "receivers"), json!([1, 1, 0]));
        run.start_with("q", json!({}), json!({})).completed();
    });
}

#[test]
fn pools_talk_along_message_flows_without_names() {
    let model = r#"start:s -> send:ask -> catch:answered message() -> end:e
        process:shop { start:asked message() -> end:answer message() }
        root(<collaboration><messageFlow sourceRef="ask" targetRef="asked"/>
          <messageFlow sourceRef="answer" targetRef="answered"/></collaboration>)"#;
    scenario(model, |run| {
        _ = run.start(json!({})).ran("s ask asked answer answered e").completed()
    });
}

#[test]
fn a_message_flow_picks_its_receiver_among_those_of_one_name() {
    let model = r#"throw:t message(m); process:q { receive:a message(m); receive:b message(m) }
        root(<collaboration><messageFlow sourceRef="t" targetRef="b"/></collaboration>)"#;
    scenario(model, |run| {
        _ = run.start_with("q", json!({}), json!({})).start(json!({})).awaits("a")
    });
}

#[test]
fn a_send_task_without_a_message_is_a_job() {
    scenario("send:mail", |run| {
        assert_eq!(run.start(json!({})).jobs[0].job_type, "mail")
    });
}

const PROPERTY: &str = r#"root(<correlationProperty id="number">
    <correlationPropertyRetrievalExpression messageRef="message_placed"><messagePath>order.id</messagePath></correlationPropertyRetrievalExpression>
    <correlationPropertyRetrievalExpression messageRef="message_paid"><messagePath>reference</messagePath></correlationPropertyRetrievalExpression>
  </correlationProperty>
  <collaboration><correlationKey id="k"><correlationPropertyRef>number</correlationPropertyRef></correlationKey></collaboration>)"#;

#[test]
fn standard_retrieval_expressions_derive_a_messages_key() {
    scenario(
        &format!("start:s message(placed) -> receive:c message(paid); {PROPERTY}"),
        |run| {
            run.publish(
                json!({"message": "placed", "variables": {"order": {"id": 1}}}),
                "started",
            );
            let second = run.publish(
                json!({"message": "placed", "variables": {"order": {"id": 2}}}),
                "started",
            );
            assert_eq!(
                run.publish(json!({"message": "paid", "variables": {"reference": "2"}}), "delivered"),
                second
            );
            let error = run
                .try_publish(json!({"message": "paid", "variables": {"reference": []}}))
                .unwrap_err();
            assert_eq!(error.code, ErrorCode::ExpressionFailed);
        },
    );
}

#[test]
fn a_standard_correlation_subscription_gives_a_subscription_its_key() {
    let binding = r#"sibling(<correlationSubscription correlationKeyRef="k">
        <correlationPropertyBinding correlationPropertyRef="number"><dataPath>mine</dataPath></correlationPropertyBinding>
      </correlationSubscription>)"#;
    scenario(&format!("receive:c message(paid); {binding}; {PROPERTY}"), |run| {
        run.start(json!({"mine": 1})).start(json!({"mine": 2}));
        run.publish(json!({"message": "paid", "variables": {"reference": 2}}), "delivered");
        run.completed();
    });
}

#[test]
fn an_id_makes_a_duplicate_only_with_the_same_name_and_key() {
    scenario("user:u", |run| {
        for outcome in ["buffered", "duplicate"] {
            for (name, key) in [
                ("paid", json!("1")),
                ("shipped", json!("1")),
                ("paid", json!("2")),
                ("paid", json!(null)),
            ] {
                run.publish(json!({"message": name, "key": key, "id": "order"}), outcome);
            }
        }
    });
}

#[test]
fn an_id_that_was_saved_without_a_name_matches_any_message() {
    scenario("user:u", |run| {
        run.publish(json!({"message": "paid", "id": "order", "ttl": 0}), "unheard");
        let mut snapshot: Value = serde_json::from_str(&run.engine.snapshot()).unwrap();
        snapshot["messageIds"][0][1] = json!(["order", 5000]);
        run.engine.restore(&snapshot.to_string()).unwrap();
        let message = json!({"message": "shipped", "key": "2", "id": "order"});
        run.advance(4).publish(message.clone(), "duplicate");
        run.advance(1).publish(message, "buffered");
    });
}
