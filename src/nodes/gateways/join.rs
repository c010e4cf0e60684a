//! What all synchronizing joins share: tokens queue per incoming flow, a firing takes one from each marked flow, and
//! the surplus stays for the next. Each kind of join supplies only its verdict.

use super::{complex, inclusive, parallel};
use crate::model::{Node, NodeIx, Process, Synchronization};
use crate::ops::{Runtime, Search, Token};
use crate::state::{Awaited, Join, Owner, Phase, Resume, ScopeKey, Track, TrackKey};
use std::cell::RefCell;

pub enum Verdict {
    Fire,
    Wait,
}

/// One join in one scope activation.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub process: &'a Process,
    pub node: &'a Node,
    pub index: NodeIx,
    pub scope: ScopeKey,
}

impl<'a> Site<'a> {
    pub fn join(self, runtime: &Runtime) -> &RefCell<Join> {
        &runtime.state.scopes[self.scope].joins[&self.index]
    }

    pub fn search(self, runtime: &'a Runtime) -> Search<'a> {
        Search::new(&runtime.state, self.process, self.scope, self.index)
    }
}

/// Returns whether the arrival fired the join, and goes on as its survivor.
pub fn arrive(runtime: &mut Runtime, token: Token<'_>) -> bool {
    let &Track {
        instance,
        scope,
        node: index,
        via: Some(flow),
        ..
    } = &runtime.state.tracks[token.track]
    else {
        return true;
    };
    let site = Site {
        process: token.process,
        node: token.node,
        index,
        scope,
    };
    let record = &mut runtime.state.scopes[scope];
    if token.node.watches_other_tokens() {
        record.watching.insert(index);
    }
    let mut join = record.joins.entry(index).or_default().borrow_mut();
    if join.owed.remove(&flow) {
        drop(join);
        runtime.end_track(token.track, "discarded");
        return false;
    }
    join.queue(flow, token.track);
    drop(join);
    runtime.state.tracks[token.track].phase = Phase::Joining;
    runtime.state.instances[instance].passive_tracks += 1;
    check(runtime, site, Some(token.track))
}

/// Looks again at each join of the scope that depends on where the other tokens are.
pub fn recheck(runtime: &mut Runtime, scope: ScopeKey) {
    let version = runtime.version_of(Owner::Scope(scope));
    let mut from = 0;
    while let Some(&index) = runtime
        .state
        .scopes
        .get(scope)
        .and_then(|scope| scope.watching.range(from..).next())
    {
        check(
            runtime,
            Site {
                process: &version,
                node: &version.nodes[index],
                index,
                scope,
            },
            None,
        );
        from = index + 1;
    }
}

/// Returns whether the join fired with `arrival` as its survivor.
fn check(runtime: &mut Runtime, site: Site<'_>, arrival: Option<TrackKey>) -> bool {
    let wait = site
        .join(runtime)
        .borrow()
        .wait
        .filter(|&wait| runtime.state.waits.contains_key(wait));
    if wait.is_some_and(|wait| matches!(runtime.state.waits[wait].awaited, Awaited::Incident { .. })) {
        return false;
    }
    let verdict = match site.node.synchronization {
        Some(Synchronization::Parallel) | None => Ok(parallel::verdict(runtime, site)),
        Some(Synchronization::Inclusive) => Ok(inclusive::verdict(runtime, site)),
        Some(Synchronization::Complex) => complex::verdict(runtime, site),
        Some(Synchronization::Quantity)
            if site.join(runtime).borrow().token_count() >= site.node.start_quantity as usize =>
        {
            Ok(Verdict::Fire)
        }
        Some(Synchronization::Quantity) => Ok(Verdict::Wait),
    };
    match verdict {
        Ok(Verdict::Wait) => {
            update_record(runtime, site);
            false
        }
        Ok(Verdict::Fire) => {
            wait.and_then(|wait| runtime.resolve_wait(wait));
            let survivor = fire(runtime, site, arrival);
            update_record(runtime, site);
            runtime.touch(site.scope);
            survivor.is_some() && survivor == arrival
        }
        Err(fault) => {
            wait.inspect(|&wait| runtime.cancel_wait(wait));
            if let Some(incident) = runtime.fault(Owner::Scope(site.scope), site.index, fault, Resume::Join) {
                site.join(runtime).borrow_mut().wait = Some(incident);
            }
            false
        }
    }
}

/// The arrival that completes the join survives. When a death or a move fires it, the earliest arrival does.
fn fire(runtime: &mut Runtime, site: Site<'_>, arrival: Option<TrackKey>) -> Option<TrackKey> {
    let take = if site.node.start_quantity > 1 {
        Join::take_all
    } else {
        Join::take_one_from_each
    };
    let taken = take(&mut site.join(runtime).borrow_mut());
    let survivor = arrival
        .filter(|arrival| taken.contains(arrival))
        .or(taken.first().copied())?;
    for &track in taken.iter().filter(|&&track| track != survivor) {
        runtime.merge_track(track, survivor);
    }
    let track = &mut runtime.state.tracks[survivor];
    track.phase = Phase::Admitted;
    runtime.state.instances[track.instance].passive_tracks -= 1;
    if Some(survivor) != arrival {
        runtime.state.make_ready(survivor);
    }
    Some(survivor)
}

/// Lists the join as a wait while it holds tokens, and forgets it once it holds and is owed nothing.
fn update_record(runtime: &mut Runtime, site: Site<'_>) {
    let join = site.join(runtime).borrow();
    let is_listed = join.wait.is_some_and(|wait| runtime.state.waits.contains_key(wait));
    let (is_idle, holds_tokens) = (join.is_idle(), join.marked() > 0);
    drop(join);
    if is_idle {
        let scope = &mut runtime.state.scopes[site.scope];
        scope.joins.remove(&site.index);
        scope.watching.remove(&site.index);
    } else if holds_tokens && !is_listed {
        let wait = runtime.open_wait(Owner::Scope(site.scope), site.index, Awaited::Join);
        site.join(runtime).borrow_mut().wait = Some(wait);
    }
}
