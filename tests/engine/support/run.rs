//! An engine under test, with everything that it has reported.

use super::*;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Plain,
    RestoreAfterAction,
    /// Through the records of a store.
    RestoreAfterStep,
}

pub struct Run {
    pub engine: Engine,
    /// The instance started last; assertions about "the instance" mean this one.
    pub id: String,
    pub events: Vec<Value>,
    pub jobs: Vec<Job>,
    pub cancelled_jobs: Vec<String>,
    pub outcomes: Vec<Outcome>,
    pub is_wrapped: bool,
    settings: Value,
    pace: Pace,
    store: BTreeMap<String, String>,
    traced: usize,
}

impl Run {
    pub fn new(settings: Value, pace: Pace) -> Self {
        let mut engine = Engine::new(options(settings.clone()));
        engine.subscribe_to_all();
        engine.load(&[]).unwrap();
        let (events, jobs, cancelled_jobs, outcomes) = Default::default();
        Self {
            engine,
            id: String::new(),
            events,
            jobs,
            cancelled_jobs,
            outcomes,
            is_wrapped: false,
            settings,
            pace,
            store: BTreeMap::new(),
            traced: 0,
        }
    }

    /// Gives the engine a command, and runs it until all tokens wait.
    pub fn act<T>(&mut self, command: impl FnOnce(&mut Engine) -> T) -> T {
        let answer = command(&mut self.engine);
        let stepwise = self.pace == Pace::RestoreAfterStep;
        let mut budget = if stepwise { 0 } else { u32::MAX };
        loop {
            let report = self.engine.run(budget);
            self.events.extend(report.events.iter().map(|event| json!(event)));
            self.jobs.extend(report.jobs);
            self.cancelled_jobs.extend(report.cancelled_jobs);
            self.outcomes.extend(report.outcomes);
            if self.pace != Pace::Plain {
                self.move_to_new_engine();
            }
            if !report.unfinished {
                if self.pace == Pace::Plain {
                    lists::check(&mut self.engine);
                }
                return answer;
            }
            budget = 1;
        }
    }

    fn move_to_new_engine(&mut self) {
        let snapshot = self.engine.snapshot();
        seeds::keep("snapshot", &snapshot);
        let changes = std::mem::replace(&mut self.engine, Engine::new(options(self.settings.clone()))).take_changes();
        if self.pace == Pace::RestoreAfterStep {
            for (key, value) in changes {
                match value {
                    Some(value) => self.store.insert(key, value),
                    None => self.store.remove(&key),
                };
            }
            seeds::keep_store(&self.store);
            self.engine
                .load(&Vec::from_iter(self.store.clone()))
                .unwrap_or_else(|error| panic!("{error}\n{:?}", self.store));
            assert_eq!(without_chains(&self.engine.snapshot()), without_chains(&snapshot));
        } else {
            self.engine
                .restore(&snapshot)
                .unwrap_or_else(|error| panic!("{error}\n{snapshot}"));
            assert_eq!(self.engine.snapshot(), snapshot);
        }
        self.engine.run(0);
        self.engine.subscribe_to_all();
        self.configure();
    }

    /// Pauses and handlers belong to an engine, and not to its snapshot.
    fn configure(&mut self) {
        let names = |setting: &str| {
            self.settings[setting]
                .as_str()
                .unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
        };
        self.engine.serve(&names("serve"));
        match names("pauseAt")[..] {
            ["all"] => self.engine.pause_everywhere(),
            ref ids => self.engine.pause_at(ids),
        }
    }

    #[track_caller]
    pub fn choose(&mut self, element: &str, flows: &str) -> &mut Self {
        let id = self.wait_id(element);
        self.act(|engine| engine.choose(&id, &flows.split_whitespace().collect::<Vec<_>>()))
            .unwrap();
        self
    }

    /// Cancels what still runs, and checks what must hold after every scenario.
    pub fn finish(mut self) -> Vec<Value> {
        while let Some(live) = self.engine.instances(None).first() {
            assert!(
                !self.waits_of(&live.id).is_empty() || self.engine.instances(None).len() > 1,
                "it awaits nothing"
            );
            self.act(|engine| engine.cancel(&live.id)).unwrap();
        }
        let stats = self.engine.stats();
        let saved: Value = serde_json::from_str(&self.engine.snapshot()).unwrap();
        let left = (stats.instances, stats.tracks, stats.waits, stats.timers);
        assert_eq!(
            left,
            (0, 0, 0, saved["timerStarts"].as_array().unwrap().len()),
            "ended instances leave nothing"
        );
        pairs::check(&self.events);
        self.events
    }

    pub fn deploy(&mut self, model: &str) -> Deployment {
        let options = serde_json::from_value(self.settings.clone()).unwrap();
        seeds::keep("reader", &bpmn(model));
        self.configure();
        self.act(|engine| engine.deploy(&bpmn(model), options))
            .unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn start(&mut self, given: Value) -> &mut Self {
        if !self.is_wrapped {
            return self.start_with("p", given, json!({}));
        }
        if self.waits_at("gate").is_empty() {
            self.start_with("p", json!({}), json!({}));
        }
        self.complete_with("gate", given)
    }

    pub fn start_with(&mut self, process: &str, given: Value, options: Value) -> &mut Self {
        let options = serde_json::from_value(options).unwrap();
        self.id = self
            .act(|engine| engine.start(process, variables(given), options))
            .unwrap();
        self
    }

    fn waits_of(&self, instance: &str) -> Vec<Wait> {
        self.engine
            .waiting(&serde_json::from_value(json!({"instanceId": instance})).unwrap())
    }

    /// The waits at an element, of all instances, oldest first.
    pub fn waits_at(&self, element: &str) -> Vec<Value> {
        let filter = serde_json::from_value(json!({"elementId": element})).unwrap();
        self.engine.waiting(&filter).iter().map(|wait| json!(wait)).collect()
    }

    #[track_caller]
    pub fn wait(&self, element: &str) -> Value {
        self.waits_at(element)
            .first()
            .cloned()
            .unwrap_or_else(|| panic!("nothing waits at {element}"))
    }

    #[track_caller]
    pub fn wait_id(&self, element: &str) -> String {
        self.wait(element)["id"].as_str().unwrap().into()
    }

    /// Completes the oldest wait at each of the elements in turn.
    #[track_caller]
    pub fn complete(&mut self, elements: &str) -> &mut Self {
        for element in elements.split_whitespace() {
            self.complete_with(element, Value::Null);
        }
        self
    }

    #[track_caller]
    pub fn complete_with(&mut self, element: &str, given: Value) -> &mut Self {
        let id = self.wait_id(element);
        self.act(|engine| engine.complete(&id, variables(given))).unwrap();
        self
    }

    #[track_caller]
    pub fn fail(&mut self, element: &str, code: Option<&str>) -> &mut Self {
        let (id, mut error) = (self.wait_id(element), JobError::default());
        (error.code, error.message) = (code.map(String::from), "it went wrong".into());
        self.act(|engine| engine.fail(&id, error)).unwrap();
        self
    }

    #[track_caller]
    pub fn retry(&mut self, element: &str) -> &mut Self {
        self.retry_with(element, json!({}))
    }

    pub fn retry_with(&mut self, element: &str, given: Value) -> &mut Self {
        let id = self.wait_id(element);
        self.act(|engine| engine.retry(&id, variables(given))).unwrap();
        self
    }

    pub fn set(&mut self, given: Value) -> &mut Self {
        let id = self.id.clone();
        self.act(|engine| engine.set_variables(&id, variables(given))).unwrap();
        self
    }

    pub fn try_publish(&mut self, fields: Value) -> Result<Receipt, Error> {
        let mut message: Message = serde_json::from_value(fields.clone()).unwrap();
        message.variables = variables(fields["variables"].clone());
        self.act(|engine| engine.publish(message))
    }

    /// Publishes a message as JavaScript would write it, and checks the receipt's outcome.
    #[track_caller]
    pub fn publish(&mut self, fields: Value, outcome: &str) -> Vec<String> {
        let receipt = self.try_publish(fields).unwrap();
        assert_eq!(json!(receipt.outcome), outcome);
        receipt.instance_ids
    }

    /// Publishes a message that something must take.
    #[track_caller]
    pub fn send(&mut self, name: &str) -> &mut Self {
        self.publish(json!({"message": name}), "delivered");
        self
    }

    pub fn signal_with(&mut self, name: &str, given: Value) -> Receipt {
        let mut signal = Signal::named(name);
        signal.variables = variables(given);
        self.act(|engine| engine.broadcast(signal)).unwrap()
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        self.signal_with(name, Value::Null);
        self
    }

    /// Goes from due time to due time.
    pub fn advance(&mut self, seconds: i64) -> &mut Self {
        let end = self.engine.now() + seconds * 1000;
        while let Some(due) = self.engine.next_due().filter(|&due| due < end) {
            self.act(|engine| engine.set_time(due));
        }
        self.act(|engine| engine.set_time(end));
        self
    }

    /// Jumps, as the clock does over a restart.
    pub fn sleep(&mut self, seconds: i64) -> &mut Self {
        self.act(|engine| engine.set_time(engine.now() + seconds * 1000));
        self
    }

    /// The elements that completed since the last look, with `!` before those that were cancelled.
    pub fn trace(&mut self) -> String {
        let new = &self.events[std::mem::replace(&mut self.traced, self.events.len())..];
        let ended = new.iter().filter_map(|event| match event["type"].as_str()? {
            "element.completed" => Some(event["elementId"].as_str()?.to_string()),
            "element.cancelled" => Some(format!("!{}", event["elementId"].as_str()?)),
            _ => None,
        });
        ended.filter(|id| !self.is_wrapping(id)).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn ran(&mut self, expected: &str) -> &mut Self {
        assert_eq!(self.trace(), expected);
        self
    }

    /// The elements at which anything waits, oldest wait first.
    #[track_caller]
    pub fn awaits(&mut self, expected: &str) -> &mut Self {
        assert_eq!(self.open_waits().join(" "), expected);
        self
    }

    pub fn open_waits(&self) -> Vec<String> {
        let waits = self.engine.waiting(&WaitFilter::default());
        waits
            .into_iter()
            .map(|wait| wait.element_id)
            .filter(|id| !self.is_wrapping(id))
            .collect()
    }

    fn is_wrapping(&self, element: &str) -> bool {
        self.is_wrapped && ["wrapper", "gate", "body"].contains(&element)
    }

    /// Completes the wait of one iteration.
    #[track_caller]
    pub fn complete_iteration(&mut self, element: &str, ordinal: u32, given: Value) -> &mut Self {
        let wait = self
            .waits_at(element)
            .into_iter()
            .find(|wait| wait["iteration"] == ordinal)
            .unwrap();
        self.act(|engine| engine.complete(wait["id"].as_str().unwrap(), variables(given)))
            .unwrap();
        self
    }

    pub fn events_of(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["type"] == kind).collect()
    }

    /// One field of each event of a type.
    pub fn field(&self, kind: &str, name: &str) -> Value {
        self.events_of(kind).iter().map(|event| event[name].clone()).collect()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcomes
            .iter()
            .rev()
            .find(|outcome| outcome.instance_id == self.id)
    }

    pub fn variables(&self) -> Value {
        json!(
            self.engine
                .variables(&self.id)
                .unwrap_or_else(|_| self.outcome().unwrap().variables.clone())
        )
    }

    #[track_caller]
    pub fn has(&mut self, expected: Value) -> &mut Self {
        assert_eq!(self.variables(), expected);
        self
    }

    #[track_caller]
    pub fn ended(&mut self, status: Status) -> &mut Self {
        assert_eq!(
            self.outcome().map(|outcome| outcome.status),
            Some(status),
            "{:?}",
            self.outcome()
        );
        self
    }

    #[track_caller]
    pub fn completed(&mut self) -> &mut Self {
        if self.is_wrapped {
            assert_eq!(
                self.events
                    .iter()
                    .rfind(|event| event["elementId"] == "body" && event["type"] != "track.ended")
                    .unwrap()["type"],
                "element.completed"
            );
            return self;
        }
        self.ended(Status::Completed)
    }

    /// Gives the fault's message.
    #[track_caller]
    pub fn failed(&mut self, code: &str, element: &str) -> String {
        let error = self.ended(Status::Failed).outcome().unwrap().error.clone().unwrap();
        assert_eq!(
            (&*error.code, error.element_id.as_deref()),
            (code, Some(element)),
            "{error}"
        );
        error.message
    }
}

/// An instance is not written again just because another on its chain has made a step.
fn without_chains(snapshot: &str) -> Value {
    let mut snapshot: Value = serde_json::from_str(snapshot).unwrap();
    snapshot["instances"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|instance| instance["chain"] = Value::Null);
    snapshot
}
