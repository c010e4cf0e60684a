//! Drives an engine by random actions, at a given pace.

use crate::ledger::Ledger;
use crate::model::{CODES, FLAGS, Kind, Model, PROCESS, node_of};
use crate::notation::bpmn;
use bpmn_wasm::{Engine, Event, JobError, Message, MoveKind, Options, Signal, StartOptions, Variables, WaitKind};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const INSTANCE: &str = "main";

pub type Flags = [bool; FLAGS];
/// The dice for one action: what to do, to which wait, and with which flags.
pub type Roll = (u8, u8, Flags);

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Start(Flags),
    Complete {
        node: usize,
        flags: Option<Flags>,
    },
    Fail {
        node: usize,
        code: Option<usize>,
    },
    Set(Flags),
    Cancel,
    /// Beyond the oracle.
    Wild(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub budget: u32,
    /// In each action, the state moves to a new engine after so many runs, or else once all tokens wait.
    pub restore_after: Option<u32>,
    /// The new engine is opened from the records of a store, and not from a snapshot.
    pub by_store: bool,
    /// Each action is run by `step` on a fork of the engine.
    pub by_moves: bool,
}

pub const PLAIN: Pace = Pace {
    budget: u32::MAX,
    restore_after: None,
    by_store: false,
    by_moves: false,
};

pub struct Driver<'a> {
    model: &'a Model,
    wild: bool,
    options: Options,
    pace: Pace,
    engine: Engine,
    /// Is called before each run of the engine.
    pub interlude: Box<dyn FnMut(&mut Engine) + 'a>,
    ledger: Ledger,
    store: BTreeMap<String, String>,
}

fn variables(flags: Flags) -> Variables {
    let mut variables = Variables::default();
    for (index, &flag) in flags.iter().enumerate() {
        variables.set(&format!("f{index}"), flag);
    }
    // It is large enough to be shared by the calls, iterations and completions that hold it.
    variables.set("large", vec![flags; 100].concat());
    variables
}

impl<'a> Driver<'a> {
    pub fn new(model: &'a Model, wild: bool, incidents: bool, pace: Pace) -> Self {
        // Low limits cut short the wild models that never rest.
        let limits = if wild {
            json!({"stepsWithoutWait": 100, "tracksPerInstance": 60})
        } else {
            json!({})
        };
        let options = json!({"onFault": if incidents { "incident" } else { "fail" }, "limits": limits});
        let options: Options = serde_json::from_value(options).unwrap();
        let mut engine = Engine::new(options.clone());
        engine.subscribe_to_all();
        engine.load(&[]).unwrap();
        engine
            .deploy(&bpmn(&model.notation(PROCESS)), Default::default())
            .unwrap_or_else(|error| panic!("{error}"));
        Self {
            model,
            wild,
            options,
            pace,
            engine,
            interlude: Box::new(|_| {}),
            ledger: Ledger::default(),
            store: BTreeMap::new(),
        }
    }

    /// Instances still start on the first version.
    pub fn deploy(&mut self, notation: &str) {
        self.engine
            .deploy(&bpmn(notation), Default::default())
            .unwrap_or_else(|error| panic!("{error}"));
    }

    pub fn waits(&self) -> Vec<usize> {
        self.engine
            .waiting(&Default::default())
            .iter()
            .map(|wait| node_of(&wait.element_id))
            .collect()
    }

    pub fn act(&mut self, roll: Roll) -> (Action, Vec<Event>) {
        (self.command(roll), self.run())
    }

    /// Cancels what still runs.
    pub fn finish(mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.interlude = Box::new(|_| {});
        while let Some(live) = self.engine.instances(None).first() {
            self.engine.cancel(&live.id).unwrap();
            events.extend(self.run());
        }
        events
    }

    fn command(&mut self, (what, which, flags): Roll) -> Action {
        let (engine, name) = (&mut self.engine, usize::from(which % 2));
        if engine.instance(INSTANCE).is_none() {
            return self.start(flags);
        }
        let mut waits = engine.waiting(&Default::default());
        waits.retain(|wait| !matches!(wait.kind, WaitKind::Join { .. }));
        let wait = waits.get(usize::from(which) % waits.len().max(1));
        match (what % if self.wild { 44 } else { 32 }, wait) {
            (32..35, _) => {
                engine.broadcast(Signal::named(&format!("s{name}"))).unwrap();
                Action::Wild("broadcast")
            }
            (35..38, _) => {
                let mut message = Message::named(&format!("m{name}"));
                (message.key, message.variables) = (Some("k".into()), variables(flags));
                engine.publish(message).unwrap();
                Action::Wild("publish")
            }
            (38.., _) => {
                engine.set_time(engine.now() + i64::from(which) * 10);
                Action::Wild("advance")
            }
            (31, _) | (_, None) => {
                engine.cancel(INSTANCE).unwrap();
                Action::Cancel
            }
            (28..31, _) => {
                engine.set_variables(INSTANCE, variables(flags)).unwrap();
                Action::Set(flags)
            }
            (_, Some(wait)) if matches!(wait.kind, WaitKind::Incident { .. }) => {
                engine.retry(&wait.id, Default::default()).unwrap();
                Action::Wild("retry")
            }
            (24..28, Some(wait)) if matches!(wait.kind, WaitKind::Job { .. } | WaitKind::User { .. }) => {
                let (code, mut error) = ([Some(0), Some(1), None][usize::from(what) % 3], JobError::default());
                error.code = code.map(|code| CODES[code].into());
                engine.fail(&wait.id, error).unwrap();
                Action::Fail {
                    node: node_of(&wait.element_id),
                    code,
                }
            }
            (side, Some(wait)) => {
                let flags = (side >= 16).then_some(flags);
                engine
                    .complete(&wait.id, flags.map(variables).unwrap_or_default())
                    .unwrap();
                Action::Complete {
                    node: node_of(&wait.element_id),
                    flags,
                }
            }
        }
    }

    fn start(&mut self, flags: Flags) -> Action {
        let (mut given, mut options) = (variables(flags), StartOptions::default());
        for (index, _) in self
            .model
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.kind == Kind::Counter)
        {
            given.set(&format!("c{index}"), 0);
        }
        given.set("key", "k");
        // So many variables make a store keep the instance in several records.
        if flags[0] && self.wild {
            for index in 0..20 {
                given.set(&format!("filler{index}"), "x".repeat(450));
            }
        }
        (options.id, options.key) = (Some(INSTANCE.into()), Some("k".into()));
        options.version = Some(1);
        self.engine.start("p", given, options).unwrap();
        Action::Start(flags)
    }

    fn run(&mut self) -> Vec<Event> {
        if self.pace.by_moves {
            self.step_a_fork();
        }
        let mut events = Vec::new();
        for runs in 1..100_000 {
            (self.interlude)(&mut self.engine);
            let report = self.engine.run(self.pace.budget);
            assert!(!(self.pace.by_moves && report.unfinished), "a move was not listed");
            events.extend(report.events);
            if self.pace.by_store {
                self.write_store();
            }
            if self
                .pace
                .restore_after
                .is_some_and(|after| runs == after || (runs < after && !report.unfinished))
            {
                self.move_to_new_engine();
            }
            if !report.unfinished {
                self.ledger.check(&events, &self.engine);
                return events;
            }
        }
        panic!("the engine does not come to rest");
    }

    fn step_a_fork(&mut self) {
        let (before, mut fork) = (self.engine.snapshot(), self.engine.fork());
        while let Some(next) = fork.moves(&[]).first()
            && (next.kind == MoveKind::Token || next.due.is_some_and(|due| due <= fork.now()))
        {
            fork.step(next).unwrap();
        }
        assert_eq!(self.engine.snapshot(), before, "the fork has changed its original");
        self.engine = fork;
    }

    /// Checks that an engine which is opened after this write equals the one that wrote.
    fn write_store(&mut self) {
        for (key, text) in self.engine.take_changes() {
            match text {
                Some(text) => self.store.insert(key, text),
                None => self.store.remove(&key),
            };
        }
        let mut opened = self.open_store();
        assert_eq!(without_chains(&opened), without_chains(&self.engine));
        assert_eq!(
            opened.take_changes(),
            [],
            "the store holds records that nothing refers to"
        );
    }

    fn open_store(&self) -> Engine {
        let mut engine = Engine::new(self.options.clone());
        engine
            .load(&Vec::from_iter(self.store.clone()))
            .unwrap_or_else(|error| panic!("{error}"));
        engine
    }

    fn move_to_new_engine(&mut self) {
        if self.pace.by_store {
            self.engine = self.open_store();
        } else {
            let snapshot = self.engine.snapshot();
            self.engine = Engine::new(self.options.clone());
            self.engine.restore(&snapshot).unwrap_or_else(|error| panic!("{error}"));
        }
        self.engine.subscribe_to_all();
    }
}

/// An instance is not written again just because another on its chain has made a step.
fn without_chains(engine: &Engine) -> Value {
    let mut snapshot: Value = serde_json::from_str(&engine.snapshot()).unwrap();
    for instance in snapshot["instances"].as_array_mut().unwrap() {
        instance["chain"] = Value::Null;
    }
    snapshot
}
