//! Turns suspects into findings, each with its cause and the usual repair.

use super::mismatch::{explain_join, explain_unsafe};
use super::plan::{Plan, Spot};
use super::replay::{Routes, Run};
use super::search::Search;
use super::suspects::Trouble;
use super::wording::{finding, list, the};
use crate::api::{Diagnostic, ErrorCode, Finding, FindingKind};
use crate::model::{Kind, Node, NodeIx, Trigger};
use crate::order::sorted_by;

pub fn findings(search: &Search) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    if !search.suspects.all.is_empty() {
        let routes = Routes::new(search);
        for suspect in &search.suspects.all {
            let run = routes.run_to(suspect);
            let found = explain(&search.plan, &run, &suspect.trouble);
            let (kind, place) = (found.kind, (&found.diagnostic.element_id, found.diagnostic.line));
            let is_same =
                |known: &Finding| known.kind == kind && (&known.diagnostic.element_id, known.diagnostic.line) == place;
            if !findings.iter().any(is_same) {
                let trace = Some(run.passages);
                findings.push(Finding { trace, ..found });
            }
        }
    }
    // Where a branch was given up, an element may have been about to run.
    let is_whole = !search.is_cut_short && !findings.iter().any(|found| found.kind == FindingKind::Unsafe);
    if is_whole {
        let has_error = search.suspects.has_error();
        for process in 0..search.plan.graphs.len() {
            add_dead(search, process, has_error, &mut findings);
        }
    }
    sorted_by(findings, |found| {
        u64::from(!found.kind.is_error()) << 32 | u64::from(found.diagnostic.line.unwrap_or(0))
    })
}

pub fn explain(plan: &Plan, run: &Run, trouble: &Trouble) -> Finding {
    match trouble {
        &Trouble::Unsafe(merge) => explain_unsafe(plan, run, merge),
        &Trouble::Stuck(spot) if plan.node(spot).synchronization.is_some() => explain_join(plan, run, spot),
        &Trouble::Stuck(spot) => explain_event(plan, run, spot),
        Trouble::Loop(spots) => explain_loop(plan, spots),
        &Trouble::Recursion(call) => {
            let message = format!(
                "{} leads to itself in every run, so no call ever returns; add a way that ends without the call",
                the(plan.node(call))
            );
            finding(plan, FindingKind::Livelock, call, &[], message)
        }
        Trouble::Fault(process, fault) => explain_fault(plan, *process, fault),
        &Trouble::Unreceived(sender) => {
            let message = format!(
                "{} sends a message that can be left unreceived; give every way of its receiver an event for it, or draw a message flow to whoever gets it",
                the(plan.node(sender))
            );
            finding(plan, FindingKind::Unreceived, sender, &[], message)
        }
    }
}

fn explain_event(plan: &Plan, run: &Run, spot: Spot) -> Finding {
    let node = plan.node(spot);
    let senders = plan.senders_to(&plan.graphs[spot.process], spot.node);
    let has_run = |&sender: &Spot| {
        let id = &*plan.node(sender).place.id;
        run.passages.iter().any(|passage| passage.element_id == id)
    };
    let (waiter, from) = (the(node), list(plan, &senders));
    let is_signal = node.has(|trigger| matches!(trigger, Trigger::Signal(_)));
    let thing = if is_signal { "signal" } else { "message" };
    let message = if senders.is_empty() {
        format!("{waiter} waits for ever, because its condition is never true; correct the condition")
    } else if is_signal && senders.iter().any(has_run) {
        format!(
            "{waiter} waits for ever, because {from} can throw the signal before it waits; use a message, which is kept, or wait earlier"
        )
    } else {
        format!(
            "{waiter} waits for ever for a {thing} from {from}, which this run does not send any more; send it on every way, or add a timeout"
        )
    };
    finding(plan, FindingKind::Deadlock, spot, &senders, message)
}

fn explain_loop(plan: &Plan, spots: &[Spot]) -> Finding {
    let first = spots
        .iter()
        .min_by_key(|spot| (spot.process, plan.graphs[spot.process].order[spot.node]));
    let Some(&first) = first else {
        return unplaced(FindingKind::Deadlock, "tokens remain, and nothing can happen");
    };
    let message = format!(
        "no end can be reached from the loop through {}; give it a way out that can be taken",
        list(plan, spots)
    );
    finding(plan, FindingKind::Livelock, first, spots, message)
}

fn unplaced(kind: FindingKind, message: &str) -> Finding {
    Finding {
        kind,
        diagnostic: Diagnostic::new(kind.code(), message),
        elements: Vec::new(),
        trace: None,
    }
}

fn explain_fault(plan: &Plan, process: usize, fault: &Diagnostic) -> Finding {
    let (kind, message) = if fault.code == ErrorCode::UncaughtError.as_str() {
        let repair = "catch it with a boundary event or an event sub-process";
        (
            FindingKind::Uncaught,
            format!("{}, so the instance fails; {repair}", fault.message),
        )
    } else {
        (
            FindingKind::Deadlock,
            format!("the token cannot go on: {}", fault.message),
        )
    };
    let mut diagnostic = Diagnostic {
        code: kind.code().into(),
        message,
        ..fault.clone()
    };
    diagnostic.details.insert("fault".into(), fault.code.clone());
    diagnostic
        .details
        .insert("processId".into(), plan.graphs[process].id().to_string());
    Finding {
        kind,
        diagnostic,
        elements: Vec::from_iter(fault.element_id.clone()),
        trace: None,
    }
}

/// Adds one finding for each stretch of elements that never run, at its first.
fn add_dead(search: &Search, process: usize, has_error: bool, findings: &mut Vec<Finding>) {
    let (plan, graph) = (&search.plan, &search.plan.graphs[process]);
    // No token ever stands at a compensation boundary event.
    let is_marker = |node: &Node| matches!(node.kind, Kind::BoundaryEvent { .. }) && node.is_about_compensation();
    let mut is_unreported: Vec<_> = (0..graph.nodes.len())
        .map(|node| !search.ran[process].contains(node) && !is_marker(&graph.nodes[node]))
        .collect();
    let mut children = vec![Vec::<NodeIx>::new(); graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(index);
        }
    }
    let depth = |node: NodeIx| std::iter::successors(graph.nodes[node].parent, |&up| graph.nodes[up].parent).count();
    let rank = |&node: &NodeIx| {
        let follows = !graph.nodes[node].incoming.is_empty();
        (depth(node) as u64) << 40 | u64::from(graph.order[node]) << 1 | u64::from(follows)
    };
    let dead = Vec::from_iter((0..graph.nodes.len()).filter(|&node| is_unreported[node]));
    for first in sorted_by(dead, rank) {
        let (mut stretch, mut pending) = (Vec::new(), vec![first]);
        while let Some(node) = pending.pop() {
            if std::mem::take(&mut is_unreported[node]) {
                stretch.push(Spot { process, node });
                pending.extend(graph.successors(node, true).map(|(next, _)| next));
                pending.extend(&children[node]);
            }
        }
        // That gateways and ends behind an error do not run says nothing new.
        let has_work = stretch.iter().any(|&spot| plan.node(spot).is_activity());
        if stretch.is_empty() || has_error && !has_work {
            continue;
        }
        let message = format!(
            "no run gets to {}; look at the flows, conditions and events that should lead there",
            list(plan, &stretch)
        );
        findings.push(finding(plan, FindingKind::Dead, stretch[0], &stretch, message));
    }
}
