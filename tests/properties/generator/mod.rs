//! Builds a model from a list of dice. A 0, or a list that has run out, picks the simplest thing, so models shrink.
//!
//! The outcome of a tame model does not depend on the order of ready tracks:
//! - Only actions write the flags, and every split has a default flow, so no expression races or faults.
//! - An error end, a terminate end and a loop's counter each follow a user task of their own. They run while every
//!   other token rests.
//! - Only a task that waits has a completion condition.
//!
//! Joins need no care: a token's move never disables a parallel join, or an inclusive one under the default rule.

mod activities;
mod wild;

use crate::model::{CODES, FLAGS, Flow, Guard, Kind, Model, Node, PROCESS, Repeat};

const DEPTH: usize = 4;

/// The first and the last node of a piece of a model.
type Block = (usize, usize);

#[derive(Clone, Copy)]
struct Site {
    scope: usize,
    /// How much deeper blocks may nest.
    depth: usize,
    /// The nearest merge ahead in this scope, to which a branch may jump.
    merge: Option<usize>,
}

struct Generator<'a> {
    dice: std::slice::Iter<'a, u8>,
    model: Model,
    wild: bool,
}

pub fn generate(dice: &[u8], wild: bool) -> Model {
    let mut generator = Generator {
        dice: dice.iter(),
        model: Model::default(),
        wild,
    };
    let site = Site {
        scope: PROCESS,
        depth: DEPTH,
        merge: None,
    };
    generator.node(site, Kind::Process, "process", "process");
    generator.fill(PROCESS, site.depth);
    generator.model
}

impl Generator<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next().map_or(0, |&die| usize::from(die) % sides)
    }

    fn one_in(&mut self, sides: usize) -> bool {
        self.roll(sides) == sides - 1
    }

    fn node(&mut self, site: Site, kind: Kind, word: &'static str, construct: &'static str) -> usize {
        let (scope, repeat, settings, constructs) = (site.scope, Repeat::Once, String::new(), vec![construct]);
        self.model.nodes.push(Node {
            kind,
            scope,
            repeat,
            word,
            settings,
            constructs,
        });
        self.model.nodes.len() - 1
    }

    fn set(&mut self, node: usize, setting: &str) -> usize {
        self.model.nodes[node].settings += &format!("{setting} ");
        node
    }

    fn mark(&mut self, node: usize, construct: &'static str) {
        self.model.nodes[node].constructs.push(construct);
    }

    fn flow(&mut self, from: usize, guard: Guard, to: usize) {
        self.model.flows.push(Flow { from, to, guard });
    }

    /// Adds a block after a node, and gives the block's last node.
    fn then(&mut self, site: Site, from: usize, guard: Guard) -> usize {
        let (first, last) = self.block(site);
        self.flow(from, guard, first);
        last
    }

    fn block(&mut self, site: Site) -> Block {
        if self.wild && site.depth < DEPTH && self.one_in(2) {
            return self.wild_block(site);
        }
        let Some(depth) = site.depth.checked_sub(1) else {
            return self.task(site);
        };
        let inner = Site { depth, ..site };
        match self.roll(12) {
            0 => self.task(inner),
            1..3 if depth < 2 => self.task(inner),
            3 => {
                let (first, last) = self.block(inner);
                (first, self.then(inner, last, Guard::Always))
            }
            1 | 4..8 => self.branches(inner),
            2 | 8..10 => self.sub_process(inner),
            10 => self.cycle(inner),
            _ => self.way_out(inner),
        }
    }

    fn branches(&mut self, site: Site) -> Block {
        const SHAPES: [(Kind, &str, &str, &str); 4] = [
            (Kind::Parallel, "and", "parallel split", "parallel join"),
            (Kind::Inclusive, "or", "inclusive split", "inclusive join"),
            (Kind::Exclusive, "xor", "exclusive split", "exclusive merge"),
            (Kind::Task, "task", "split at an activity", "uncontrolled merge"),
        ];
        let shape = self.roll(4);
        let (kind, word, construct, _) = SHAPES[shape];
        let split = self.node(site, kind, word, construct);
        let merge_shape = [shape, shape, shape, 1, 1, 3, 0][self.roll(7)];
        let (merge_kind, word, _, construct) = SHAPES[merge_shape];
        let merge = self.node(site, merge_kind, word, construct);
        for branch in 0..2 + self.roll(2) {
            let guard = match kind {
                Kind::Parallel => Guard::Always,
                _ if branch == 0 && !(self.wild && self.one_in(4)) => Guard::Default,
                _ if self.one_in(4) => Guard::Always,
                _ => Guard::Flag(self.roll(FLAGS)),
            };
            let last = self.then(
                Site {
                    merge: Some(merge),
                    ..site
                },
                split,
                guard,
            );
            self.flow(last, Guard::Always, merge);
        }
        if self.wild && self.one_in(3) {
            self.make_complex(merge);
        }
        (split, merge)
    }

    /// Goes round up to three times.
    fn cycle(&mut self, site: Site) -> Block {
        let top = self.node(site, Kind::Exclusive, "xor", "loop");
        let last = self.then(site, top, Guard::Always);
        let counter = self.node(site, Kind::Counter, "script", "counter");
        self.set(counter, &format!("js(c{counter} += 1)"));
        let first = self.gated(site, counter);
        self.flow(last, Guard::Always, first);
        let test = self.node(site, Kind::Exclusive, "xor", "loop");
        let back = self.node(site, Kind::Task, "task", "loop repeated");
        let after = self.node(site, Kind::Task, "task", "loop left");
        self.flow(counter, Guard::Always, test);
        self.flow(test, Guard::Again(counter), back);
        self.flow(back, Guard::Always, top);
        self.flow(test, Guard::Default, after);
        (top, after)
    }

    /// A branch on which the token may leave its block.
    fn way_out(&mut self, site: Site) -> Block {
        let choice = self.node(site, Kind::Exclusive, "xor", "exclusive split");
        let flag = Guard::Flag(self.roll(FLAGS));
        let last = self.then(site, choice, flag);
        self.stray(site, last);
        (choice, self.then(site, choice, Guard::Default))
    }

    /// Leads a branch to the merge ahead, or to an end.
    fn stray(&mut self, site: Site, last: usize) {
        match site.merge {
            Some(merge) if self.one_in(2) => {
                self.mark(last, "jump to a merge");
                self.flow(last, Guard::Always, merge);
            }
            _ => self.end(site, last),
        }
    }

    fn end(&mut self, site: Site, last: usize) {
        let end = match self.roll(7) {
            0 => return,
            1..5 => self.node(
                site,
                Kind::End,
                "end",
                if site.merge.is_some() { "early end" } else { "end" },
            ),
            5 => {
                let code = self.roll(CODES.len());
                let end = self.node(site, Kind::ErrorEnd(code), "end", "error end");
                self.set(end, &format!("error({})", CODES[code]));
                self.gated(site, end)
            }
            _ => {
                let construct = if site.scope == PROCESS {
                    "terminate"
                } else {
                    "nested terminate"
                };
                let end = self.node(site, Kind::Terminate, "end", construct);
                self.set(end, "terminate()");
                self.gated(site, end)
            }
        };
        self.flow(last, Guard::Always, end);
    }

    /// Keeps a node of a tame model from racing, by a user task before it.
    fn gated(&mut self, site: Site, node: usize) -> usize {
        if self.wild {
            return node;
        }
        let gate = self.node(site, Kind::Waiting, "user", "user task");
        self.flow(gate, Guard::Always, node);
        gate
    }
}
