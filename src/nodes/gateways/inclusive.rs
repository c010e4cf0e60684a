//! The inclusive join waits for every token that can still come.

use super::site::{JoinSite, SEARCHED_PER_STEP, Verdict};
use crate::api::InclusiveJoin;
use crate::ops::Runtime;
use crate::state::Witness;

pub fn verdict(runtime: &mut Runtime, site: JoinSite<'_>) -> Verdict {
    let mut last = runtime.state.take_witness(site.scope, site.index);
    let Some(join) = site.join(&runtime.state) else {
        return Verdict::Wait;
    };
    let marked = join.marked();
    if marked == site.node.incoming.len() {
        return Verdict::Fire;
    }
    let is_standard = site.process.inclusive_join == InclusiveJoin::Standard;
    let is_marked = |flow| join.is_marked(flow);
    let mut search = site.search(&runtime.state);
    // By the standard's rule, a newly marked flow may excuse the witness.
    let still_blocks = last.as_mut().is_some_and(|witness| {
        !is_marked(witness.flow) && (!is_standard || witness.marked == marked) && search.confirms(witness)
    });
    let witness = if still_blocks {
        last
    } else {
        let from = last.map_or(u64::MAX, |witness| witness.number);
        search.witness(from, &|flow| !is_marked(flow), is_standard.then_some(&is_marked))
    };
    let effort = search.effort;
    drop(join);
    runtime.charge(effort / SEARCHED_PER_STEP);
    let Some(witness) = witness else { return Verdict::Fire };
    runtime
        .state
        .set_witness(site.scope, site.index, Witness { marked, ..witness });
    Verdict::Wait
}
