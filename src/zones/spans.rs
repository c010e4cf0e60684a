//! Lists the offsets of a zone for the sandbox, which has no rules of its own.

use super::TimeZone;
use bpmn_wasm_sandbox::offsets::{Offsets, SPAN, within_rules};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// No zone changes its offset twice within this time, which is about three days.
const STEADY: i64 = SPAN / 32;
const MAX_KEPT: usize = 4096;

thread_local! {
    /// By the zone's name and the span.
    static KEPT: RefCell<FxHashMap<(String, i64), Offsets>> = RefCell::default();
}

pub fn offsets(name: &str, span: i64) -> Offsets {
    KEPT.with_borrow_mut(|kept| {
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        let offsets = kept.entry((name.into(), span)).or_insert_with(|| Offsets {
            zone: name.into(),
            span,
            changes: TimeZone::named(name).map_or(Vec::new(), |zone| changes(&zone, span)),
        });
        offsets.clone()
    })
}

fn changes(zone: &TimeZone, span: i64) -> Vec<(i64, i32)> {
    let start = within_rules(span.saturating_mul(SPAN)).div_euclid(SPAN) * SPAN;
    let mut offset = zone.short_offset_at(start);
    let mut changes = vec![(start, offset)];
    for step in 1..=SPAN / STEADY {
        let time = start + step * STEADY;
        let later = zone.short_offset_at(time);
        if later != offset {
            changes.push((zone.change_between(time - STEADY, time), later));
            offset = later;
        }
    }
    changes
}
