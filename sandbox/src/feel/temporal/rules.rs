//! What the current run knows of named time zones.
//!
//! For offsets that it lacks, it notes a need and goes on as if they were 0, so that one run finds most that it needs.

use crate::needs;
use crate::offsets::{Offsets, SPAN, within_rules};
use crate::wire::Need;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

type Changes = Vec<(i64, i32)>;

#[derive(Default)]
struct Known {
    own_zone: Option<Rc<str>>,
    /// By the zone's name and the span.
    changes: BTreeMap<String, BTreeMap<i64, Changes>>,
}

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::default();
}

/// Replaces all that is known.
pub fn provide(own_zone: Option<&str>, offsets: &[Offsets]) {
    let mut known = Known {
        own_zone: own_zone.map(Rc::from),
        changes: BTreeMap::new(),
    };
    for Offsets { zone, span, changes } in offsets.iter().cloned() {
        known.changes.entry(zone).or_default().insert(span, changes);
    }
    KNOWN.set(known);
}

/// The engine's zone, unless that is UTC.
pub fn own_zone() -> Option<Rc<str>> {
    KNOWN.with_borrow(|known| known.own_zone.clone())
}

pub fn exists(zone: &str) -> bool {
    offset_at(zone, 0).is_some()
}

/// In seconds, as the time is. It is `None` if there is no such zone.
pub fn offset_at(zone: &str, time: i64) -> Option<i32> {
    let time = within_rules(time);
    let span = time.div_euclid(SPAN);
    KNOWN.with_borrow_mut(|known| {
        let spans = known.changes.entry(zone.into()).or_default();
        let changes = spans.entry(span).or_insert_with(|| {
            needs::note(Need::Offsets(zone.into(), span));
            vec![(i64::MIN, 0)]
        });
        changes
            .iter()
            .rfind(|(from, _)| *from <= time)
            .map(|(_, offset)| *offset)
    })
}
