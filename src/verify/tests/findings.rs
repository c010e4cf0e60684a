use super::{Verifier, at_most, bpmn, verifier, verify, verify_with};
use crate::api::{ErrorCode, InclusiveJoin, Verdict, Verification, VerifyOptions};

/// The verdict, and then each finding as its kind and element.
fn summary(found: &Verification) -> String {
    let mut parts = vec![format!("{:?}", found.verdict)];
    for finding in &found.findings {
        parts.push(format!("{:?} {}", finding.kind, finding.elements[0]));
    }
    parts.join(", ").to_lowercase()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (model, expected) in cases {
        let found = summary(&verify(model));
        if found != *expected {
            wrong.push(format!("{model}\n  expected {expected}\n  found    {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn block(split: &str, join: &str) -> String {
    format!("start:s -> {split}:g -> task:a -> {join}:j -> end:e; g -> task:b -> j")
}

#[test]
fn a_split_needs_a_join_that_fits() {
    check(&[
        (&block("and", "and"), "sound"),
        (&block("xor", "xor"), "sound"),
        (&block("or", "or"), "sound"),
        (&block("and", "or"), "sound"),
        (&block("xor", "or"), "sound"),
        (&block("xor", "and"), "unsound, deadlock j"),
        (&block("or", "and"), "unsound, deadlock j"),
        (&block("and", "xor"), "unsound, unsafe j"),
        (&block("or", "xor"), "unsound, unsafe j"),
    ]);
}

#[test]
fn a_mismatch_names_its_split_and_a_repair_that_works() {
    for (split, join, repair) in [
        ("xor", "and", "exclusiveGateway"),
        ("or", "and", "inclusiveGateway"),
        ("and", "xor", "parallelGateway"),
        ("or", "xor", "inclusiveGateway"),
    ] {
        let found = verify(&block(split, join)).findings.remove(0);
        assert_eq!(found.elements[..2], ["j", "g"]);
        assert_eq!(found.diagnostic.details["split"], "g");
        assert_eq!(found.diagnostic.details["replaceWith"], repair);
        assert!(found.diagnostic.line.is_some());
        let old = if join == "and" {
            "parallelGateway"
        } else {
            "exclusiveGateway"
        };
        let repaired =
            bpmn(&block(split, join)).replace(&format!("<{old} id=\"j\"></{old}>"), &format!("<{repair} id=\"j\"/>"));
        assert_eq!(verify(&repaired).verdict, Verdict::Sound);
    }
    assert_eq!(
        verify(&block("xor", "and")).findings[0].diagnostic.message,
        "the parallel gateway 'j' waits for ever for a token from the task 'b', because the exclusive gateway 'g' \
         takes only one of its flows; make the join an exclusive gateway"
    );
}

#[test]
fn a_trace_is_short_and_names_the_flows_taken() {
    let model =
        "start:s -> xor:m -> task:t -> xor:g -> m; g -> task:u -> task:v -> m; g -> and:j -> end:e; task:w -> j";
    let found = verify(model).findings.remove(0);
    let trace: Vec<_> = found
        .trace
        .unwrap()
        .into_iter()
        .map(|passed| passed.flows.join(" "))
        .collect();
    assert_eq!(trace, ["s-m", "m-t", "t-g", "g-j"]);
}

#[test]
fn tokens_may_share_an_end_event_but_not_a_flow() {
    check(&[
        ("start:s -> and:g -> task:a -> end:e; g -> task:b -> e", "sound"),
        (
            "start:s -> and:g -> xor:m -> end:e; g -> task:b -> m",
            "unsound, unsafe m",
        ),
        (
            "start:s -> task:t -> task:a -> task:pay -> end:e; t -> task:b -> pay",
            "unsound, unsafe pay",
        ),
        (
            "start:s -> xor:m -> and:g -> m; g -> task:a -> end:e",
            "unsound, unsafe m",
        ),
        ("start:s -> sub:m together(n) { task:a -> task:b } -> end:e", "sound"),
    ]);
}

#[test]
fn several_tokens_are_fine_where_the_model_asks_for_them() {
    let reminder = "start:s -> user:a -> xor:m -> task:b -> end:e; boundary:t beside(a) every(R/PT1H)";
    check(&[
        (&format!("{reminder} -> m"), "sound"),
        (
            &format!("{reminder} -> and:g -> xor:x -> end:f; g -> task:c -> x"),
            "unsound, unsafe x",
        ),
        (
            "start:s -> task:a [completionQuantity=2] -> task:b -> task:c [startQuantity=2] -> end:e",
            "sound",
        ),
        (
            "start:s -> task:c [startQuantity=2] -> end:e",
            "unsound, deadlock c, dead c",
        ),
        (
            "start:s -> user:a -> end:e; handler:h { start:m [isInterrupting=false] message(m) -> task:b }",
            "sound",
        ),
    ]);
}

#[test]
fn a_loop_needs_a_way_out() {
    check(&[
        ("start:s -> xor:m -> task:a -> xor:g -> m; g -> end:e", "sound"),
        (
            "start:s -> xor:g -> end:e; g -> xor:m -> task:a -> m",
            "unsound, livelock m",
        ),
        (
            "start:s -> xor:m -> xor:g -[true]-> m; g -[default]-> end:e",
            "unsound, livelock m",
        ),
        (
            "start:s -> and:g -> xor:m -> task:a -> m; g -> task:b -> end:e terminate()",
            "sound",
        ),
        (
            "start:s -> and:m -> task:a -> xor:g -> m; g -> end:e",
            "unsound, deadlock m, dead m",
        ),
        ("start:s -> task:a repeat(again) -> end:e", "sound"),
        ("start:s -> task:a repeat(true) -> end:e", "unsound, livelock a"),
    ]);
}

#[test]
fn only_constant_conditions_are_known() {
    let guarded = |condition| format!("start:s -> xor:g -[{condition}]-> task:a; g -[default]-> task:b");
    check(&[
        (&guarded("1 > 2"), "sound, dead a"),
        (&guarded("=true"), "sound, dead b"),
        (&guarded("=amount > 2"), "sound"),
        (&guarded("${approved == null}"), "sound"),
        (&guarded("Math.random() > 2"), "sound"),
        (
            "start:s -> script:set js(n = 1) -> xor:g -[n > 2]-> task:a; g -[default]-> task:b",
            "sound",
        ),
        (
            "start:s -> xor:g -[false]-> end:a; g -[false]-> end:b",
            "unsound, deadlock g",
        ),
    ]);
}

#[test]
fn pools_wait_for_each_others_messages() {
    let supplier = "process:q { start:qs message(order) -> xor:qg -> end:yes message(reply); qg -> end:no }";
    let order = "start:s -> throw:ask message(order)";
    check(&[
        (
            &format!("{order} -> catch:c message(reply) -> end:e; {supplier}"),
            "unsound, deadlock c",
        ),
        (
            &format!("{order} -> race:r -> catch:c message(reply) -> end:e; r -> catch:t after(PT1H) -> e; {supplier}"),
            "sound, unreceived yes",
        ),
        ("start:s -> catch:c message(fromOutside) -> end:e", "sound"),
        (
            "start:s -> catch:c message(a) -> end:e message(b); process:q { start:qs -> catch:d message(b) -> end:f message(a) }",
            "unsound, deadlock c",
        ),
        ("start:s -> end:e message(nobodys)", "sound, unreceived e"),
    ]);
}

#[test]
fn a_signal_can_be_thrown_too_early() {
    let thrower = "start:s -> and:g -> end:t signal(go)";
    check(&[
        (&format!("{thrower}; g -> catch:c signal(go)"), "sound"),
        (
            &format!("{thrower}; g -> task:a -> catch:c signal(go)"),
            "unsound, deadlock c",
        ),
    ]);
}

#[test]
fn boundary_events_fire_unless_only_a_throw_could() {
    let joined = "start:s -> and:g -> service:a -> and:j -> end:e; g -> j; boundary:b on(a)";
    check(&[
        (&format!("{joined} after(PT1H) -> end:late"), "unsound, deadlock j"),
        (&format!("{joined} error(E) -> end:failed"), "unsound, deadlock j"),
        (
            "start:s -> sub:a { task:t }; boundary:b on(a) escalation(E) -> end:e",
            "sound, dead b",
        ),
        (
            "start:s -> sub:a { task:t -> end:x escalation(E) }; boundary:b on(a) escalation(E) -> end:e",
            "sound",
        ),
        ("start:s -> xor:g -> end:e; g -> end:x error(E)", "sound, uncaught x"),
    ]);
}

#[test]
fn an_event_beside_a_deadlock_does_not_hide_it() {
    let handler = "handler:h { start:m [isInterrupting=false] message(m) -> task:note }";
    check(&[(&format!("{}; {handler}", block("xor", "and")), "unsound, deadlock j")]);
}

#[test]
fn calls_are_followed_across_documents_and_to_a_bound() {
    let caller = bpmn("start:s -> call:c [calledElement=q] -> end:e");
    let called = bpmn(&format!("process:q {{ {} }}", block("xor", "and")));
    let mut both = Verifier::new(&[&caller, &called], VerifyOptions::default()).unwrap();
    both.run(u32::MAX);
    assert_eq!(both.finish().findings[0].diagnostic.details["source"], "1");
    assert_eq!(verify(&caller).assumptions[0].code, "UNKNOWN_PROCESS");

    let recursive = "start:s -> xor:g -> call:c [calledElement=p] -> end:e";
    check(&[
        (&format!("{recursive}; g -> e"), "sound"),
        (recursive, "unsound, livelock c"),
    ]);
    assert_eq!(
        verify(&format!("{recursive}; g -> e")).assumptions[0].code,
        "BOUNDED_RECURSION"
    );
}

#[test]
fn iterations_are_tried_with_none_and_with_several() {
    let receiver = "process:q { start:qs -> catch:c message(m) }";
    let found = verify(&format!(
        "start:s -> send:t message(m) together(n) -> end:e; {receiver}"
    ));
    assert_eq!(summary(&found), "unsound, deadlock c, unreceived t");
    assert_eq!(found.assumptions[0].code, "BOUNDED_ITERATIONS");
}

#[test]
fn compensation_in_a_loop_comes_to_an_end() {
    check(&[(
        "start:s -> xor:m -> task:a -> xor:g -> m; g -> end:e undo(); boundary:b on(a) undo() by(u); task:u",
        "sound",
    )]);
}

#[test]
fn a_node_that_no_flow_leads_to_never_runs() {
    check(&[("start:s -> end:e; task:loose -> task:after", "sound, dead loose")]);
}

#[test]
fn each_cause_is_reported_once() {
    let second = block("xor", "and")
        .replace("start:s", "s")
        .replace("g", "g2")
        .replace('j', "j2");
    let second = second
        .replace("task:a", "task:c")
        .replace("task:b", "task:d")
        .replace("end:e", "and:last");
    let model = format!("{}; {second}; j -> last", block("xor", "and").replace(" -> end:e", ""));
    assert_eq!(summary(&verify(&model)), "unsound, deadlock j, deadlock j2");
}

#[test]
fn a_search_that_is_cut_short_is_never_sound() {
    let model = block("and", "and");
    let needed = verify(&model).states;
    assert_eq!(verify_with(&model, at_most(needed)).verdict, Verdict::Sound);
    assert_eq!(summary(&verify_with(&model, at_most(needed - 1))), "unknown");
    for budget in [0, 3] {
        let mut stopped = verifier(&model, VerifyOptions::default());
        assert!(!stopped.run(budget));
        assert_eq!(summary(&stopped.finish()), "unknown");
    }
    // Each instance of `q` stays for ever, so the loop can only go on beyond the bound.
    let flood = "start:s -> xor:m -> throw:t message(m) -> m; process:q { start:qs message(m) -> catch:c when(false) }";
    assert_eq!(verify(flood).verdict, Verdict::Unknown);
}

#[test]
fn a_loop_that_sends_is_followed_to_a_bound() {
    let receiver = "process:q { start:qs -> catch:c message(m) }";
    let endless = format!("start:s -> xor:m -> throw:t message(m) -> xor:g -> m; {receiver}");
    let found = verify(&format!("{endless}; g -> end:e"));
    assert_eq!(summary(&found), "sound, unreceived t");
    assert_eq!(found.assumptions[0].code, "BOUNDED_PILE");
    check(&[(&endless, "unsound, livelock m")]);
}

#[test]
fn each_element_that_an_agent_can_select_is_tried() {
    let agent = |tool: &str| {
        format!(
            "start:s -> adhoc:agent extension(<zeebe:taskDefinition type='agent'/>) {{ user:ask; {tool} }} -> end:e"
        )
    };
    check(&[
        (&agent("service:look -> task:note"), "sound"),
        (
            &agent("xor:g -> task:a -> and:j; g -> task:b -> j"),
            "unsound, deadlock j",
        ),
    ]);
}

#[test]
fn options_choose_the_process_and_the_inclusive_join() {
    let pools = "start:s -> catch:c message(m); process:q { start:qs -> xor:g -> end:e message(m); g -> end:f }";
    let only = |id: &str| VerifyOptions {
        process: Some(id.into()),
        ..VerifyOptions::default()
    };
    assert_eq!(verify(pools).verdict, Verdict::Unsound);
    assert_eq!(summary(&verify_with(pools, only("p"))), "sound");
    assert_eq!(summary(&verify_with(pools, only("q"))), "sound");
    let missing = Verifier::new(&[&bpmn(pools)], only("r")).err().unwrap();
    assert_eq!(missing.code, ErrorCode::NotFound);

    let standard = VerifyOptions {
        inclusive_join: InclusiveJoin::Standard,
        ..VerifyOptions::default()
    };
    let looped = "start:s -> xor:m -> and:f -> or:g -> task:a -> or:j -> and:k -> xor:x -> m; g -> task:b -> j; f -> k; x -> end:e";
    assert_eq!(verify(looped).verdict, Verdict::Unsound);
    assert_eq!(verify_with(looped, standard).verdict, Verdict::Sound);
}
