//! When parallel and inclusive gateways fire.

use super::{Game, Place};
use crate::model::Kind;
use std::collections::BTreeSet;

impl Game<'_> {
    pub(super) fn join(&mut self, scope: usize, gateway: usize) -> bool {
        let (tokens, mut taken) = (self.children(scope), Vec::new());
        for flow in self.model.incoming(gateway) {
            let may_come = || tokens.iter().any(|token| self.reaches(self.tokens[token].1, flow));
            match tokens.iter().find(|token| self.tokens[token].1 == Place::Flow(flow)) {
                Some(token) => taken.push(token),
                None if self.kind(gateway) == Kind::Parallel || may_come() => return false,
                None => {}
            }
        }
        self.tokens.retain(|token, _| !taken.contains(&token));
        self.pass(scope, gateway);
        true
    }

    /// Whether a path leads from the place to the flow without passing the flow's gateway.
    fn reaches(&self, place: Place, flow: usize) -> bool {
        let (model, mut visited) = (self.model, BTreeSet::new());
        let mut open = vec![match place {
            Place::Flow(flow) => model.flows[flow].to,
            Place::Before(node) | Place::Activity(node, _) | Place::Body { node, .. } => node,
        }];
        while let Some(node) = open.pop() {
            if node != model.flows[flow].to && visited.insert(node) {
                open.extend(model.outgoing(node).map(|next| model.flows[next].to));
                open.extend(self.catches(node, false));
            }
        }
        visited.contains(&model.flows[flow].from)
    }
}
