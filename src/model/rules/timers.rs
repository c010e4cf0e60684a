use crate::model::calendar::{self, Moment, Retries, Setting};
use crate::model::{Kind, Process, Program, TimerTrigger, Trigger};
use crate::read::Findings;
use crate::zones::TimeZone;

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
        check_literal(&process.programs[timer.value], |text| flaw_of(*timer, text), findings);
        if let Some(end) = timer.end {
            let zone = TimeZone::default();
            let flaw = |text: &str| Moment::parse(text, &zone).is_none().then_some(calendar::EXPECTED_DATE);
            check_literal(&process.programs[end], flaw, findings);
        }
    }
}

/// What was expected, if the timer cannot be armed with this text.
pub fn flaw_of(timer: TimerTrigger, text: &str) -> Option<&'static str> {
    let setting = Setting {
        timer,
        zone: &TimeZone::default(),
        armed: 0,
        end: None,
    };
    calendar::first_due(text, &setting, false).err()
}

/// `flaw` gives what was expected, if the text is not that.
fn check_literal(program: &Program, flaw: impl Fn(&str) -> Option<&'static str>, findings: &mut Findings) {
    let Some(text) = program.literal() else { return };
    if let Some(expected) = flaw(text) {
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
