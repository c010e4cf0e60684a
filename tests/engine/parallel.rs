use crate::support::*;

const DIAMOND: &str = "start:s -> and:fork -> user:a -> and:join -> end:e; fork -> user:b -> join";

#[test]
fn the_join_waits_for_every_branch() {
    anywhere(DIAMOND, |run| {
        run.start(json!({})).ran("s fork").complete("b").ran("b");
        assert_eq!(
            (&run.wait("join")["arrived"], &run.wait("join")["missing"]),
            (&json!(["b-join"]), &json!(["a-join"]))
        );
        run.complete("a").ran("a join e").completed();
    });
}

#[test]
fn events_name_each_tracks_parent_and_the_last_arrival_survives() {
    scenario(DIAMOND, |run| {
        run.start(json!({})).complete("a b");
        let (first, second) = (format!("{}:1", run.id), format!("{}:2", run.id));
        assert_eq!(run.field("track.started", "parentTrackId"), json!([null, first]));
        assert_eq!(run.field("track.merged", "trackId"), json!([first]));
        assert_eq!(run.field("track.merged", "survivorTrackId"), json!([second]));
    });
}

#[test]
fn two_tokens_on_one_flow_do_not_fire_it_and_the_surplus_is_kept() {
    let model = "start:s -> and:fork -> task:a -> xor:merge -> and:join -> end:e; fork -> task:b -> merge
        fork -> user:c -> xor:other -> join; fork -> user:d -> other";
    anywhere(model, |run| {
        run.start(json!({})).ran("s fork a b merge merge");
        run.complete("c").ran("c other join e").awaits("d join");
        run.complete("d").ran("d other join e").completed();
    });
}

#[test]
fn it_waits_for_the_real_token_of_a_branch_with_a_choice() {
    let model = "start:s -> and:fork -> task:a -> and:join -> end:e
        fork -> xor:split -[left]-> user:l -> xor:merge -> join; split -[default]-> user:r -> merge";
    anywhere(model, |run| {
        run.start(json!({"left": false}))
            .ran("s fork a split")
            .complete("r")
            .ran("r merge join e")
            .completed();
    });
}

#[test]
fn every_kind_of_join_re_arms_in_a_loop() {
    for join in [
        "and:join",
        "or:join",
        r#"complex:join extension(<bw:activation count="2"/>)"#,
    ] {
        let model = format!(
            "start:s -> xor:top -> and:fork -> script:a js(n += 1) -> {join} -> xor:again -[n < 3]-> top
            fork -> task:b -> join; again -[default]-> end:e"
        );
        anywhere(&model, |run| {
            run.start(json!({"n": 0}))
                .ran(&format!("s {}e", "top fork a b join again ".repeat(3)))
                .completed();
        });
    }
}

#[test]
fn a_loop_flow_straight_into_the_join_is_stuck_and_the_missing_flow_is_named() {
    scenario(
        "start:s -> and:join -> task:a -> xor:g -[again]-> join; g -[default]-> end:e",
        |run| {
            run.start(json!({"again": true})).ran("s").awaits("join");
            let stuck = run.events_of("instance.stuck");
            assert_eq!((stuck.len(), &stuck[0]["waits"][0]["missing"]), (1, &json!(["g-join"])));
        },
    );
}

#[test]
fn a_join_that_cannot_fire_names_the_missing_flow() {
    anywhere("start:s -> and:join -> task:a -> join", |run| {
        assert_eq!(run.start(json!({})).wait("join")["missing"], json!(["a-join"]))
    });
}

#[test]
fn one_gateway_joins_and_then_splits() {
    let model = "start:s -> and:fork -> task:a -> and:both -> end:x; fork -> task:b -> both -> end:y";
    anywhere(model, |run| {
        _ = run.start(json!({})).ran("s fork a b both x y").completed()
    });
}

#[test]
fn conditions_after_it_are_ignored_with_a_warning() {
    let model = "start:s -> and:fork -[false]-> end:x; fork -[not even code]-> end:y";
    warned(model, "IGNORED_CONDITION fork-x, IGNORED_CONDITION fork-y");
    scenario(model, |run| _ = run.start(json!({})).ran("s fork x y"));
}

#[test]
fn instances_do_not_share_arrivals() {
    scenario(DIAMOND, |run| {
        run.start(json!({}))
            .complete("a")
            .start(json!({}))
            .ran("s fork a s fork");
        let second = run.waits_at("b")[1]["id"].as_str().unwrap().to_string();
        run.act(|engine| engine.complete(&second, Variables::default()))
            .unwrap();
        run.ran("b").awaits("b join a join");
    });
}
