//! What a release has stored must open whole in every later one. The fixtures are never written again.

use crate::support::*;
use std::collections::BTreeMap;

/// Each fixture holds the same moment, with something of every kind of record.
const SNAPSHOTS: [&str; 1] = [include_str!("../fixtures/format-1/snapshot.json")];
const STORES: [&str; 1] = [include_str!("../fixtures/format-1/store.json")];

fn engines() -> impl Iterator<Item = Engine> {
    let restored = SNAPSHOTS.map(|snapshot| {
        let mut engine = Engine::new(Options::default());
        engine.restore(snapshot).unwrap();
        engine
    });
    let loaded = STORES.map(|records| {
        let mut engine = Engine::new(Options::default());
        engine
            .load(&Vec::from_iter(
                serde_json::from_str::<BTreeMap<_, _>>(records).unwrap(),
            ))
            .unwrap();
        engine
    });
    restored.into_iter().chain(loaded)
}

#[test]
fn every_wait_is_there_as_it_was() {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/format-1/waits.json")).unwrap();
    for engine in engines() {
        let mut waits = json!(engine.waiting(&WaitFilter::default()));
        // What a join lacks is worked out, and not stored.
        for wait in waits.as_array_mut().unwrap() {
            wait.as_object_mut().unwrap().retain(|field, _| field != "lacks");
        }
        assert_eq!(waits, expected);
    }
}

#[test]
fn messages_ids_decisions_and_timer_starts_are_there() {
    for mut engine in engines() {
        let mut repeated = Message::named("early");
        repeated.id = Some("m1".into());
        assert_eq!(engine.publish(repeated).unwrap().outcome, Publication::Duplicate);
        assert_eq!(engine.decide("double", &variables(json!({"n": 2}))).unwrap(), json!(4));
        assert_eq!((engine.stats().inbox, engine.now()), (1, 1000));
        engine.set_time(86_400_000);
        assert_eq!(
            engine
                .run(u32::MAX)
                .outcomes
                .iter()
                .filter(|outcome| outcome.variables.get("daily").is_some())
                .count(),
            1
        );
    }
}

#[test]
fn the_work_can_be_finished() {
    for mut engine in engines() {
        engine.set_variables("order", variables(json!({"ok": true}))).unwrap();
        let mut outcomes = engine.run(u32::MAX).outcomes;
        let is_work =
            |wait: &Wait| !matches!(wait.kind, WaitKind::Join { .. }) && !wait.element_id.starts_with("guard");
        while let Some(wait) = engine.waiting(&WaitFilter::default()).into_iter().find(is_work) {
            match &wait.kind {
                WaitKind::Incident { .. } => engine.retry(&wait.id, Default::default()),
                WaitKind::Choice { flows, .. } => engine.choose(&wait.id, &[&flows[0]]),
                _ => engine.complete(&wait.id, variables(json!({"result": wait.element_id}))),
            }
            .unwrap();
            outcomes.extend(engine.run(u32::MAX).outcomes);
        }
        assert!(
            outcomes.iter().all(|outcome| outcome.status == Status::Completed),
            "{outcomes:?}"
        );
        let order = &outcomes
            .iter()
            .find(|outcome| outcome.instance_id == "order")
            .unwrap()
            .variables;
        assert_eq!(
            (order.get("results"), order.get("undone")),
            (Some(&json!(["first", "each"])), Some(&json!([2, 1])))
        );
        assert_eq!(engine.stats().instances, 0);
    }
}
