use crate::support::*;

#[test]
fn links_make_a_loop_and_many_sources_share_one_target() {
    let model = "start:s -> throw:first link(top); catch:top link(top) -> script:t js(n += 1) -> xor:g -[n < 2]-> throw:back link(top)
        g -[default]-> end:e";
    scenario(model, |run| {
        run.start(json!({"n": 0}))
            .ran("s first top t g back top t g e")
            .completed();
        assert!(run.events_of("wait.opened").is_empty());
    });
}

#[test]
fn each_level_has_its_own_link_names() {
    let model = "sub:p1 { throw:a link(L); catch:b link(L) } -> throw:c link(L); catch:d link(L)";
    scenario(model, |run| _ = run.start(json!({})).ran("a b p1 c d"));
}

#[test]
fn an_inclusive_join_waits_for_a_branch_that_passes_through_a_link() {
    let model = "start:s -> or:split -> task:a -> or:join -> end:e; split -> user:b -> throw:out link(L); catch:in link(L) -> join";
    anywhere(model, |run| {
        _ = run
            .start(json!({}))
            .ran("s split a")
            .complete("b")
            .ran("b out in join e")
    });
}

#[test]
fn a_link_that_cannot_be_paired_is_refused() {
    refused("throw:t link(L)", "INVALID_LINK t");
    refused("throw:t link()", "INVALID_LINK t");
    refused("throw:t link(L); catch:a link(L); catch:b link(L)", "INVALID_LINK b");
    refused(
        "throw:t link(L) -> end:e; task:x -> catch:c link(L)",
        "INVALID_LINK t, INVALID_LINK c",
    );
    assert!(
        refusal("sub:p1 { throw:t link(L) }; catch:c link(L)")
            .message
            .contains("border")
    );
}

#[test]
fn a_link_stands_only_on_intermediate_events_and_alone() {
    refused("start:s link(L) -> end:e link(L)", "INVALID_EVENT s, INVALID_EVENT e");
    refused("user:u; boundary:b on(u) link(L)", "INVALID_EVENT b");
    refused("catch:c link(L) signal(s)", "INVALID_EVENT c");
}
