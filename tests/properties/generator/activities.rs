//! Tasks and sub-processes, with their iteration and their handlers.

use super::{Block, Generator, Site};
use crate::model::{CODES, FLAGS, Guard, Kind, Repeat, Trigger};

impl Generator<'_> {
    pub(super) fn task(&mut self, site: Site) -> Block {
        let task = match self.roll(3) {
            0 => self.node(site, Kind::Waiting, "user", "user task"),
            1 => self.node(site, Kind::Waiting, "service", "service task"),
            _ => self.node(site, Kind::Task, "task", "task"),
        };
        self.adorn(site, task)
    }

    pub(super) fn sub_process(&mut self, site: Site) -> Block {
        let is_nested = self.model.nodes[site.scope].kind == Kind::SubProcess;
        let node = self.node(
            site,
            Kind::SubProcess,
            "sub",
            if is_nested { "nested sub-process" } else { "sub-process" },
        );
        self.fill(node, site.depth);
        self.adorn(site, node)
    }

    /// Gives a process or sub-process its content.
    pub(super) fn fill(&mut self, scope: usize, depth: usize) {
        let site = Site {
            scope,
            depth,
            merge: None,
        };
        let start = self.node(site, Kind::Start, "start", "start");
        let last = self.then(site, start, Guard::Always);
        self.end(site, last);
        for nth in 0..[0, 0, 1, 2][self.roll(4)] {
            let handler = self.node(site, Kind::EventSubProcess, "handler", "event sub-process");
            let site = Site {
                scope: handler,
                depth: depth / 2,
                merge: None,
            };
            let start = self.catch(site, scope, nth, "start");
            let last = self.then(site, start, Guard::Always);
            self.end(site, last);
        }
    }

    /// May give an activity iteration and boundary events.
    pub(super) fn adorn(&mut self, site: Site, activity: usize) -> Block {
        self.repeat(activity);
        let mut last = activity;
        for nth in 0..[0, 0, 0, 1, 1, 2][self.roll(6)] {
            let boundary = self.catch(site, activity, nth, "boundary");
            let branch = match site.depth {
                0 => boundary,
                depth => self.then(
                    Site {
                        depth: depth / 2,
                        ..site
                    },
                    boundary,
                    Guard::Always,
                ),
            };
            if self.one_in(3) {
                let merge = self.node(site, Kind::Exclusive, "xor", "exclusive merge");
                self.flow(std::mem::replace(&mut last, merge), Guard::Always, merge);
                self.flow(branch, Guard::Always, merge);
            } else {
                self.stray(site, branch);
            }
        }
        (activity, last)
    }

    fn repeat(&mut self, activity: usize) {
        let (repeat, construct) = match self.roll(9) {
            0..6 => return,
            6 => {
                let (flag, test_before, maximum) = (self.roll(FLAGS), self.one_in(2), 1 + self.roll(3));
                (
                    Repeat::While {
                        flag,
                        test_before,
                        maximum,
                    },
                    "standard loop",
                )
            }
            side => {
                let (count, sequential) = ([2, 3, 2, 1, 0][self.roll(5)], side == 7);
                let may_stop = self.wild || self.model.nodes[activity].kind == Kind::Waiting;
                let enough = (may_stop && self.one_in(3)).then(|| 1 + self.roll(2));
                enough.inspect(|_| self.mark(activity, "completion condition"));
                let construct = if sequential {
                    "sequential multi-instance"
                } else {
                    "parallel multi-instance"
                };
                (
                    Repeat::MultiInstance {
                        count,
                        sequential,
                        enough,
                    },
                    construct,
                )
            }
        };
        self.model.nodes[activity].repeat = repeat;
        self.mark(activity, construct);
        if self.model.nodes[activity].kind == Kind::SubProcess {
            self.mark(activity, "iterated sub-process");
        }
    }

    /// The host's `nth` boundary event or event sub-process start. No two of a host catch the same.
    fn catch(&mut self, site: Site, host: usize, nth: usize, word: &'static str) -> usize {
        let trigger = match self.roll(5) {
            0..3 => Trigger::Outside,
            _ => Trigger::Error([[None, Some(0)], [Some(1); 2]][nth][self.roll(2)]),
        };
        let interrupts = trigger != Trigger::Outside || self.one_in(2);
        let construct = match (word, trigger, interrupts) {
            ("boundary", Trigger::Error(_), _) => "error boundary",
            ("boundary", _, true) => "interrupting boundary",
            ("boundary", _, false) => "non-interrupting boundary",
            (_, Trigger::Error(_), _) => "error start",
            (_, _, true) => "interrupting start",
            (_, _, false) => "non-interrupting start",
        };
        let node = self.node(
            site,
            Kind::Catch {
                host,
                trigger,
                interrupts,
            },
            word,
            construct,
        );
        if word == "boundary" && self.model.nodes[host].repeat != Repeat::Once {
            self.mark(node, "boundary of an iterated activity");
        }
        match word {
            "boundary" => self.set(node, &format!("on(n{host}) [cancelActivity={interrupts}]")),
            _ => self.set(node, &format!("[isInterrupting={interrupts}]")),
        };
        match trigger {
            Trigger::Error(code) => self.set(node, &format!("error({})", code.map_or("", |code| CODES[code]))),
            Trigger::Outside if self.wild && self.model.nodes[host].kind == Kind::SubProcess && self.one_in(2) => {
                self.escalate_within(host, CODES[nth]);
                self.mark(node, "escalation caught");
                self.set(node, &format!("escalation({})", CODES[nth]))
            }
            Trigger::Outside if self.wild => self.await_any(node, nth),
            Trigger::Outside => self.set(node, &format!("signal(s{node})")),
        }
    }
}
