//! Seeded random models, in the notation of the scenarios.

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        ((self.0 ^ self.0 >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

/// Nests blocks of every construct, and then spoils some by a wrong gateway or a stray flow. The id of an event begins
/// with `own` if only the model may fire it.
pub fn model(seed: u64) -> String {
    let mut builder = Builder {
        random: Random(seed),
        count: 0,
        has_events: !seed.is_multiple_of(3),
        processes: String::new(),
        awaited: Vec::new(),
    };
    let size = 2 + builder.random.below(4);
    let mut text = builder.body(size, "");
    if builder.has_events && builder.random.below(4) == 0 {
        let trigger = builder.random.pick(&["", " message(own1)"]);
        let other = builder.body(1, trigger);
        text += &format!("process:other {{ {other} }}");
    }
    text += &builder.processes;
    // What the model waits for as its own, something has to throw.
    for trigger in builder.awaited {
        let is_thrown = |statement: &str| statement.trim().starts_with("throw:") && statement.contains(trigger);
        if !text.split(['\n', '{']).any(is_thrown) {
            text += &format!(
                "\nprocess:sender{0} {{ user:pause{0} ->\nthrow:late{0} {trigger} }}",
                text.len()
            );
        }
    }
    text
}

struct Builder {
    random: Random,
    count: usize,
    has_events: bool,
    processes: String,
    awaited: Vec<&'static str>,
}

#[derive(Default)]
struct Body {
    text: String,
    /// The nodes that a stray flow may leave or enter.
    open: Vec<String>,
    flows: Vec<(String, String)>,
}

impl Body {
    fn flow(&mut self, from: &str, to: &str) {
        let flow = (from.to_string(), to.to_string());
        if !self.flows.contains(&flow) {
            self.flows.push(flow);
        }
    }
}

const OWN: [&str; 3] = ["message(own1)", "message(own2)", "signal(own3)"];
const OUTSIDE: [&str; 4] = ["message(out)", "after(PT1H)", "signal(news)", "when(ready)"];

impl Builder {
    fn node(&mut self, body: &mut Body, kind: &str, settings: &str) -> String {
        self.count += 1;
        let is_own = ["(own", "escalation(", "cancel("]
            .iter()
            .any(|part| settings.contains(part));
        let id = format!(
            "{}{}",
            if is_own && !settings.contains('{') { "own" } else { "n" },
            self.count
        );
        body.text += &format!("{kind}:{id} {settings}\n");
        if matches!(kind, "task" | "service" | "xor" | "and" | "or") {
            body.open.push(id.clone());
        }
        id
    }

    fn trigger(&mut self) -> &'static str {
        if self.random.below(3) > 0 {
            return self.random.pick(&OUTSIDE);
        }
        let own = self.random.pick(&OWN);
        self.awaited.push(own);
        own
    }

    fn body(&mut self, size: usize, trigger: &str) -> String {
        let body = &mut Body::default();
        if trigger.contains("(own1") {
            self.awaited.push(OWN[0]);
        }
        let start = self.node(body, "start", trigger);
        let last = self.block(body, &start, size);
        let end = self.node(body, "end", "");
        body.flow(&last, &end);
        if body.open.len() > 2 && self.random.below(3) == 0 {
            let (from, to) = (self.random.pick(&body.open), self.random.pick(&body.open));
            body.flow(&from, &to);
        }
        if self.has_events && size > 1 && self.random.below(6) == 0 {
            let interrupts = self.random.pick(&["", "[isInterrupting=false] "]);
            let start = format!("{interrupts}{}", self.trigger());
            let inside = self.body(0, &start);
            self.node(body, "handler", &format!("{{ {inside} }}"));
        }
        let flows: String = body
            .flows
            .iter()
            .map(|(from, to)| format!("{from} -> {to}\n"))
            .collect();
        format!("{}{flows}", body.text)
    }

    /// Adds a block after the node `from`, and returns its last node.
    fn block(&mut self, body: &mut Body, from: &str, size: usize) -> String {
        if size == 0 {
            return self.leaf(body, from);
        }
        let (left, right) = (size / 2, (size - 1) / 2);
        match self.random.below(if self.has_events { 12 } else { 8 }) {
            0 => {
                let middle = self.block(body, from, left);
                self.block(body, &middle, right)
            }
            1 => {
                let merge = self.after(body, from, "xor", "");
                let last = self.block(body, &merge, size - 1);
                let again = self.after(body, &last, "xor", "");
                body.flow(&again, &merge);
                again
            }
            2 => {
                let kind = self.random.pick(&["xor", "and", "and"]);
                let split = self.after(body, from, kind, "");
                let last = self.block(body, &split, right);
                let endings = ["", "", "terminate()", "error(E)", "escalation(up)", "undo()"];
                let ending = if self.has_events {
                    self.random.pick(&endings)
                } else {
                    ""
                };
                self.after(body, &last, "end", ending);
                self.block(body, &split, left)
            }
            3..8 => self.branches(body, from, [left, right]),
            8 => {
                let race = self.after(body, from, "race", "");
                let join = self.node(body, "xor", "");
                for trigger in [self.trigger(), "after(PT2H)"] {
                    let arm = self.after(body, &race, "catch", trigger);
                    let last = self.block(body, &arm, right);
                    body.flow(&last, &join);
                }
                join
            }
            _ => {
                let activity = self.container(body, from, size - 1);
                self.guard(body, activity)
            }
        }
    }

    fn branches(&mut self, body: &mut Body, from: &str, sizes: [usize; 2]) -> String {
        let kind = self.random.pick(&["and", "and", "xor", "or"]);
        let split = self.after(body, from, kind, "");
        let join = match self.random.below(16) {
            0..3 => {
                let other = self.random.pick(&["and", "xor", "or"]);
                self.node(body, other, "")
            }
            3 if self.has_events => {
                let guard = self
                    .random
                    .pick(&["activationCount > 0", "activationCount > 1", "enough"]);
                self.node(
                    body,
                    "complex",
                    &format!("xml(<activationCondition>{guard}</activationCondition>)"),
                )
            }
            _ => self.node(body, kind, ""),
        };
        for size in sizes {
            let last = self.block(body, &split, size);
            body.flow(&last, &join);
        }
        join
    }

    fn container(&mut self, body: &mut Body, from: &str, size: usize) -> String {
        match self.random.below(8) {
            0 => {
                let inside = self.body(size, "");
                let id = format!("called{}", self.processes.len());
                self.processes += &format!("\nprocess:{id} {{ {inside} }}");
                self.after(body, from, "call", &format!("[calledElement={id}]"))
            }
            1 => {
                let id = self.count;
                let until = self
                    .random
                    .pick(&["", "xml(<completionCondition>done</completionCondition>)"]);
                let selects = self
                    .random
                    .pick(&["", "extension(<zeebe:adHoc activeElementsCollection='=list'/>)"]);
                self.after(
                    body,
                    from,
                    "adhoc",
                    &format!("{{ user:a{id}; task:b{id} }} {until} {selects}"),
                )
            }
            2 => {
                let id = self.count;
                let inside = format!(
                    "{{ task:t{id} -> xor:x{id} -> end:c{id} cancel(); x{id} -> end:e{id}; boundary:b{id} on(t{id}) undo() by(u{id}); task:u{id} }}"
                );
                let transaction = self.after(body, from, "transaction", &inside);
                let cancelled = self.node(body, "boundary", &format!("on({transaction}) cancel()"));
                self.after(body, &cancelled, "end", "");
                transaction
            }
            _ => {
                let iteration = self
                    .random
                    .pick(&["", "", "", "", "repeat(again)", "in_turn(n)", "together(2)"]);
                let inside = self.body(if iteration.is_empty() { size } else { size.min(1) }, "");
                self.after(body, from, "sub", &format!("{iteration} {{ {inside} }}"))
            }
        }
    }

    /// May give the activity a boundary event, whose path ends or comes back.
    fn guard(&mut self, body: &mut Body, activity: String) -> String {
        let (position, trigger) = match self.random.below(8) {
            0 | 1 => ("on", self.trigger()),
            2 => ("beside", self.trigger()),
            3 => ("on", "error(E)"),
            4 => (self.random.pick(&["on", "beside"]), "escalation(up)"),
            _ => return activity,
        };
        let event = self.node(body, "boundary", &format!("{position}({activity}) {trigger}"));
        if self.random.below(2) == 0 {
            self.after(body, &event, "end", "");
            return activity;
        }
        let merge = self.after(body, &activity, "xor", "");
        body.flow(&event, &merge);
        merge
    }

    fn leaf(&mut self, body: &mut Body, from: &str) -> String {
        match self.random.below(if self.has_events { 16 } else { 2 }) {
            0 | 8..11 => self.after(body, from, "task", ""),
            1 => self.after(body, from, "xor", ""),
            2 => {
                let trigger = self.trigger();
                self.after(body, from, "catch", trigger)
            }
            3 => {
                let trigger = self.random.pick(&OWN);
                self.after(body, from, "throw", trigger)
            }
            4 => {
                let task = self.after(body, from, "task", "");
                let handler = self.node(body, "user", "");
                self.node(body, "boundary", &format!("on({task}) undo() by({handler})"));
                task
            }
            5 => {
                let iteration = self
                    .random
                    .pick(&["together(n)", "together(2, until done)", "repeat(again)"]);
                self.after(body, from, "user", iteration)
            }
            6 => {
                let link = format!("link(to{})", self.count);
                self.after(body, from, "throw", &link);
                self.node(body, "catch", &link)
            }
            7 => {
                let maker = self.after(body, from, "user", "[completionQuantity=2]");
                self.after(body, &maker, "user", "[startQuantity=2]")
            }
            _ => {
                let task = self.after(body, from, "service", "");
                self.guard(body, task)
            }
        }
    }

    fn after(&mut self, body: &mut Body, from: &str, kind: &str, settings: &str) -> String {
        let id = self.node(body, kind, settings);
        body.flow(from, &id);
        id
    }
}
