use crate::support::*;

#[test]
fn the_first_true_condition_wins_and_the_default_only_if_none_is() {
    let model = "start:s -> xor:g -[default]-> end:other; g -[n > 1]-> end:some; g -[n > 2]-> end:many";
    anywhere(model, |run| {
        run.start(json!({"n": 5})).ran("s g some");

        run.start(json!({"n": 0})).ran("s g other");
    });
}

#[test]
fn outgoing_children_give_the_order_even_when_stale() {
    let model =
        "start:s -> xor:g xml(<outgoing>gone</outgoing><outgoing>g-b</outgoing>) -[true]-> end:a; g -[true]-> end:b";
    scenario(model, |run| _ = run.start(json!({})).ran("s g b"));
}

#[test]
fn no_true_condition_and_no_default_is_a_fault_even_for_a_lone_flow() {
    scenario("start:s -> xor:g -[false]-> end:e", |run| {
        _ = run.start(json!({})).failed("NO_FLOW_TAKEN", "g")
    });
}

#[test]
fn a_condition_that_gives_no_boolean_is_a_fault() {
    for (condition, says) in [
        ("n", "gave 1"),
        ("'true'", "true or false"),
        ("typo > 1", "'typo'"),
        ("n.a.b", "failed"),
    ] {
        scenario(
            &format!("start:s -> xor:g -[{condition}]-> end:a; g -[default]-> end:b"),
            |run| {
                let message = run.start(json!({"n": 1})).failed("EXPRESSION_FAILED", "g-a");
                assert!(message.contains(says), "{message}");
            },
        );
    }
}

#[test]
fn a_merge_lets_each_token_through() {
    for merge in ["xor:m", "task:m"] {
        let model = format!("start:s -> and:fork -> user:a -> {merge} -> task:next -> end:e; fork -> user:b -> m");
        anywhere(&model, |run| {
            run.start(json!({}))
                .complete("a b")
                .ran("s fork a m next e b m next e")
                .completed();
        });
    }
}

#[test]
fn a_flow_without_a_condition_is_true_and_warned_of_where_it_hides_another() {
    let model = "start:s -> xor:g -> end:a; g -[true]-> end:b";
    warned(model, "HIDDEN_FLOW g-a");
    scenario(model, |run| _ = run.start(json!({})).ran("s g a"));
}

#[test]
fn an_activity_forks_and_takes_its_default_when_no_condition_holds() {
    let model = "start:s -> task:t -> end:always; t -[a]-> end:x; t -[b]-> end:y; t -[default]-> end:other";
    anywhere(model, |run| {
        run.start(json!({"a": true, "b": true})).ran("s t always x y");
        run.start(json!({"a": false, "b": false})).ran("s t always other");
    });
}

#[test]
fn a_stray_backslash_before_a_template_is_a_deploy_error() {
    refused(r"start:s -> xor:g -[\${n > 1}]-> end:e", "INVALID_EXPRESSION g-e");
}
