//! A naive token game, written from BPMN's rules. It shares no code with the engine and searches instead of indexing.

mod events;
mod joins;

use crate::model::{FLAGS, Guard, Kind, Model, PROCESS, Repeat};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    /// On a flow into a parallel or inclusive gateway.
    Flow(usize),
    Before(usize),
    /// At an activity, with so many iterations begun.
    Activity(usize, usize),
    /// One iteration of the activity that is its parent. The tokens of a sub-process are its children.
    Body {
        node: usize,
        interrupted: bool,
    },
}

/// What an action did, and the waits after it. The lists hold nodes, sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    pub completed: Vec<usize>,
    pub cancelled: Vec<usize>,
    pub waits: Vec<usize>,
    pub status: Option<&'static str>,
}

#[derive(Clone)]
pub struct Game<'a> {
    model: &'a Model,
    /// Each token's parent and place. The process's body is `ROOT`.
    tokens: BTreeMap<usize, (usize, Place)>,
    counters: BTreeMap<usize, usize>,
    seen: Observation,
    pub flags: [bool; FLAGS],
}

const ROOT: usize = 1;

impl<'a> Game<'a> {
    pub fn start(model: &'a Model, flags: [bool; FLAGS]) -> Self {
        let (tokens, counters, seen) = Default::default();
        let mut game = Self {
            model,
            tokens,
            counters,
            seen,
            flags,
        };
        game.begin(0, PROCESS);
        game
    }

    /// Moves tokens until none can.
    pub fn play(&mut self) -> Observation {
        while self
            .tokens
            .clone()
            .into_iter()
            .any(|(token, (parent, place))| self.step(token, parent, place))
        {}
        let mut seen = std::mem::take(&mut self.seen);
        seen.waits = self.waits().into_iter().map(|(_, node)| node).collect();
        [&mut seen.completed, &mut seen.cancelled, &mut seen.waits]
            .into_iter()
            .for_each(|list| list.sort());
        seen
    }

    /// Equal for games that differ only in how their tokens are numbered.
    pub fn shape(&self, parent: usize) -> String {
        let shape = |token| format!("{:?}({})", self.tokens[&token].1, self.shape(token));
        let mut shapes: Vec<_> = self.children(parent).into_iter().map(shape).collect();
        shapes.sort();
        shapes.concat()
    }

    fn put(&mut self, parent: usize, place: Place) -> usize {
        let token = self.tokens.keys().last().map_or(ROOT, |last| last + 1);
        self.tokens.insert(token, (parent, place));
        token
    }

    fn children(&self, parent: usize) -> Vec<usize> {
        self.tokens
            .iter()
            .filter(|(_, token)| token.0 == parent)
            .map(|(&token, _)| token)
            .collect()
    }

    fn kind(&self, node: usize) -> Kind {
        self.model.nodes[node].kind
    }

    fn begin(&mut self, activity: usize, node: usize) {
        let (model, body) = (
            self.model,
            self.put(
                activity,
                Place::Body {
                    node,
                    interrupted: false,
                },
            ),
        );
        for start in model
            .children(node)
            .filter(|&child| model.nodes[child].kind == Kind::Start)
        {
            self.put(body, Place::Before(start));
        }
    }

    /// False if the token has to wait.
    fn step(&mut self, token: usize, parent: usize, place: Place) -> bool {
        match place {
            Place::Flow(flow) => return self.join(parent, self.model.flows[flow].to),
            Place::Activity(node, begun) => return self.iterate(token, parent, node, begun),
            Place::Body { node, .. } if self.kind(node) == Kind::Waiting || !self.children(token).is_empty() => {
                return false;
            }
            Place::Body { node, .. } => self.finish(token, node),
            Place::Before(node) => {
                self.tokens.remove(&token);
                match self.kind(node) {
                    Kind::Task | Kind::Waiting | Kind::SubProcess => _ = self.put(parent, Place::Activity(node, 0)),
                    _ => self.pass(parent, node),
                }
            }
        }
        true
    }

    fn pass(&mut self, scope: usize, node: usize) {
        match self.kind(node) {
            // An error that nothing catches is a fault of the end event, which then does not complete.
            Kind::ErrorEnd(code) if self.catcher(scope, Some(code)).is_none() => self.seen.cancelled.push(node),
            _ => self.seen.completed.push(node),
        }
        match self.kind(node) {
            Kind::Counter => *self.counters.entry(node).or_default() += 1,
            Kind::ErrorEnd(code) => return self.throw(scope, Some(code)),
            Kind::Terminate if scope == ROOT => return self.end("terminated"),
            Kind::Terminate => return self.empty(scope),
            _ => {}
        }
        self.leave(scope, node);
    }

    fn leave(&mut self, scope: usize, node: usize) {
        let model = self.model;
        let holds = |&flow: &usize| match model.flows[flow].guard {
            Guard::Always => true,
            Guard::Default => false,
            Guard::Flag(flag) => self.flags[flag],
            Guard::Again(counter) => !self.counters[&counter].is_multiple_of(3),
        };
        let mut taken: Vec<_> = model.outgoing(node).filter(holds).collect();
        let is_gateway = matches!(self.kind(node), Kind::Exclusive | Kind::Inclusive);
        if taken
            .iter()
            .all(|&flow| !is_gateway && model.flows[flow].guard == Guard::Always)
        {
            taken.extend(
                model
                    .outgoing(node)
                    .filter(|&flow| model.flows[flow].guard == Guard::Default),
            );
        }
        if self.kind(node) == Kind::Exclusive {
            taken.truncate(1);
        }
        for flow in taken {
            let to = model.flows[flow].to;
            let joins = matches!(self.kind(to), Kind::Parallel | Kind::Inclusive);
            self.put(scope, if joins { Place::Flow(flow) } else { Place::Before(to) });
        }
    }

    fn iterate(&mut self, token: usize, scope: usize, node: usize, begun: usize) -> bool {
        let running = self.children(token).len();
        let more = match self.model.nodes[node].repeat {
            Repeat::MultiInstance { enough, .. } if enough == Some(begun - running) => 0,
            _ if running > 0 => return false,
            Repeat::Once => 1 - begun,
            Repeat::MultiInstance {
                count,
                sequential: false,
                ..
            } => count - begun,
            Repeat::MultiInstance { count, .. } => usize::from(begun < count),
            Repeat::While {
                flag,
                test_before,
                maximum,
            } => usize::from(begun < maximum && (self.flags[flag] || (begun == 0 && !test_before))),
        };
        self.tokens.insert(token, (scope, Place::Activity(node, begun + more)));
        (0..more).for_each(|_| self.begin(token, node));
        if more == 0 {
            self.cancel(token);
            self.leave(scope, node);
        }
        true
    }

    fn finish(&mut self, body: usize, node: usize) {
        self.tokens.remove(&body);
        if body == ROOT {
            self.seen.status = Some("completed")
        } else {
            self.seen.completed.push(node)
        }
    }
}
