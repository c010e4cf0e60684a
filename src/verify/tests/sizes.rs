//! The number of states must grow with the sum of the branches, and not with their product.

use super::verify;
use crate::api::Verdict;

const BRANCHES: usize = 30;

/// `#` in the branch stands for its number.
fn branches(branch: &str) -> String {
    let all: String = (0..BRANCHES)
        .map(|number| branch.replace('#', &number.to_string()) + "\n")
        .collect();
    format!("start:s -> and:split; and:join -> end:e\n{all}")
}

#[track_caller]
fn is_small(model: &str, verdict: Verdict) {
    let found = verify(model);
    assert_eq!(found.verdict, verdict);
    assert!(found.states < 100 * BRANCHES as u32, "{} states", found.states);
}

const CHOICE: &str = "split -> xor:g# -> task:a# -> xor:m# -> join; g# -> task:b# -> m#";

#[test]
fn branches_with_choices_loops_and_boundary_events() {
    for branch in [
        CHOICE,
        &CHOICE.replace("xor", "or"),
        "split -> xor:m# -> service:a# -> xor:g# -> m#; g# -> join",
        "split -> user:a# -> xor:m# -> join; boundary:t# on(a#) after(PT1H) -> m#",
        "split -> sub:a# together(n) { task:t# } -> join",
    ] {
        is_small(&branches(branch), Verdict::Sound);
    }
}

#[test]
fn branches_within_a_loop_or_under_a_timeout() {
    let looped = branches(CHOICE).replace(
        "start:s -> and:split; and:join -> end:e",
        "start:s -> xor:top -> and:split; and:join -> xor:again -> top; again -> end:e",
    );
    is_small(&looped, Verdict::Sound);
    let timed = format!("sub:all {{ {} }}; boundary:late on(all) after(PT1H)", branches(CHOICE));
    is_small(&timed, Verdict::Sound);
}

#[test]
fn one_faulty_branch_among_many() {
    for fault in [
        "xor:x -> and:y -> join; x -> task:t -> y",
        "and:x -> xor:y -> join; x -> task:t -> y",
        "xor:x -> task:t -> x",
    ] {
        is_small(&format!("{}split -> {fault}", branches(CHOICE)), Verdict::Unsound);
    }
}
