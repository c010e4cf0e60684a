use crate::model::{Process, Trigger, calendar};
use crate::read::Findings;

/// A literal timer that could never be armed is refused now, and not when the first token meets it.
pub fn check(process: &Process, findings: &mut Findings) {
    for trigger in process.nodes.iter().flat_map(|node| &node.triggers) {
        let Trigger::Timer(timer) = trigger else { continue };
        let program = &process.programs[timer.value];
        if let Some(text) = program.literal()
            && let Err(expected) = calendar::first_due(timer.form, text, 0)
        {
            findings.error("INVALID_TIMER", &program.place, format!("expected {expected}, found '{text}'"));
        }
    }
}
