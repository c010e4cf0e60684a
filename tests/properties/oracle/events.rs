//! What the game waits for, and what interrupts it.

use super::{Game, Place, ROOT};
use crate::model::{Kind, Trigger};
use std::collections::BTreeSet;

impl Game<'_> {
    /// Each wait as the token that owns it and the node that waits.
    pub fn waits(&self) -> BTreeSet<(usize, usize)> {
        let mut waits = BTreeSet::new();
        for (&token, &(parent, place)) in &self.tokens {
            match place {
                Place::Flow(flow) => _ = waits.insert((parent, self.model.flows[flow].to)),
                Place::Body { node, .. } if self.kind(node) == Kind::Waiting => _ = waits.insert((token, node)),
                _ => waits.extend(self.armed(token, Trigger::Outside).map(|node| (token, node))),
            }
        }
        waits
    }

    /// Completes a task or fires an event.
    pub fn complete(&mut self, owner: usize, node: usize) {
        let Kind::Catch { interrupts, .. } = self.kind(node) else {
            return self.finish(owner, node);
        };
        match self.tokens[&owner] {
            (scope, Place::Activity(..)) => {
                if interrupts {
                    self.cancel(owner);
                }
                self.pass(scope, node);
            }
            (parent, _) => {
                let handler = self.model.nodes[node].scope;
                if interrupts {
                    self.empty(owner);
                    let node = self.model.nodes[handler].scope;
                    self.tokens.insert(
                        owner,
                        (
                            parent,
                            Place::Body {
                                node,
                                interrupted: true,
                            },
                        ),
                    );
                }
                let activity = self.put(owner, Place::Activity(handler, 1));
                let body = self.put(
                    activity,
                    Place::Body {
                        node: handler,
                        interrupted: false,
                    },
                );
                self.pass(body, node);
            }
        }
    }

    /// Raises an error in the body of a task or scope.
    pub fn throw(&mut self, token: usize, code: Option<usize>) {
        match self.catcher(token, code) {
            Some((owner, catch)) => self.complete(owner, catch),
            None => self.end("failed"),
        }
    }

    pub(super) fn catcher(&self, mut token: usize, code: Option<usize>) -> Option<(usize, usize)> {
        let mut leaves_handler = false;
        while let Some(&(parent, place)) = self.tokens.get(&token) {
            let catch = self
                .armed(token, Trigger::Error(code))
                .chain(self.armed(token, Trigger::Error(None)))
                .next();
            if let Some(catch) = catch.filter(|_| !leaves_handler) {
                return Some((token, catch));
            }
            leaves_handler = matches!(place, Place::Activity(node, _) if self.kind(node) == Kind::EventSubProcess);
            token = parent;
        }
        None
    }

    pub fn end(&mut self, status: &'static str) {
        self.empty(ROOT);
        self.tokens.clear();
        self.seen.status = Some(status);
    }

    pub(super) fn empty(&mut self, token: usize) {
        self.children(token).into_iter().for_each(|child| self.cancel(child));
    }

    pub(super) fn cancel(&mut self, token: usize) {
        self.empty(token);
        if let Some((_, Place::Body { node, .. })) = self.tokens.remove(&token) {
            self.seen.cancelled.push(node);
        }
    }

    /// The starts of a node's event sub-processes, or else its boundary events.
    pub(super) fn catches(&self, node: usize, inside: bool) -> impl Iterator<Item = usize> {
        let nodes = &self.model.nodes;
        (0..nodes.len()).filter(move |&catch| {
            matches!(nodes[catch].kind, Kind::Catch { host, .. } if host == node)
                && (nodes[catch].scope != nodes[node].scope) == inside
        })
    }

    fn armed(&self, token: usize, wanted: Trigger) -> impl Iterator<Item = usize> {
        let catches = match self.tokens[&token].1 {
            Place::Activity(node, _) => Some(self.catches(node, false)),
            Place::Body {
                node,
                interrupted: false,
            } => Some(self.catches(node, true)),
            _ => None,
        };
        let fits = move |&catch: &usize| matches!(self.kind(catch), Kind::Catch { trigger, .. } if trigger == wanted);
        catches.into_iter().flatten().filter(fits)
    }
}
