//! The inclusive gateway waits for every token that can still come, and takes every outgoing flow whose condition is
//! true, or else the default flow.

use super::join::{Site, Verdict};
use crate::api::InclusiveJoin;
use crate::nodes::Flows;
use crate::nodes::routing::{default_flow, true_flows};
use crate::ops::{Fault, Runtime, Token};
use crate::state::Witness;

pub fn verdict(runtime: &mut Runtime, site: Site<'_>) -> Verdict {
    let mut join = site.join(runtime).borrow_mut();
    let marked = join.marked();
    if marked == site.node.incoming.len() {
        return Verdict::Fire;
    }
    let standard = site.process.options.inclusive_join == InclusiveJoin::Standard;
    let mut search = site.search(runtime);
    let mut last = join.witness.take();
    let from = last.as_ref().map_or(u64::MAX, |witness| witness.number);
    // By the standard's rule, a newly marked flow may excuse the witness.
    let still_blocks = |witness: &mut Witness| {
        !join.is_marked(witness.flow) && (!standard || witness.marked == marked) && search.confirms(witness)
    };
    join.witness = last.take_if(still_blocks).or_else(|| {
        let is_marked = |flow| join.is_marked(flow);
        let found = search.witness(from, &|flow| !is_marked(flow), standard.then_some(&is_marked));
        found.map(|witness| Witness { marked, ..witness })
    });
    let verdict = if join.witness.is_some() {
        Verdict::Wait
    } else {
        Verdict::Fire
    };
    let effort = search.effort;
    drop(join);
    runtime.effort = runtime.effort.saturating_add(effort / 4);
    verdict
}

pub fn split<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Flows<'a>, Fault> {
    let taken = true_flows(runtime, token)?;
    if taken.is_empty() {
        default_flow(token)
    } else {
        Ok(taken.into())
    }
}
