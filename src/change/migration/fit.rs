//! Whether a token can go on at the counterpart of its node. The more it has done there, the more must stay the same.

use crate::model::{Iteration, Kind, Node};
use crate::state::{Phase, Track};
use std::mem::discriminant;

/// The error says why it cannot.
pub fn check(track: &Track, old: &Node, new: &Node) -> Result<(), String> {
    let is_iteration = track.ordinal.is_some();
    if !track.has_entered() && !is_iteration {
        return Ok(());
    }
    if (is_iteration || track.phase > Phase::Preparing) && repetition(old) != repetition(new) {
        let (before, after) = (repetition(old), repetition(new));
        return Err(format!("it has begun as {before}, and would go on as {after}"));
    }
    let has_work_under_way = track.is_part || matches!(track.phase, Phase::Throwing | Phase::Waiting);
    let fits = if has_work_under_way && !track.is_host(old) {
        does_the_same_work(old, new)
    } else {
        is_of_the_same_sort(old, new)
    };
    match (fits, old.tag == new.tag) {
        (true, _) => Ok(()),
        (false, true) => Err(format!(
            "a token is in the {}, which would work in another way",
            old.tag
        )),
        (false, false) => Err(format!(
            "a token is in a {}, and cannot go on in a {}",
            old.tag, new.tag
        )),
    }
}

fn repetition(node: &Node) -> &'static str {
    match node.iteration.as_deref() {
        None => "a single run",
        Some(Iteration::Loop(_)) => "a loop",
        Some(Iteration::Multi(multi)) if multi.sequential => "a sequential multi-instance",
        Some(Iteration::Multi(_)) => "a parallel multi-instance",
    }
}

fn does_the_same_work(old: &Node, new: &Node) -> bool {
    match (&old.kind, &new.kind) {
        (Kind::Job(_) | Kind::Script { .. }, Kind::Job(_) | Kind::Script { .. }) => new.open_job().is_some(),
        (Kind::EventGateway { parallel: before }, Kind::EventGateway { parallel: after }) => before == after,
        (Kind::AdHoc(_), Kind::AdHoc(_)) => way_of_selecting(old) == way_of_selecting(new),
        (before, after) => discriminant(before) == discriminant(after),
    }
}

/// Whether a job selects its elements, and the name of its output collection.
fn way_of_selecting(node: &Node) -> Option<(bool, Option<&str>)> {
    let selection = node.selection()?;
    let output = selection.output.as_ref().map(|(name, _)| &**name);
    Some((selection.job.is_some(), output))
}

/// Before its work and after it, one activity is as good as another. So a script that has failed can become a job.
fn is_of_the_same_sort(old: &Node, new: &Node) -> bool {
    let splits =
        |node: &Node| !node.is_activity() && !node.is_event() && !matches!(node.kind, Kind::EventGateway { .. });
    (old.is_activity() && new.is_activity())
        || (splits(old) && splits(new))
        || discriminant(&old.kind) == discriminant(&new.kind)
}
