//! What a store is given, and what an engine makes of damaged records.

use crate::support::*;
use std::collections::BTreeMap;

const CALLS: &str = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <process id="p"><callActivity id="a" calledElement="c">
    <multiInstanceLoopCharacteristics><loopCardinality>30</loopCardinality></multiInstanceLoopCharacteristics>
  </callActivity></process>
  <process id="c"><userTask id="w"/></process></definitions>"#;

fn iterations(is_sequential: bool) -> String {
    format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
          <serviceTask id="a"><multiInstanceLoopCharacteristics isSequential="{is_sequential}">
            <loopDataInputRef>xs</loopDataInputRef><loopDataOutputRef>ys</loopDataOutputRef>
            <inputDataItem name="x"/><outputDataItem name="y"/></multiInstanceLoopCharacteristics></serviceTask>
          <boundaryEvent id="b" attachedToRef="a"><compensateEventDefinition/></boundaryEvent>
          <serviceTask id="undo" isForCompensation="true"/><association sourceRef="b" targetRef="undo"/>
          <endEvent id="e"><compensateEventDefinition/></endEvent><sequenceFlow id="f" sourceRef="a" targetRef="e"/>
        </process></definitions>"#
    )
}

struct Stored {
    engine: Engine,
    records: BTreeMap<String, String>,
    written_bytes: usize,
    jobs: Vec<Job>,
    outcomes: Vec<Outcome>,
}

impl Stored {
    fn open(records: BTreeMap<String, String>, on_damaged: &str) -> Result<Self, Error> {
        let mut engine = Engine::new(options(json!({"onDamaged": on_damaged})));
        engine.load(&Vec::from_iter(records.clone()))?;
        Ok(Self {
            engine,
            records,
            written_bytes: 0,
            jobs: Vec::new(),
            outcomes: Vec::new(),
        })
    }

    fn with(document: &str) -> Self {
        let mut stored = Self::open(BTreeMap::new(), "refuse").unwrap();
        stored.act(|engine| engine.deploy(document, Default::default()).unwrap());
        stored
    }

    fn act<T>(&mut self, command: impl FnOnce(&mut Engine) -> T) -> T {
        let answer = command(&mut self.engine);
        let report = self.engine.run(u32::MAX);
        self.jobs.extend(report.jobs);
        self.outcomes.extend(report.outcomes);
        for (key, text) in self.engine.take_changes() {
            self.written_bytes += key.len() + text.as_ref().map_or(0, String::len);
            match text {
                Some(text) => self.records.insert(key, text),
                None => self.records.remove(&key),
            };
        }
        if self.records.len() < 100 {
            seeds::keep_store(&self.records);
        }
        answer
    }

    fn start(&mut self, process: &str, id: &str, given: Value) {
        let options = serde_json::from_value(json!({"id": id})).unwrap();
        self.act(|engine| engine.start(process, variables(given), options).unwrap());
    }

    fn reopened(&self) -> Self {
        Self::open(self.records.clone(), "refuse").unwrap()
    }

    fn finish_tasks(&mut self) {
        for wait in self.engine.waiting(&WaitFilter::default()) {
            self.act(|engine| engine.complete(&wait.id, Variables::default()).unwrap());
        }
    }

    fn keys(&self, kind: &str) -> Vec<String> {
        self.records
            .keys()
            .filter(|key| key.starts_with(kind))
            .cloned()
            .collect()
    }

    #[track_caller]
    fn holds_only_documents(&self) {
        let others: Vec<_> = self
            .records
            .keys()
            .filter(|key| !key.starts_with("document:"))
            .collect();
        assert_eq!(others, ["engine"]);
    }
}

#[test]
fn a_value_is_stored_once_for_all_that_hold_it_and_goes_with_the_last() {
    let large = "x".repeat(100_000);
    let mut stored = Stored::with(CALLS);
    stored.start("p", "main", json!({"large": large}));
    assert_eq!(stored.keys("value:").len(), 1);
    assert_eq!(stored.engine.snapshot().matches(&large).count(), 1);

    let mut stored = stored.reopened();
    stored.finish_tasks();
    assert!(stored.written_bytes < large.len(), "it was written again");
    assert_eq!(
        stored.outcomes.last().unwrap().variables.get("large"),
        Some(&json!(large))
    );
    stored.holds_only_documents();
}

#[test]
fn ten_times_the_iterations_write_about_ten_times_the_bytes() {
    for is_sequential in [false, true] {
        let bytes = [100, 1000].map(|count| {
            let mut stored = Stored::with(&iterations(is_sequential));
            stored.start("p", "main", json!({"xs": Vec::from_iter(0..count)}));
            while let Some(job) = stored.jobs.pop() {
                let result = if job.element_id == "a" {
                    json!({"y": job.variables.get("x")})
                } else {
                    json!({})
                };
                stored.act(|engine| engine.complete(&job.id, variables(result)).unwrap());
            }
            assert_eq!(
                stored.outcomes[0].variables.get("ys"),
                Some(&json!(Vec::from_iter(0..count)))
            );
            stored.holds_only_documents();
            stored.written_bytes
        });
        assert!(bytes[1] < 12 * bytes[0], "{bytes:?}");
    }
}

#[test]
fn a_store_opens_at_each_step_of_gathering_and_undoing() {
    for is_sequential in [false, true] {
        let mut stored = Stored::with(&iterations(is_sequential));
        stored.start(
            "p",
            "main",
            json!({"xs": Vec::from_iter(0..20), "large": "x".repeat(600)}),
        );
        let mut undone = Vec::new();
        while let Some(job) = stored.engine.jobs().into_iter().next() {
            if job.element_id == "undo" {
                undone.push(job.variables.get("x").cloned());
            }
            // Some elements are large.
            let element = "y".repeat(stored.records.len() % 2 * 600);
            stored.act(|engine| engine.complete(&job.id, variables(json!({"y": element}))).unwrap());
            let (before, reopened) = (stored.engine.snapshot(), stored.reopened());
            assert_eq!(reopened.engine.snapshot(), before);
            stored = reopened;
        }
        assert_eq!(json!(undone), json!(Vec::from_iter((0..20).rev())));
        stored.holds_only_documents();
    }
}

#[test]
fn one_of_many_variables_is_written_without_the_others() {
    let mut stored = Stored::with(CALLS);
    stored.start(
        "c",
        "main",
        (0..5000).map(|number| (format!("v{number}"), json!(number))).collect(),
    );
    stored.written_bytes = 0;
    stored.act(|engine| {
        engine
            .set_variables("main", variables(json!({"v77": "new", "added": 1})))
            .unwrap()
    });
    assert!(stored.written_bytes < 2000, "{}", stored.written_bytes);
    assert_eq!(stored.reopened().engine.snapshot(), stored.engine.snapshot());
    stored.finish_tasks();
    stored.holds_only_documents();
}

#[test]
fn a_group_that_has_lost_a_variable_is_refused() {
    let mut stored = Stored::with(CALLS);
    let many = (0..5000).map(|number| (format!("v{number}"), json!(number)));
    stored.start("c", "main", many.collect());
    let group = stored.records.get_mut("variables:1:0").unwrap();
    *group = group.replace(r#""v4":4,"#, "");
    let error = Stored::open(stored.records, "refuse").err().unwrap();
    assert_eq!(error.details["record"], "variables:1:1");
}

#[test]
fn a_restore_replaces_every_record() {
    let mut stored = Stored::with(CALLS);
    let empty = stored.engine.snapshot();
    stored.start("p", "main", json!({"large": "x".repeat(1000)}));
    let busy = stored.engine.snapshot();
    for snapshot in [&busy, &empty, &busy, &empty] {
        stored.act(|engine| engine.restore(snapshot).unwrap());
        assert_eq!(&stored.reopened().engine.snapshot(), snapshot);
    }
    stored.holds_only_documents();
}

#[test]
fn a_store_of_format_1_is_rewritten_only_where_it_changes() {
    let old: BTreeMap<String, String> = serde_json::from_str(include_str!("../fixtures/format-1/store.json")).unwrap();
    let mut stored = Stored::open(old, "refuse").unwrap();
    assert_eq!(stored.engine.take_changes(), []);
    // One of its tokens is ready to move.
    stored.act(|_| ());
    let old = stored.records.clone();

    stored.act(|engine| {
        engine
            .set_variables("order", variables(json!({"large": "x".repeat(1000)})))
            .unwrap()
    });
    let changed: Vec<_> = stored
        .records
        .iter()
        .filter(|&(key, text)| old.get(key) != Some(text))
        .collect();
    let kinds: Vec<_> = changed.iter().map(|(key, _)| key.split(':').next().unwrap()).collect();
    assert_eq!(kinds, ["engine", "instance", "value"]);
    assert!(stored.records["engine"].contains(r#""format":2"#));
    assert_eq!(
        stored.reopened().engine.waiting(&WaitFilter::default()),
        stored.engine.waiting(&WaitFilter::default())
    );
}

fn family_and_neighbour() -> Stored {
    let mut stored = Stored::with(CALLS);
    stored.start("p", "main", json!({"large": "x".repeat(1000)}));
    stored.start("c", "neighbour", json!({"other": "y".repeat(1000)}));
    stored
}

#[test]
fn a_damaged_record_is_named_with_its_instance() {
    let stored = family_and_neighbour();
    for key in ["instance:1", "track:1:5", "value:1"] {
        let mut records = stored.records.clone();
        records.get_mut(key).unwrap().truncate(30);
        let error = Stored::open(records, "refuse").err().unwrap();
        assert_eq!(error.code, ErrorCode::InvalidSnapshot);
        assert_eq!(json!(error.details), json!({"instanceId": "main", "record": key}));
        assert!(
            error.message.contains(key) && error.message.contains("'main'"),
            "{error}"
        );
    }
}

#[test]
fn a_record_under_the_wrong_key_is_refused() {
    let mut records = family_and_neighbour().records;
    let text = records.remove("track:1:5").unwrap();
    records.insert("track:1:500".into(), text);
    let error = Stored::open(records, "refuse").err().unwrap();
    assert_eq!(error.details["record"], "track:1:500");
}

#[test]
fn whichever_record_of_a_family_is_damaged_or_missing_the_rest_runs_and_a_repair_brings_it_back() {
    let whole = family_and_neighbour().records;
    for (key, is_missing) in ["instance:1", "instance:7", "track:1:5", "value:1"]
        .into_iter()
        .flat_map(|key| [(key, false), (key, true)])
    {
        let mut records = whole.clone();
        match is_missing {
            true => records.remove(key),
            false => records.insert(key.into(), "{".into()),
        };
        let mut stored = Stored::open(records, "setAside").unwrap();
        assert!(stored.engine.set_aside().len() >= 30, "{key}");
        assert_eq!(
            json!(stored.engine.instances(None)),
            json!([{"id": "neighbour", "processId": "c", "version": 1}])
        );
        stored.start("c", "new", json!({"large": "z".repeat(1000)}));
        stored.finish_tasks();
        assert_eq!(stored.outcomes.len(), 2);

        stored.records.insert(key.into(), whole[key].clone());
        let mut repaired = stored.reopened();
        repaired.finish_tasks();
        assert_eq!(repaired.outcomes.last().unwrap().instance_id, "main");
        repaired.holds_only_documents();
    }
}

#[test]
fn the_jobs_of_a_large_store_are_offered_over_several_reports() {
    let mut stored = Stored::with(&bpmn("service:t"));
    for number in 0..5 {
        stored.start("p", &number.to_string(), json!({"large": "x".repeat(6 << 20)}));
    }
    let mut engine = stored.reopened().engine;
    let reports = [engine.run(u32::MAX), engine.run(u32::MAX)];
    assert_eq!(
        reports.map(|report| (report.jobs.len(), report.unfinished)),
        [(3, true), (2, false)]
    );
}
