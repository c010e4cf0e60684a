//! Takes the joins of an instance apart before it moves, and puts them together again afterwards.
//!
//! A join that works as before gets its queue and its wait back. At any other, the tokens arrive anew.

use super::mapping::Mapping;
use super::moving::Scopes;
use crate::model::Synchronization;
use crate::nodes::join;
use crate::ops::tokens::waits;
use crate::ops::{Runtime, Token};
use crate::state::{Owner, ScopeKey, TakenJoin, Wait};

pub struct Joins(Vec<(ScopeKey, TakenJoin)>);

impl Joins {
    /// `stays` tells the scopes that are not dissolved.
    pub fn take(
        runtime: &mut Runtime,
        scopes: &[ScopeKey],
        stays: &dyn Fn(ScopeKey) -> bool,
        mapping: &Mapping,
    ) -> Self {
        let mut taken = Vec::new();
        for &scope in scopes {
            let mut changed = Vec::new();
            for (node, join) in runtime.state.scope(scope).joins() {
                let old = &mapping.from.nodes[node];
                let works_as_before = mapping.node(node).is_some_and(|new| {
                    let new = &mapping.to.nodes[new];
                    (
                        old.synchronization,
                        old.start_quantity,
                        old.incoming.len(),
                        old.parent.map(|parent| mapping.node(parent)),
                    ) == (
                        new.synchronization,
                        new.start_quantity,
                        new.incoming.len(),
                        new.parent.map(Some),
                    )
                });
                if !(works_as_before && stays(scope)) || mapping.shares_counterpart(node) {
                    changed.extend(join.wait);
                }
            }
            for wait in changed {
                waits::cancel(runtime, wait);
            }
            taken.extend(runtime.state.take_joins(scope).into_iter().map(|join| (scope, join)));
        }
        Self(taken)
    }

    /// Call this once the tokens are in their new scopes.
    pub fn put_back(self, runtime: &mut Runtime, scopes: &Scopes, mapping: &Mapping) {
        let mut arriving = Vec::new();
        for (old_scope, taken) in self.0 {
            let Some(node) = mapping.node(taken.node) else { continue };
            let new = &mapping.to.nodes[node];
            let scope = match taken.tokens.first() {
                Some(&token) => Some(runtime.state.track(token).scope),
                None => scopes.find(&runtime.state, old_scope, new.parent),
            };
            let Some(scope) = scope else { continue };
            let state = &mut runtime.state;
            let owed = taken.owed.iter().filter_map(|&flow| mapping.flow(flow));
            if new.synchronization == Some(Synchronization::Complex) && owed.clone().next().is_some() {
                state.open_join(scope, node);
                state.set_owed(scope, node, owed.collect());
            }
            let Some(wait) = taken.wait else {
                arriving.extend(taken.tokens);
                continue;
            };
            state.open_join(scope, node);
            for token in taken.tokens {
                state.queue_at_join(token);
            }
            state.add_wait(Wait {
                owner: Owner::Scope(scope),
                node,
                awaited: mapping.awaited_at(&wait, node),
                ..wait
            });
        }
        for track in arriving {
            let token = Token::of(&runtime.state, track, &mapping.to);
            if token.node.synchronization.is_none() || join::arrive(runtime, token) {
                runtime.state.make_ready(track);
            }
        }
    }
}
