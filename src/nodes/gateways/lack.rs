//! What a join that holds tokens still waits for. Nothing here decides whether it fires.

use super::site::JoinSite;
use crate::api::{InclusiveJoin, Lack};
use crate::model::{Activation, FlowIx, Kind, Synchronization};
use crate::state::{Join, Owner, State, Wait};

/// Gives `None` for a wait that is not a join's.
pub fn lack_of(state: &State, wait: &Wait) -> Option<Lack> {
    let Owner::Scope(scope) = wait.owner else { return None };
    let site = JoinSite::new(state.version_of(wait.owner), wait.node, scope);
    let join = site.join(state)?;
    let is_marked = |flow| join.is_marked(flow);
    Some(match site.node.synchronization? {
        Synchronization::Parallel => {
            let flows = ids_where(site, &|flow| !is_marked(flow));
            Lack::new(flows.len(), flows)
        }
        Synchronization::Quantity => {
            let reachable = site.search(state).reachable(None);
            let count = (site.node.start_quantity as usize).saturating_sub(join.token_count());
            Lack::new(count, ids_where(site, &|flow| reachable.contains(&flow)))
        }
        Synchronization::Inclusive => {
            let is_standard = site.process.inclusive_join == InclusiveJoin::Standard;
            let reachable = site.search(state).reachable(is_standard.then_some(&is_marked));
            Lack::new(
                0,
                ids_where(site, &|flow| !is_marked(flow) && reachable.contains(&flow)),
            )
        }
        Synchronization::Complex => complex_lack(state, site, &join),
    })
}

/// It lacks what the activation that is nearest to firing lacks, among those that can still be satisfied.
fn complex_lack(state: &State, site: JoinSite<'_>, join: &Join) -> Lack {
    if !join.owed.is_empty() {
        return Lack::new(0, ids_where(site, &|flow| join.owed.contains(&flow)));
    }
    let reachable = site.search(state).reachable(None);
    let can_come = |flow| !join.is_marked(flow) && reachable.contains(&flow);
    let coming = ids_where(site, &can_come);
    let activations: &[Activation] = match &site.node.kind {
        Kind::ComplexGateway(activations) => activations,
        _ => &[],
    };
    let mut nearest: Option<Lack> = None;
    for (activation, required) in activations.iter().zip(&site.node.required_flows) {
        let is_due = |flow| required.contains(&flow) && !join.is_marked(flow);
        let due = ids_where(site, &is_due);
        let count = (activation.count as usize).saturating_sub(join.marked()).max(due.len());
        let is_possible = count <= coming.len() && required.iter().all(|&flow| !is_due(flow) || can_come(flow));
        if !is_possible || nearest.as_ref().is_some_and(|other| other.count.unwrap_or(0) <= count) {
            continue;
        }
        let takes_only_required = count > 0 && count == due.len();
        let mut lack = Lack::new(count, if takes_only_required { due } else { coming.clone() });
        if let Some(condition) = activation.condition {
            lack.condition = Some(site.process.programs[condition].text.to_string());
        }
        nearest = Some(lack);
    }
    nearest.unwrap_or(Lack::new(0, coming))
}

fn ids_where(site: JoinSite<'_>, is_meant: &dyn Fn(FlowIx) -> bool) -> Vec<String> {
    let mut ids = Vec::new();
    for &flow in &site.node.incoming {
        if is_meant(flow) {
            ids.push(site.process.flows[flow].place.id.to_string());
        }
    }
    ids
}
