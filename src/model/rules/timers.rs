use crate::model::calendar::{self, Retries};
use crate::model::{Kind, Process, Trigger};
use crate::read::Findings;

/// A literal timer or retry cycle that could never be armed is refused now, and not when the first token meets it.
pub fn check(process: &Process, findings: &mut Findings) {
    for node in &process.nodes {
        if let Kind::Job(job) = &node.kind
            && let Some(program) = job.retries.map(|retries| &process.programs[retries])
            && let Some(text) = program.literal().filter(|text| Retries::parse(text).is_none())
        {
            findings.error(
                "INVALID_ATTRIBUTE",
                &program.place,
                format!("expected {}, found '{text}'", Retries::EXPECTED),
            );
        }
    }
    for trigger in process.nodes.iter().flat_map(|node| &node.triggers) {
        let Trigger::Timer(timer) = trigger else { continue };
        let program = &process.programs[timer.value];
        let Some(text) = program.literal() else { continue };
        if let Err(expected) = calendar::first_due(*timer, text, 0, false) {
            findings.error(
                "INVALID_TIMER",
                &program.place,
                format!("expected {expected}, found '{text}'"),
            );
        } else if let Some(name) = calendar::unknown_zone(text) {
            let message = format!("'{name}' is not a known time zone, so the offset before it holds all year");
            findings.warn("UNKNOWN_TIME_ZONE", &program.place, message);
        }
    }
}
