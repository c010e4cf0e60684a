//! The indexes behind `find` and `tasks` must agree with the records, whatever has happened.

use super::*;
use std::collections::BTreeMap;

/// Larger states are left to the tests of the queries.
const MAX_WAITS: usize = 50;

pub fn check(engine: &mut Engine) {
    if engine.stats().waits > MAX_WAITS {
        return;
    }
    let waits = Vec::from_iter(engine.waiting(&WaitFilter::default()).iter().map(|wait| json!(wait)));
    let mut expected = BTreeMap::<String, Vec<String>>::new();
    for always in [json!({}), json!({"hasIncident": true}), json!({"hasIncident": false})] {
        expected.insert(always.to_string(), Vec::new());
    }
    for instance in engine.instances(None) {
        let own = Vec::from_iter(waits.iter().filter(|wait| wait["instanceId"] == instance.id));
        let mut filters = vec![
            json!({}),
            json!({"processId": instance.process_id}),
            json!({"version": instance.version}),
            json!({"hasIncident": own.iter().any(|wait| wait["kind"] == "incident")}),
        ];
        filters.extend(own.iter().map(|wait| json!({"waitingAt": wait["elementId"]})));
        for filter in filters {
            expected
                .entry(filter.to_string())
                .or_default()
                .push(instance.id.clone());
        }
    }
    for (filter, mut ids) in expected {
        let page = engine.find(&serde_json::from_str(&filter).unwrap(), usize::MAX);
        let mut found = Vec::from_iter(page.items.into_iter().map(|item| item.id));
        found.sort();
        ids.sort();
        ids.dedup();
        assert_eq!(found, ids, "find({filter})");
    }
    let tasks = engine.tasks(&TaskFilter::default(), usize::MAX).items;
    assert_eq!(
        Vec::from_iter(tasks.iter().map(|task| json!(task.wait))),
        Vec::from_iter(waits.into_iter().filter(|wait| wait["kind"] == "user"))
    );
}
