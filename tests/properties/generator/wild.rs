//! The constructs that the oracle does not know. They race freely, and may fault or never end.

use super::{Block, Generator, Site};
use crate::model::{CODES, FLAGS, Guard, Kind};

/// A key of its own lets a message be awaited within a parallel multi-instance.
const KEYED: &str = "[bw:correlationKey=key]";
const COMPENSATE: &str = "xml(<compensateEventDefinition/>)";

impl Generator<'_> {
    pub(super) fn wild_block(&mut self, site: Site) -> Block {
        let (name, flag) = (self.roll(2), self.roll(FLAGS));
        let code = CODES[name];
        let inner = Site {
            depth: site.depth.saturating_sub(1),
            ..site
        };
        let (word, construct, setting) = match self.roll(if site.depth == 0 { 11 } else { 18 }) {
            0 | 1 => {
                let catch = self.other(site, "catch", "intermediate catch", "");
                return (self.await_any(catch, name), catch);
            }
            2 => ("throw", "signal throw", format!("signal(s{name})")),
            3 => ("throw", "message throw", format!("message(m{name})")),
            4 => ("throw", "escalation throw", format!("escalation({code})")),
            5 => ("script", "script", format!("js(f{flag} = !f{flag})")),
            6 => (
                "script",
                "script error",
                format!("js(if (f{flag}) throw new BpmnError('{code}'))"),
            ),
            7 => ("receive", "receive task", format!("message(m{name}) {KEYED}")),
            8 => ("service", "retries", "[bw:retries=2]".into()),
            9 => return self.link(site),
            10 => return self.compensated(site),
            11 => return self.event_gateway(inner),
            12 | 13 => return self.call(inner),
            14 => return self.transaction(inner),
            15 => return self.sub_process(inner),
            _ => {
                let (first, done) = self.compensated(inner);
                let last = self.then(inner, done, Guard::Always);
                let throw = self.other(site, "throw", "compensation throw", COMPENSATE);
                self.flow(last, Guard::Always, throw);
                return (first, throw);
            }
        };
        let node = self.other(site, word, construct, &setting);
        if word == "throw" {
            (node, node)
        } else {
            self.adorn(inner, node)
        }
    }

    fn other(&mut self, site: Site, word: &'static str, construct: &'static str, setting: &str) -> usize {
        let node = self.node(site, Kind::Wild, word, construct);
        self.set(node, setting)
    }

    pub(super) fn await_any(&mut self, node: usize, name: usize) -> usize {
        let (construct, setting) = match self.roll(5) {
            0 => ("signal", format!("signal(s{name})")),
            1 => ("message", format!("message(m{name}) {KEYED}")),
            2 => ("timer", format!("after(PT{}S)", self.roll(4))),
            3 => ("timer cycle", "every(R3/PT1S)".into()),
            _ => ("condition", format!("when(f{})", self.roll(FLAGS))),
        };
        self.mark(node, construct);
        self.set(node, &setting)
    }

    pub(super) fn escalate_within(&mut self, scope: usize, code: &str) {
        let site = Site {
            scope,
            depth: 0,
            merge: None,
        };
        let start = self.model.children(scope).next().unwrap();
        let (first, last) = self.task(site);
        let end = self.other(site, "end", "escalation end", &format!("escalation({code})"));
        self.flow(start, Guard::Always, first);
        self.flow(last, Guard::Always, end);
    }

    pub(super) fn make_complex(&mut self, merge: usize) {
        let condition = ["", "condition='f0'"][self.roll(2)];
        let activation = format!("extension(<bw:activation count='{}' {condition}/>)", 1 + self.roll(2));
        let node = &mut self.model.nodes[merge];
        (node.kind, node.word, node.constructs) = (Kind::Wild, "complex", vec!["complex join"]);
        self.set(merge, &activation);
    }

    fn link(&mut self, site: Site) -> Block {
        let link = format!("link(l{})", self.model.nodes.len());
        (
            self.other(site, "throw", "link", &link),
            self.other(site, "catch", "link", &link),
        )
    }

    fn event_gateway(&mut self, site: Site) -> Block {
        let gateway = self.other(site, "race", "event-based gateway", "");
        let merge = self.node(site, Kind::Inclusive, "or", "inclusive join");
        for name in 0..2 {
            let arm = self.other(site, "catch", "intermediate catch", "");
            self.await_any(arm, name);
            self.flow(gateway, Guard::Always, arm);
            let last = self.then(site, arm, Guard::Always);
            self.flow(last, Guard::Always, merge);
        }
        (gateway, merge)
    }

    fn call(&mut self, site: Site) -> Block {
        let called = self.other(site, "process", "process", "");
        self.fill(called, site.depth);
        let call = self.other(site, "call", "call activity", &format!("[calledElement=n{called}]"));
        self.adorn(site, call)
    }

    /// An activity with a compensation handler.
    fn compensated(&mut self, site: Site) -> Block {
        let word = ["task", "user"][self.roll(2)];
        let activity = self.other(site, word, "task", "");
        let boundary = self.other(
            site,
            "boundary",
            "compensation boundary",
            &format!("on(n{activity}) {COMPENSATE}"),
        );
        let word = ["task", "service"][self.roll(2)];
        let handler = self.other(site, word, "compensation handler", "[isForCompensation=true]");
        self.set(
            handler,
            &format!("sibling(<association sourceRef='n{boundary}' targetRef='n{handler}'/>)"),
        );
        self.adorn(Site { depth: 0, ..site }, activity)
    }

    fn transaction(&mut self, site: Site) -> Block {
        let transaction = self.other(site, "transaction", "transaction", "");
        self.fill(transaction, site.depth);
        let inside = Site {
            scope: transaction,
            merge: None,
            ..site
        };
        let start = self.model.children(transaction).next().unwrap();
        let (first, done) = self.compensated(inside);
        self.flow(start, Guard::Always, first);
        let last = self.then(inside, done, Guard::Always);
        let cancel = self.other(inside, "end", "cancel end", "cancel()");
        let flag = Guard::Flag(self.roll(FLAGS));
        self.flow(last, flag, cancel);
        self.then(inside, last, Guard::Default);
        let boundary = self.other(
            site,
            "boundary",
            "cancel boundary",
            &format!("on(n{transaction}) cancel()"),
        );
        self.stray(site, boundary);
        self.adorn(site, transaction)
    }
}
