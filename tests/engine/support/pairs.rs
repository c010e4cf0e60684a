//! Whatever the events begin, they must end, once.

use super::*;
use std::collections::BTreeSet;

/// An instance, something of it that is open, and the element that this is in.
type Open = (String, String, String);

pub fn check(events: &[Value]) {
    let mut open = BTreeSet::<Open>::new();
    for event in events {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_string();
        let (instance, track) = (text(&event["instanceId"]), text(&event["trackId"]));
        let kind = event["type"].as_str().unwrap();
        let (what, element) = match kind {
            "element.entered" | "element.completed" | "element.cancelled" => (track, text(&event["elementId"])),
            "iterations.started" | "iterations.completed" | "iterations.cancelled" => {
                (format!("all of {track}"), String::new())
            }
            "track.started" | "track.ended" | "track.merged" => (track, String::new()),
            "wait.opened" => (text(&event["wait"]["id"]), String::new()),
            "wait.closed" => (text(&event["waitId"]), String::new()),
            "instance.migrated" => {
                let rename = |(owner, what, element): Open| match event["map"].get(&element) {
                    Some(new_id) if owner == instance => (owner, what, text(new_id)),
                    _ => (owner, what, element),
                };
                open = open.into_iter().map(rename).collect();
                continue;
            }
            _ => continue,
        };
        if kind == "element.entered" || kind == "iterations.started" {
            assert_eq!(event["activationId"], event["seq"]);
        }
        let key = (instance, what, element);
        let begins = [".entered", ".started", ".opened"]
            .iter()
            .any(|end| kind.ends_with(end));
        let is_in_turn = if begins { open.insert(key) } else { open.remove(&key) };
        assert!(is_in_turn, "out of turn: {event}");
    }
    assert!(open.is_empty(), "begun and never ended: {open:?}");
}
