//! The complex join fires as soon as one of its activations is satisfied. It then consumes one trailing token from
//! each other incoming flow, and re-arms once each has come or cannot come. It splits as the inclusive gateway does.

use super::join::{Site, Verdict};
use crate::api::{ErrorCode, Variables};
use crate::model::{FlowIx, Kind};
use crate::ops::{Fault, Runtime, Vantage};
use crate::state::Owner;
use rustc_hash::FxHashSet;

pub fn verdict(runtime: &mut Runtime, site: Site<'_>) -> Result<Verdict, Fault> {
    let Kind::ComplexGateway(activations) = &site.node.kind else {
        return Ok(Verdict::Wait);
    };
    forgive_what_cannot_come(runtime, site);
    let arrived: FxHashSet<FlowIx> = {
        let join = site.join(runtime).borrow();
        if !join.owed.is_empty() || join.marked() == 0 {
            return Ok(Verdict::Wait);
        }
        site.node
            .incoming
            .iter()
            .copied()
            .filter(|&flow| join.is_marked(flow))
            .collect()
    };
    let satisfied_by = |flows: &FxHashSet<FlowIx>| {
        let with_required = activations.iter().zip(&site.node.required_flows);
        let fits = with_required.filter(|(activation, required)| {
            flows.len() >= activation.count as usize && required.iter().all(|flow| flows.contains(flow))
        });
        fits.map(|(activation, _)| activation).collect::<Vec<_>>()
    };
    let mut is_undecided = false;
    for activation in satisfied_by(&arrived) {
        let mut count = Variables::default();
        if activation.reads_count {
            count.set("activationCount", arrived.len());
        }
        let vantage = Vantage::with(&count, Owner::Scope(site.scope));
        let holds = activation.condition.map_or(Ok(Some(true)), |guard| {
            runtime.ask(&site.process.programs[guard], vantage)
        })?;
        is_undecided |= holds.is_none();
        if holds == Some(true) {
            let trailing = site
                .node
                .incoming
                .iter()
                .copied()
                .filter(|flow| !arrived.contains(flow));
            site.join(runtime).borrow_mut().owed = trailing.collect();
            return Ok(Verdict::Fire);
        }
    }
    let mut search = site.search(runtime);
    let mut possible = search.reachable(None);
    runtime.effort = runtime.effort.saturating_add(search.effort / 4);
    possible.extend(&arrived);
    let reason = match () {
        // A sketch whose guard is prose joins inclusively.
        () if is_undecided && possible.len() == arrived.len() => return Ok(Verdict::Fire),
        () if satisfied_by(&possible).is_empty() => "too few of the flows that it needs can still bring a token",
        () if possible.len() == arrived.len() => "arrivals are exhausted, and no activation's condition is true",
        () => return Ok(Verdict::Wait),
    };
    let message = format!("the complex join can no longer fire: {reason}");
    Err(Box::new(
        site.node
            .place
            .diagnostic(ErrorCode::ActivationUnsatisfiable.as_str(), message),
    ))
}

/// In a loop, the token that left the join can reach every incoming flow again. It belongs to the next round, so there
/// only a token that can reach nothing but owed flows is waited for.
fn forgive_what_cannot_come(runtime: &mut Runtime, site: Site<'_>) {
    let mut join = site.join(runtime).borrow_mut();
    if join.owed.is_empty() {
        return;
    }
    let mut search = site.search(runtime);
    let is_settled = |flow| !join.owed.contains(&flow);
    let in_cycle = search.is_in_cycle();
    let reachable = search.reachable(in_cycle.then_some(&is_settled));
    join.owed.retain(|flow| reachable.contains(flow));
    let effort = search.effort;
    drop(join);
    runtime.effort = runtime.effort.saturating_add(effort / 4);
}
