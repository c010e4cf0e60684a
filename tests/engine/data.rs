use crate::support::*;

#[test]
fn associations_carry_data_objects_in_and_out() {
    let model = r#"service:t xml(<ioSpecification><dataInput id="i" name="given"/><dataOutput id="o" name="made"/></ioSpecification>
          <dataInputAssociation><sourceRef>ref</sourceRef><targetRef>i</targetRef></dataInputAssociation>
          <dataOutputAssociation><sourceRef>o</sourceRef><targetRef>ref</targetRef></dataOutputAssociation>)
        sibling(<dataObject id="object" name="the order"/><dataObjectReference id="ref" dataObjectRef="object"/>)"#;
    scenario(model, |run| {
        assert_eq!(run.start(json!({"the order": 1})).wait("t")["variables"]["given"], 1);
        run.complete_with("t", json!({"made": 2, "other": 3}))
            .has(json!({"the order": 2}));
        run.start(json!({})).complete("t").completed().has(json!({}));
        run.start(json!({}))
            .complete_with("t", json!({"the order": 4}))
            .has(json!({"the order": 4}));
    });
}

#[test]
fn an_assignment_changes_one_part_of_its_target() {
    let model = "user:t xml(<dataOutputAssociation><assignment><from>n + 1</from><to>order.total</to></assignment></dataOutputAssociation>)";
    scenario(model, |run| {
        _ = run
            .start(json!({"order": {"id": 7}}))
            .complete_with("t", json!({"n": 1}))
            .has(json!({"order": {"id": 7, "total": 2}}))
    });
}

#[test]
fn an_association_that_is_only_drawn_changes_nothing() {
    let model = r#"user:t xml(<property id="x" name="__targetRef_placeholder"/>
          <dataInputAssociation><sourceRef>ref</sourceRef><targetRef>x</targetRef></dataInputAssociation>
          <dataOutputAssociation><targetRef>ref</targetRef></dataOutputAssociation>)
        sibling(<dataObject id="object"/><dataObjectReference id="ref" name="n" dataObjectRef="object"/>)"#;
    scenario(model, |run| {
        _ = run
            .start(json!({"n": 1}))
            .complete_with("t", json!({"m": 2}))
            .has(json!({"n": 1, "m": 2}))
    });
}

#[test]
fn a_write_goes_to_the_nearest_scope_that_has_the_name() {
    let model = r#"sub:p1 input(mapped = 0) xml(<dataObject id="d" name="own"/>) { script:t js(mapped = own = other = 1) -> user:u }"#;
    scenario(model, |run| {
        assert_eq!(
            run.start(json!({"own": 5})).wait("u")["variables"],
            json!({"own": 1, "other": 1, "mapped": 1})
        );
        run.complete("u").has(json!({"own": 5, "other": 1}));
    });
}

#[test]
fn a_throw_carries_its_inputs_and_a_catch_maps_its_payload() {
    scenario(
        "throw:t message(m) input(sent = n + 1); process:q { start:s message(m) output(got = sent) }",
        |run| {
            assert_eq!(
                json!(run.start(json!({"n": 1})).outcomes[1].variables),
                json!({"got": 2})
            );
        },
    );
}

#[test]
fn a_mapping_that_fails_can_be_retried_without_losing_the_result() {
    scenario_with(
        json!({"onFault": "incident"}),
        "user:t output(total = price * rate.value)",
        |run| {
            run.start(json!({"rate": null}))
                .complete_with("t", json!({"price": 2}))
                .set(json!({"rate": {"value": 3}}));
            assert_eq!(run.retry("t").variables()["total"], 6);
        },
    );
}
