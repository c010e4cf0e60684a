//! Boundary events and event sub-processes.

use crate::model::{Coded, Kind, NodeIx, Process, Trigger};
use crate::read::Findings;
use rustc_hash::FxHashSet;

pub fn check(process: &Process, findings: &mut Findings) {
    refuse_rivals(process, &process.body.handlers, findings);
    for node in &process.nodes {
        refuse_rivals(process, &node.boundaries, findings);
        refuse_rivals(process, &node.body.handlers, findings);
        if matches!(node.kind, Kind::EventSubProcess) && node.body.start_events.len() != 1 {
            findings.error(
                "INVALID_EVENT",
                &node.place,
                "an event sub-process needs exactly one start event",
            );
        }
    }
}

/// Of two interrupting handlers for one event in one place, the second could never run.
fn refuse_rivals(process: &Process, handlers: &[NodeIx], findings: &mut Findings) {
    let text = |expression: usize| &*process.programs[expression].text;
    let code = |coded: &Coded| coded.code.map_or("", text);
    let mut taken = FxHashSet::default();
    for &handler in handlers {
        let node = &process.nodes[handler];
        if !node.interrupting || node.parallel_multiple {
            continue;
        }
        for trigger in &node.triggers {
            let (kind, name) = match trigger {
                Trigger::Message(message) => ("message", text(message.name)),
                Trigger::Signal(signal) => ("signal", text(signal.name)),
                Trigger::Error(error) => ("error", code(error)),
                Trigger::Escalation(escalation) => ("escalation", code(escalation)),
                Trigger::Cancel => ("cancellation", ""),
                _ => continue,
            };
            if !taken.insert((kind, name)) {
                let event = if name.is_empty() {
                    format!("every {kind}")
                } else {
                    format!("the {kind} '{name}'")
                };
                findings.error(
                    "DUPLICATE_HANDLER",
                    &node.place,
                    format!("another interrupting event here already catches {event}"),
                );
            }
        }
    }
}
