//! What all synchronizing joins share: tokens queue per incoming flow, a firing takes one from each marked flow, and
//! the surplus stays for the next. Each kind of join supplies only its verdict.

use super::site::{JoinSite, Verdict};
use super::{complex, inclusive};
use crate::api::Fault;
use crate::model::{NodeIx, Synchronization};
use crate::ops::tokens::{faults, tracks, waits};
use crate::ops::{Runtime, Token};
use crate::state::{Awaited, Owner, Resume, ScopeKey, TrackKey};

/// Returns whether the arrival fired the join, and goes on as its survivor.
#[inline(never)]
pub fn arrive(runtime: &mut Runtime, token: Token<'_>) -> bool {
    let Token {
        track,
        process,
        scope,
        index,
        ..
    } = token;
    let Some(flow) = runtime.state.track(track).via else {
        return true;
    };
    if token.node.synchronization == Some(Synchronization::Complex) && runtime.state.settle_owed(scope, index, flow) {
        tracks::end(runtime, track, "discarded");
        return false;
    }
    runtime.state.open_join(scope, index);
    runtime.state.queue_at_join(track);
    check(runtime, JoinSite::new(process, index, scope), Some(track))
}

/// Looks again at each join of the scope that depends on where the other tokens are.
pub fn recheck(runtime: &mut Runtime, key: ScopeKey) {
    let process = runtime.version_of(Owner::Scope(key));
    let mut from = 0;
    while let Some(scope) = runtime.state.live_scope(key)
        && let Some(index) = scope.next_join_to_check(from)
    {
        check(runtime, JoinSite::new(&process, index, key), None);
        from = index + 1;
    }
}

/// Closes the wait and the record of a join whose last queued token was cancelled.
pub fn close_if_deserted(runtime: &mut Runtime, key: ScopeKey, index: NodeIx) {
    let wait = match runtime.state.live_scope(key).and_then(|scope| scope.join(index)) {
        Some(join) if join.marked() == 0 => join.wait,
        _ => return,
    };
    if let Some(wait) = wait {
        waits::cancel(runtime, wait);
    }
    runtime.state.close_join_if_idle(key, index);
}

/// Returns whether the join fired with `arrival` as its survivor.
fn check(runtime: &mut Runtime, site: JoinSite<'_>, arrival: Option<TrackKey>) -> bool {
    let wait = site.join(&runtime.state).and_then(|join| join.wait);
    if wait.is_some_and(|wait| runtime.state.wait(wait).awaited.is_incident()) {
        return false;
    }
    match verdict(runtime, site) {
        Ok(Verdict::Wait) if wait.is_some() => false,
        Ok(Verdict::Wait) => {
            update_record(runtime, site);
            false
        }
        Ok(Verdict::Fire) => {
            if let Some(wait) = wait {
                waits::resolve(runtime, wait);
            }
            let survivor = fire(runtime, site, arrival);
            update_record(runtime, site);
            runtime.check_scope_later(site.scope);
            survivor.is_some() && survivor == arrival
        }
        Err(fault) => {
            if let Some(wait) = wait {
                waits::cancel(runtime, wait);
            }
            faults::raise(runtime, Owner::Scope(site.scope), site.index, fault, Resume::Join);
            false
        }
    }
}

fn verdict(runtime: &mut Runtime, site: JoinSite<'_>) -> Result<Verdict, Fault> {
    let state = &runtime.state;
    let has_enough = match site.node.synchronization {
        Some(Synchronization::Inclusive) => return Ok(inclusive::verdict(runtime, site)),
        Some(Synchronization::Complex) => return complex::verdict(runtime, site),
        Some(Synchronization::Parallel) | None => site
            .join(state)
            .is_some_and(|join| join.marked() == site.node.incoming.len()),
        Some(Synchronization::Quantity) => site
            .join(state)
            .is_some_and(|join| join.token_count() >= site.node.start_quantity as usize),
    };
    Ok(if has_enough { Verdict::Fire } else { Verdict::Wait })
}

/// The arrival that completes the join survives. When another token's move or end fires it, the earliest arrival does.
fn fire(runtime: &mut Runtime, site: JoinSite<'_>, arrival: Option<TrackKey>) -> Option<TrackKey> {
    let taken = match site.join(&runtime.state)? {
        join if site.node.start_quantity > 1 => join.tokens(),
        join => join.first_on_each_flow(),
    };
    let survivor = match arrival {
        Some(arrival) if taken.contains(&arrival) => arrival,
        _ => *taken.first()?,
    };
    for track in taken {
        if track != survivor {
            tracks::merge(runtime, track, survivor);
        }
    }
    runtime.state.admit(survivor);
    if Some(survivor) != arrival {
        runtime.state.make_ready(survivor);
    }
    Some(survivor)
}

/// Lists the join as a wait while it holds tokens, and forgets it once it holds and is owed nothing.
fn update_record(runtime: &mut Runtime, site: JoinSite<'_>) {
    if site
        .join(&runtime.state)
        .is_some_and(|join| join.marked() > 0 && join.wait.is_none())
    {
        waits::open(runtime, Owner::Scope(site.scope), site.index, Awaited::Join);
    }
    runtime.state.close_join_if_idle(site.scope, site.index);
}
