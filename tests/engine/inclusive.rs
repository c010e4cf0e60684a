use crate::support::*;

const DIAMOND: &str = "start:s -> or:split -[a]-> user:a -> or:join -> end:e
    split -[b]-> user:b -> join; split -[default]-> user:c -> join";

#[test]
fn the_join_waits_for_just_the_branches_that_were_taken() {
    anywhere(DIAMOND, |run| {
        run.start(json!({"a": true, "b": true}))
            .awaits("a b")
            .complete("a")
            .ran("s split a");
        run.complete("b").ran("b join e").completed();
        run.start(json!({"a": false, "b": true}))
            .complete("b")
            .ran("s split b join e");
        run.start(json!({"a": false, "b": false}))
            .complete("c")
            .ran("s split c join e");
    });
}

#[test]
fn the_join_lacks_only_what_can_still_come() {
    scenario(DIAMOND, |run| {
        run.start(json!({"a": true, "b": true})).complete("a");
        assert_eq!(run.wait("join")["lacks"], json!({"flows": ["b-join"]}));
    });
}

#[test]
fn no_true_condition_and_no_default_is_a_fault() {
    scenario("start:s -> or:g -[false]-> end:a; g -[false]-> end:b", |run| {
        run.start(json!({})).failed("NO_FLOW_TAKEN", "g");
    });
}

const DIVERTED: &str = "start:s -> and:fork -> task:a -> or:join -> end:e
    fork -> user:b -> xor:g -[come]-> join; g -[default]-> user:away -> end:x";

#[test]
fn it_fires_as_soon_as_the_awaited_token_moves_out_of_reach() {
    scenario(DIVERTED, |run| {
        run.start(json!({"come": false}))
            .ran("s fork a")
            .complete("b")
            .ran("b g join e")
            .awaits("away");
    });
}

#[test]
fn reachability_ignores_conditions() {
    anywhere(DIVERTED, |run| {
        run.start(json!({"come": false}))
            .awaits("b join")
            .complete_with("b", json!({"come": true}));
        run.ran("s fork a b g join e").completed();
    });
}

#[test]
fn the_earliest_arrival_survives_when_a_departure_fires_it() {
    let model = "start:s -> and:fork -> user:a -> or:join -> end:e; fork -> user:b -> join
        fork -> user:c -> xor:g -[false]-> join; g -[default]-> end:x";
    scenario(model, |run| {
        run.start(json!({})).complete("b a c").completed();
        assert_eq!(
            run.field("track.merged", "survivorTrackId"),
            json!([format!("{}:2", run.id)])
        );
    });
}

#[test]
fn tokens_parked_at_another_join_count() {
    let model = "start:s -> and:fork -> task:a -> or:join -> end:e
        fork -> task:b -> and:inner -> join; fork -> user:c -> inner";
    anywhere(model, |run| {
        run.start(json!({}))
            .ran("s fork a b")
            .complete("c")
            .ran("c inner join e")
            .completed();
    });
}

#[test]
fn a_surplus_token_fires_it_again() {
    let model =
        "start:s -> and:fork -> task:a -> xor:m -> or:join -> end:e; fork -> task:b -> m; fork -> user:c -> join";
    anywhere(model, |run| {
        run.start(json!({}))
            .ran("s fork a b m m")
            .complete("c")
            .ran("c join e join e")
            .completed();
    });
}

#[test]
fn a_loop_flow_into_the_join_does_not_block_it() {
    let model = "start:s -> or:join -> script:t js(n += 1) -> xor:g -[n < 2]-> join; g -[default]-> end:e";
    anywhere(model, |run| {
        _ = run.start(json!({"n": 0})).ran("s join t g join t g e").completed()
    });
}

#[test]
fn only_the_standard_rule_excuses_a_token_that_can_also_reach_a_marked_flow() {
    let model =
        "start:s -> and:fork -> xor:m -> or:join -> end:e; fork -> user:u -> xor:g -[true]-> m; g -[default]-> join";
    scenario(model, |run| _ = run.start(json!({})).ran("s fork m").awaits("u join"));
    scenario_with(json!({"inclusiveJoin": "standard"}), model, |run| {
        run.start(json!({}))
            .ran("s fork m join e")
            .complete("u")
            .ran("u g m join e")
            .completed();
    });
}
