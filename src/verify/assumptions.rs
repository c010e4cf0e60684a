//! Says what a verdict takes for granted, for the elements that the documents have.

use super::fingerprint::is_uncounted_loop;
use super::graph::adds_tokens;
use super::plan::{Plan, REPEATS, Spot};
use super::search::Search;
use super::survey::Excess;
use super::wording::{diagnostic, the};
use crate::api::Diagnostic;
use crate::model::{Kind, Node, Process, ProgramBody, Trigger};
use crate::nodes::FULLY_LISTED_FLOWS;

pub fn assumptions(search: &Search) -> Vec<Diagnostic> {
    let plan = &search.plan;
    let mut all = Vec::new();
    let is_unknown =
        |graph: &Process, condition: usize| matches!(graph.programs[condition].body, ProgramBody::Unusable);
    let has_conditions = plan.graphs.iter().any(|graph| {
        let mut conditions = graph.flows.iter().filter_map(|flow| flow.condition);
        conditions.any(|condition| is_unknown(graph, condition))
    });
    if has_conditions {
        let message = "each condition that reads data can be true or false, whatever the others give, and some flow can always be taken";
        all.push(Diagnostic::new("UNKNOWN_DATA", message));
    }
    let mut add = |spot: Spot, code: &str, claim: String| {
        all.push(diagnostic(
            plan,
            spot,
            code,
            format!("{} {claim}", the(plan.node(spot))),
        ));
    };
    for (process, graph) in plan.graphs.iter().enumerate() {
        for node in 0..graph.nodes.len() {
            let spot = Spot { process, node };
            for (code, claim) in claims(plan, spot) {
                add(spot, code, claim);
            }
        }
    }
    for excess in &search.excesses {
        match *excess {
            Excess::Recursion(call) => add(
                call,
                "BOUNDED_RECURSION",
                format!("is followed {REPEATS} calls deep into itself"),
            ),
            Excess::Pile(spot) => {
                let claim = format!(
                    "is tried with up to {} of its messages, tokens or instances at once",
                    plan.pile_limit
                );
                add(spot, "BOUNDED_PILE", claim);
            }
        }
    }
    all
}

fn claims(plan: &Plan, spot: Spot) -> Vec<(&'static str, String)> {
    let (graph, node) = (&plan.graphs[spot.process], plan.node(spot));
    let mut claims = Vec::new();
    if node.multi_instance().is_some() {
        let claim = "is tried with 0, 1 and 2 instances, or with its fixed number up to 3";
        claims.push(("BOUNDED_ITERATIONS", claim.into()));
    } else if is_uncounted_loop(graph, node) {
        claims.push(("BOUNDED_ITERATIONS", "is taken to do the same in each round".into()));
    }
    let starts_beside = matches!(node.kind, Kind::StartEvent) && node.parent.is_some() && !node.interrupting;
    if adds_tokens(node) || starts_beside {
        claims.push((
            "BOUNDED_REPEATS",
            format!("is tried with up to {REPEATS} firings from outside under way at once"),
        ));
    }
    if matches!(&node.kind, Kind::AdHoc(ad_hoc) if ad_hoc.selection.is_some()) {
        claims.push((
            "BOUNDED_REPEATS",
            format!("is tried with any of its elements, selected one by one, and up to {REPEATS} at once"),
        ));
    }
    if graph.compensates && node.compensation.is_some() {
        claims.push((
            "BOUNDED_REPEATS",
            format!("is tried with up to {REPEATS} completions to undo"),
        ));
    }
    if takes_any_set(graph, node) && node.outgoing.len() - usize::from(node.default.is_some()) > FULLY_LISTED_FLOWS {
        claims.push((
            "BOUNDED_CHOICE",
            "is tried with each of its flows alone, and with all together".into(),
        ));
    }
    if matches!(node.kind, Kind::Call(_)) && plan.callee(graph, node).is_none() {
        claims.push((
            "UNKNOWN_PROCESS",
            "calls a process that is not among the sources, and is taken to complete".into(),
        ));
    }
    let is_sendable = |trigger: &Trigger| matches!(trigger, Trigger::Message(_) | Trigger::Signal(_));
    if node.is_catching() && node.has(is_sendable) && !plan.is_sent_to(graph, spot.node) {
        claims.push((
            "FROM_OUTSIDE",
            "waits for what nothing here sends, which is taken to come from outside".into(),
        ));
    }
    claims
}

fn takes_any_set(process: &Process, node: &Node) -> bool {
    match node.kind {
        Kind::InclusiveGateway | Kind::ComplexGateway(_) => true,
        Kind::ExclusiveGateway | Kind::ParallelGateway | Kind::EventGateway { .. } => false,
        _ => node
            .outgoing
            .iter()
            .any(|&flow| process.flows[flow].condition.is_some()),
    }
}
