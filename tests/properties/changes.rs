//! Migrations and modifications, made between any two steps.

use crate::cases::{Case, Reached, check};
use crate::driver::{Driver, INSTANCE, PLAIN, Pace};
use crate::generator::generate;
use crate::model::{Kind, Model, PROCESS};
use bpmn_wasm::{Diagnostic, Engine, Event, Migration, Modification, WaitKind};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// No token gets here. It comes first, so that each node, flow and expression of a copy has another index.
const UNREACHED: &str = "task:z0 -[f0]-> task:z1 -> z0\n";

/// In one case. A model that never rests has steps without end.
const CHANGES: usize = 12;

#[test]
fn migrating_to_a_renamed_copy_at_any_step_changes_no_later_event_but_for_the_names() {
    let required = "InstanceMigrated, parallel join, inclusive join, complex join, timer cycle, event-based gateway, \
        call activity, compensation handler, parallel multi-instance, standard loop, non-interrupting start, retry";
    check(64, true, required, |case, reached| {
        let own = own_ids(&case.model);
        let copy = rename(&case.model.notation(PROCESS), 'n', 'r', &|id| {
            own.contains(&id.to_string())
        });
        let pace = Pace {
            budget: case.budget,
            ..PLAIN
        };
        let [mut plain, mut moved] = [pace; 2].map(|pace| {
            let mut driver = Driver::new(&case.model, true, case.incidents, pace);
            driver.deploy(&format!("{UNREACHED}{copy}"));
            driver
        });
        let ways = [(2, 'n', 'r'), (1, 'r', 'n')].map(|(version, from, to)| {
            let in_letters = |id: &str, letter| rename(id, 'n', letter, &|_| true);
            let map = BTreeMap::from_iter(own.iter().map(|id| (in_letters(id, from), in_letters(id, to))));
            serde_json::from_value::<Migration>(json!({"version": version, "map": map, "force": true})).unwrap()
        });
        let (mut dice, mut changes_left) = (Dice::of(case), CHANGES);
        moved.interlude = Box::new(move |engine| {
            if let Some(instance) = engine.instance(INSTANCE)
                && changes_left > 0
                && dice.roll(4) == 0
            {
                changes_left -= 1;
                let way = &ways[instance.version as usize - 1];
                assert_eq!(engine.migrate(&[INSTANCE], way), [Ok(())]);
            }
        });
        let (mut expected, mut found) = (Vec::new(), Vec::new());
        for &roll in &case.rolls {
            expected.extend(plain.act(roll).1);
            let (action, events) = moved.act(roll);
            reached.count(&case.model, action, &events);
            found.extend(events);
        }
        let (expected, found) = (comparable(&expected), comparable(&found));
        for index in 0..expected.len().max(found.len()) {
            assert_eq!(expected.get(index), found.get(index));
        }
    });
}

#[test]
fn after_a_random_edit_or_modification_an_instance_is_untouched_or_sound_and_can_be_restored() {
    let required = "migrated, modified, skipped, UNMAPPED_ELEMENT, INCOMPATIBLE_ELEMENT, WOULD_DEADLOCK, NO_TOKEN, \
        CANNOT_START";
    check(64, true, required, |case, reached| {
        let pace = Pace {
            budget: case.budget * 4,
            restore_after: (case.restore_after == 1).then_some(1),
            by_store: case.restore_after == 1,
            ..PLAIN
        };
        let reached = RefCell::new(reached);
        let mut driver = Driver::new(&case.model, true, case.incidents, pace);
        let (mut dice, mut changes_left) = (Dice::of(case), CHANGES);
        driver.deploy(&edit_of(case, &mut dice));
        let reached = &reached;
        driver.interlude = Box::new(move |engine| {
            if changes_left > 0 && engine.instance(INSTANCE).is_some() && dice.roll(2) == 0 {
                changes_left -= 1;
                change_at_random(engine, &case.model, &mut dice, &mut reached.borrow_mut());
            }
        });
        for &roll in case.rolls.iter().take(CHANGES) {
            driver.act(roll);
        }
        driver.finish();
    });
}

/// The model within a sub-process, or with one of its dice thrown anew.
fn edit_of(case: &Case, dice: &mut Dice) -> String {
    let edited = if dice.roll(3) == 0 {
        let inside = case.model.notation(PROCESS);
        format!("start:y0 -> sub:y1 {{ {inside} }} -> user:y2; boundary:y3 beside(y1) after(PT1S)")
    } else {
        let mut thrown = case.dice.clone();
        if let Some(die) = thrown.get_mut(dice.roll(2 * case.model.nodes.len())) {
            *die = die.wrapping_add(1);
        }
        generate(&thrown, true).notation(PROCESS)
    };
    format!("{UNREACHED}{edited}")
}

fn change_at_random(engine: &mut Engine, model: &Model, dice: &mut Dice, reached: &mut Reached) {
    let waits = engine.waiting(&Default::default());
    let incident = waits.iter().find(|wait| matches!(wait.kind, WaitKind::Incident { .. }));
    if let Some(incident) = incident.filter(|_| dice.roll(2) == 0) {
        if engine.skip(&incident.id, Default::default()).is_ok() {
            reached.note("skipped");
        }
        return;
    }
    let force = dice.roll(3) > 0;
    if dice.roll(2) == 0 {
        let timers = ["keep", "recompute"][dice.roll(2)];
        let plan = json!({"version": 1 + dice.roll(2), "timers": timers, "force": force});
        let mut migration: Migration = serde_json::from_value(plan).unwrap();
        return attempt(engine, "migrated", reached, &mut |engine, dry_run| {
            migration.dry_run = dry_run;
            engine
                .migrate(&[INSTANCE], &migration)
                .remove(0)
                .err()
                .unwrap_or_default()
        });
    }
    let elements = own_ids(model);
    let wait_ids = Vec::from_iter(waits.iter().map(|wait| wait.id.clone()));
    let mut modification = Modification::default();
    modification.cancel = [dice.some_of(&wait_ids, 2), dice.some_of(&elements, 6)].concat();
    modification.start_before = dice.some_of(&elements, 1);
    modification.start_after = dice.some_of(&elements, 4);
    modification.within = dice.some_of(&wait_ids, 4).pop();
    modification.force = force;
    attempt(engine, "modified", reached, &mut |engine, dry_run| {
        modification.dry_run = dry_run;
        let refusal = engine.modify(INSTANCE, &modification).err();
        refusal.map(|error| error.diagnostics).unwrap_or_default()
    });
}

type Change<'a> = &'a mut dyn FnMut(&mut Engine, bool) -> Vec<Diagnostic>;

/// A restore checks the invariants of the state.
fn attempt(engine: &mut Engine, name: &str, reached: &mut Reached, change: Change<'_>) {
    let before = engine.snapshot();
    let foretold = change(engine, true);
    assert_eq!(engine.snapshot(), before, "a dry run has changed something");
    let diagnostics = change(engine, false);
    assert_eq!(diagnostics, foretold);
    match diagnostics.first() {
        Some(refusal) => {
            assert_eq!(engine.snapshot(), before, "a refusal has changed something");
            assert!(!refusal.message.contains("would not fit"), "{refusal}");
            reached.note(&refusal.code);
        }
        None => {
            engine.fork().restore(&engine.snapshot()).unwrap();
            reached.note(name);
        }
    }
}

struct Dice(u64);

impl Dice {
    fn of(case: &Case) -> Self {
        Self(case.dice.iter().map(|&die| u64::from(die)).sum())
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % sides
    }

    /// One of the ids, once in so many times, and else none.
    fn some_of(&mut self, ids: &[String], times: usize) -> Vec<String> {
        if ids.is_empty() || self.roll(times) > 0 {
            return Vec::new();
        }
        vec![ids[self.roll(ids.len())].clone()]
    }
}

/// The nodes and flows of the process under test, without those of the processes that it calls.
fn own_ids(model: &Model) -> Vec<String> {
    let is_own = |mut node: usize| {
        while model.nodes[node].word != "process" {
            node = model.nodes[node].scope;
        }
        node == PROCESS
    };
    let nodes = (0..model.nodes.len()).filter(|&node| model.nodes[node].kind != Kind::Process && is_own(node));
    let flows = model.flows.iter().filter(|flow| is_own(flow.from));
    let flow_ids = flows.map(|flow| format!("n{}-n{}", flow.from, flow.to));
    nodes.map(|node| format!("n{node}")).chain(flow_ids).collect()
}

/// Gives another first letter to each word such as `n7` that `is_meant`.
fn rename(text: &str, from: char, to: char, is_meant: &dyn Fn(&str) -> bool) -> String {
    let ends_word = |c: char| !c.is_alphanumeric();
    let renamed = text.split_inclusive(ends_word).map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        match word.strip_prefix(from).map(str::parse::<usize>) {
            Some(Ok(_)) if is_meant(word) => format!("{to}{}", &piece[1..]),
            _ => piece.to_string(),
        }
    });
    renamed.collect()
}

/// The events as they would be with the old names, and with no `instance.migrated` to take up a number.
fn comparable(events: &[Event]) -> Vec<Value> {
    let (mut kept, mut numbers) = (Vec::new(), BTreeMap::new());
    for event in events {
        let mut event: Value = serde_json::from_str(&rename(&json!(event).to_string(), 'r', 'n', &|_| true)).unwrap();
        if event["type"] == "instance.migrated" {
            continue;
        }
        numbers.insert(event["seq"].to_string(), kept.len());
        for field in ["seq", "activationId", "parentActivationId"] {
            event[field] = json!(numbers.get(&event[field].to_string()));
        }
        forget_positions(&mut event);
        kept.push(event);
    }
    kept
}

fn forget_positions(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| name != "line" && name != "column");
            fields.values_mut().for_each(forget_positions);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_positions),
        _ => {}
    }
}
