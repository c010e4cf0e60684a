//! The complex join fires as soon as one of its activations is satisfied. It then consumes one trailing token from
//! each other incoming flow, and re-arms once each has come or cannot come. It splits as the inclusive gateway does.

use super::site::{JoinSite, SEARCHED_PER_STEP, Verdict};
use crate::api::{Error, ErrorCode, Fault, Variables};
use crate::evaluation::Context;
use crate::model::{Activation, FlowIx, Kind};
use crate::ops::Runtime;
use crate::state::Owner;
use rustc_hash::FxHashSet;

pub fn verdict(runtime: &mut Runtime, site: JoinSite<'_>) -> Result<Verdict, Fault> {
    forgive_what_cannot_come(runtime, site);
    let incoming = || site.node.incoming.iter().copied();
    let arrived: FxHashSet<FlowIx> = match site.join(&runtime.state) {
        Some(join) if join.owed.is_empty() && join.marked() > 0 => {
            incoming().filter(|&flow| join.is_marked(flow)).collect()
        }
        _ => return Ok(Verdict::Wait),
    };
    let mut is_undecided = false;
    for activation in satisfied_by(site, &arrived) {
        match guard(runtime, site, activation, arrived.len())? {
            Some(true) => {
                let trailing = incoming().filter(|flow| !arrived.contains(flow));
                runtime.state.set_owed(site.scope, site.index, trailing.collect());
                return Ok(Verdict::Fire);
            }
            Some(false) => {}
            None => is_undecided = true,
        }
    }

    let mut search = site.search(&runtime.state);
    let mut possible = search.reachable(None);
    runtime.charge(search.effort / SEARCHED_PER_STEP);
    possible.extend(&arrived);
    let all_have_come = possible.len() == arrived.len();
    let reason = if is_undecided && all_have_come {
        // A sketch whose guard is prose joins inclusively.
        return Ok(Verdict::Fire);
    } else if satisfied_by(site, &possible).is_empty() {
        "too few of the flows that it needs can still bring a token"
    } else if all_have_come {
        "arrivals are exhausted, and no activation's condition is true"
    } else {
        return Ok(Verdict::Wait);
    };
    let message = format!("the complex join can no longer fire: {reason}");
    Err(site
        .node
        .place
        .fault(Error::new(ErrorCode::ActivationUnsatisfiable, message)))
}

/// The activations for which tokens on these flows are enough, their guards aside.
fn satisfied_by<'a>(site: JoinSite<'a>, flows: &FxHashSet<FlowIx>) -> Vec<&'a Activation> {
    let Kind::ComplexGateway(activations) = &site.node.kind else {
        return Vec::new();
    };
    let mut satisfied = Vec::new();
    for (activation, required) in activations.iter().zip(&site.node.required_flows) {
        if flows.len() >= activation.count as usize && required.iter().all(|flow| flows.contains(flow)) {
            satisfied.push(activation);
        }
    }
    satisfied
}

fn guard(
    runtime: &mut Runtime,
    site: JoinSite<'_>,
    activation: &Activation,
    arrived: usize,
) -> Result<Option<bool>, Fault> {
    let Some(condition) = activation.condition else {
        return Ok(Some(true));
    };
    let mut count = Variables::default();
    if activation.reads_count {
        count.set("activationCount", arrived);
    }
    let context = Context::with(&count, Owner::Scope(site.scope));
    let truth = runtime.evaluate().truth(&site.process.programs[condition], context)?;
    Ok(match truth.known() {
        None if site.process.policy.hides_data && runtime.state.guess() => Some(true),
        known => known,
    })
}

/// In a loop, the token that left the join can reach every incoming flow again. It belongs to the next round, so there
/// only a token that can reach nothing but owed flows is waited for.
fn forgive_what_cannot_come(runtime: &mut Runtime, site: JoinSite<'_>) {
    let mut owed = site
        .join(&runtime.state)
        .map(|join| join.owed.clone())
        .unwrap_or_default();
    if owed.is_empty() {
        return;
    }
    let mut search = site.search(&runtime.state);
    let is_settled = |flow| !owed.contains(&flow);
    let is_in_cycle = search.is_in_cycle();
    let reachable = search.reachable(is_in_cycle.then_some(&is_settled));
    runtime.charge(search.effort / SEARCHED_PER_STEP);
    owed.retain(|flow| reachable.contains(flow));
    runtime.state.set_owed(site.scope, site.index, owed);
}
