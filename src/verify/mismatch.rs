//! Finds the split that does not fit a join, from the ways of the tokens that meet there.

use super::graph::{Graph, Nodes};
use super::plan::{Plan, Spot};
use super::replay::Run;
use super::survey::survey;
use super::wording::{finding, list, the};
use crate::api::{Finding, FindingKind, InclusiveJoin};
use crate::model::{FlowIx, Kind, Node, NodeIx, Synchronization};
use crate::state::{Awaited, Owner};

fn node_at(graph: &Graph, run: &Run, passage: usize) -> Option<NodeIx> {
    graph.node_ids.get(run.passages[passage].element_id.as_str()).copied()
}

fn is_plain_join(node: &Node) -> bool {
    matches!(node.kind, Kind::ExclusiveGateway | Kind::ParallelGateway) && node.outgoing.len() < 2
}

/// Adds the facts from which a modeler can make the repair.
fn with_repair(mut found: Finding, split: &Node, repair: Option<&str>) -> Finding {
    let details = &mut found.diagnostic.details;
    details.insert("split".into(), split.place.id.to_string());
    details.extend(repair.map(|tag| ("replaceWith".into(), tag.into())));
    found
}

/// The way to say what a gateway should become.
fn advice(tag: &str) -> &'static str {
    match tag {
        "exclusiveGateway" => "an exclusive gateway",
        "parallelGateway" => "a parallel gateway",
        _ => "an inclusive gateway",
    }
}

/// Whether every way from the split to the merge is all there is between them, so that the same kind of gateway fits.
fn is_block(graph: &Graph, split: NodeIx, merge: NodeIx) -> bool {
    let (outgoing, incoming) = (&graph.nodes[split].outgoing, &graph.nodes[merge].incoming);
    let feeds = |out: FlowIx, into: FlowIx| {
        let next = graph.flows[out].target;
        out == into || (next != merge && graph.before(into).contains(next))
    };
    let has_one_branch = |&into: &FlowIx| outgoing.iter().filter(|&&out| feeds(out, into)).count() == 1;
    outgoing.len() == incoming.len() && incoming.iter().all(has_one_branch)
}

/// Explains two tokens on one flow. `near` is the last merge before that flow.
pub fn explain_unsafe(plan: &Plan, run: &Run, near: Spot) -> Finding {
    let (process, graph) = (near.process, &plan.graphs[near.process]);
    let mut ran: Vec<_> = plan.graphs.iter().map(|graph| Nodes::none(graph)).collect();
    let collision = survey(plan, &run.world, &mut ran).collision;
    let ways = collision.map(|found| found.tracks.map(|track| run.way_of(track)));
    let [one, other] = ways.unwrap_or_default();
    let fork = one.iter().copied().find(|passage| other.contains(passage));
    let mut merge = near.node;
    for (&own, &others) in one.iter().zip(&other) {
        match node_at(graph, run, own) {
            Some(node) if node_at(graph, run, others) == Some(node) && own != others => merge = node,
            _ => break,
        }
    }
    let (spot, node) = (Spot { process, node: merge }, &graph.nodes[merge]);
    let split = fork.and_then(|passage| node_at(graph, run, passage));
    let split = split.filter(|&split| graph.nodes[split].parent == node.parent);
    let Some(split) = split else {
        let message = format!(
            "{} lets several tokens through, so what follows runs more than once; join them with a parallel or inclusive gateway first",
            the(node)
        );
        return finding(plan, FindingKind::Unsafe, spot, &[], message);
    };

    let origin = &graph.nodes[split];
    let returns = one
        .iter()
        .chain(&other)
        .filter(|&&passage| node_at(graph, run, passage) == Some(split));
    let is_loop = merge == split || returns.count() > 2 && graph.order[merge] <= graph.order[split];
    let is_unconditional = origin
        .outgoing
        .iter()
        .all(|&flow| graph.flows[flow].condition.is_none());
    let takes_all = matches!(origin.kind, Kind::ParallelGateway) || origin.is_activity() && is_unconditional;
    let tag = if takes_all && is_block(graph, split, merge) {
        "parallelGateway"
    } else {
        "inclusiveGateway"
    };
    let can_replace = is_plain_join(node) && !is_loop && graph.order[split] < graph.order[merge];
    let cause = format!("{} starts several branches", the(origin));
    let message = if is_loop {
        format!(
            "{cause}, and one of them loops back before they are joined, so tokens pile up; join the branches before the loop returns"
        )
    } else if can_replace {
        format!(
            "{cause}, and {} lets each of them through, so what follows runs more than once; make the merge {}",
            the(node),
            advice(tag)
        )
    } else {
        format!(
            "{cause}, and they meet at {} without being joined, so what follows runs more than once; join them with {} first",
            the(node),
            advice(tag)
        )
    };
    let mut found = finding(
        plan,
        FindingKind::Unsafe,
        spot,
        &[Spot { process, node: split }],
        message,
    );
    found
        .elements
        .extend(collision.map(|found| graph.flows[found.flow].place.id.to_string()));
    with_repair(found, origin, can_replace.then_some(tag))
}

/// Explains why a join waits for ever.
pub fn explain_join(plan: &Plan, run: &Run, spot: Spot) -> Finding {
    let (graph, node, state) = (&plan.graphs[spot.process], plan.node(spot), &*run.world.state());
    let (mut missing, mut own_way) = (node.incoming.clone(), Vec::new());
    for wait in state.waits().map(|wait| state.wait(wait)) {
        if let (Awaited::Join, Owner::Scope(scope)) = (&wait.awaited, wait.owner)
            && (plan.process_of(state, wait.owner), wait.node) == (spot.process, spot.node)
            && let Some(join) = state.scope(scope).join(spot.node)
        {
            missing.retain(|&flow| !join.is_marked(flow));
            own_way.extend(join.tokens().into_iter().flat_map(|track| run.way_of(track)));
            break;
        }
    }
    let sources = missing.iter().map(|&flow| Spot {
        process: spot.process,
        node: graph.flows[flow].source,
    });
    let sources = Vec::from_iter(sources);
    let waits = format!("{} waits for ever for a token from {}", the(node), list(plan, &sources));
    if node.synchronization == Some(Synchronization::Quantity) {
        let message = format!(
            "{} waits for ever, because it needs {} tokens and gets fewer; lower its start quantity",
            the(node),
            node.start_quantity
        );
        return finding(plan, FindingKind::Deadlock, spot, &[], message);
    } else if node.watches_other_tokens() {
        let repair = match graph.inclusive_join {
            InclusiveJoin::Conservative => {
                "take it out of the loop, or deploy with the standard rule for inclusive joins"
            }
            InclusiveJoin::Standard => "see that no token at another join has a way to it",
        };
        let message = format!("{waits}, because a token that waits elsewhere still has a way there; {repair}");
        return finding(plan, FindingKind::Deadlock, spot, &[], message);
    }
    let leads_back = |&flow: &FlowIx| graph.order[graph.flows[flow].source] >= graph.order[spot.node];
    if !missing.is_empty() && missing.iter().all(leads_back) && graph.main_path.contains(spot.node) {
        let is_reachable = |&flow: &FlowIx| graph.after(spot.node).contains(graph.flows[flow].source);
        if missing.iter().all(is_reachable) {
            let message = format!("{waits}, which only comes after it in the loop; make the join an exclusive gateway");
            let mut found = finding(plan, FindingKind::Deadlock, spot, &[], message);
            if is_plain_join(node) {
                let details = &mut found.diagnostic.details;
                details.insert("replaceWith".into(), "exclusiveGateway".into());
            }
            return found;
        }
    }

    let by_own = own_way
        .iter()
        .find_map(|&passage| turn_away(graph, run, passage, spot.node, &missing));
    let by_any = || {
        (0..run.passages.len())
            .rev()
            .find_map(|passage| turn_away(graph, run, passage, spot.node, &missing))
    };
    let Some(split) = by_own.or_else(by_any) else {
        let message = format!("{waits}, and none is left that could come; see that each flow into it gets a token");
        return finding(plan, FindingKind::Deadlock, spot, &[], message);
    };
    let origin = &graph.nodes[split];
    let takes_one = matches!(
        origin.kind,
        Kind::ExclusiveGateway | Kind::EventGateway { parallel: false }
    );
    let tag = if by_own.is_some() && takes_one && is_block(graph, split, spot.node) {
        "exclusiveGateway"
    } else {
        "inclusiveGateway"
    };
    let cause = match origin.kind {
        Kind::BoundaryEvent { .. } => "takes the token another way",
        _ if takes_one => "takes only one of its flows",
        _ => "need not take that way",
    };
    let message = format!(
        "{waits}, because {} {cause}; make the join {}",
        the(origin),
        advice(tag)
    );
    let other = Spot { node: split, ..spot };
    let found = finding(plan, FindingKind::Deadlock, spot, &[other], message);
    with_repair(found, origin, is_plain_join(node).then_some(tag))
}

/// The node of a passage, if the token could have gone on to a missing flow there and went elsewhere.
fn turn_away(graph: &Graph, run: &Run, passage: usize, join: NodeIx, missing: &[FlowIx]) -> Option<NodeIx> {
    let index = node_at(graph, run, passage)?;
    let (node, taken) = (&graph.nodes[index], &run.passages[passage].flows);
    let leads_there = |next: NodeIx, flow: Option<FlowIx>| {
        let is_on_way = |&wanted: &FlowIx| flow == Some(wanted) || next != join && graph.before(wanted).contains(next);
        missing.iter().any(is_on_way)
    };
    let is_taken = |flow: FlowIx| taken.iter().any(|id| **id == *graph.flows[flow].place.id);
    let mut passed_over = graph
        .successors(index, true)
        .filter(|&(_, flow)| !flow.is_some_and(is_taken));
    let has_interrupted = matches!(node.kind, Kind::BoundaryEvent { .. }) && node.interrupting;
    let interrupted = node.host.filter(|_| has_interrupted);
    let mut cut_off = interrupted.iter().flat_map(|&host| graph.successors(host, false));
    let is_cause =
        passed_over.any(|(next, flow)| leads_there(next, flow)) || cut_off.any(|(next, flow)| leads_there(next, flow));
    is_cause.then_some(index)
}
