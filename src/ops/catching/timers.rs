//! Works out when timers are due.

use crate::api::Fault;
use crate::evaluation::{Context, wrong_kind};
use crate::model::calendar::{self, Cycle, Period};
use crate::model::{Process, TimerForm, TimerTrigger};
use crate::ops::Runtime;
use crate::state::Timer;

/// A computed date or duration may also be a number of milliseconds.
pub fn plan(
    runtime: &mut Runtime,
    process: &Process,
    timer: TimerTrigger,
    context: Context<'_>,
) -> Result<Timer, Fault> {
    let program = &process.programs[timer.value];
    let value = runtime.evaluate().value(program, context)?;
    let (state, value) = (&runtime.state, value.view());
    let (now, text) = (state.now(), value.as_str());
    let due = match (value.as_f64(), timer.form) {
        (Some(milliseconds), TimerForm::Date | TimerForm::Duration) => {
            let from = if timer.form == TimerForm::Date { 0 } else { now };
            Period::of(milliseconds.ceil() as i64)
                .after(from, 1)
                .ok_or("a time within the calendar")
        }
        _ => {
            let instance = context.from.map(|owner| state.instance(state.instance_of(owner)));
            let has_just_fired = instance.is_some_and(|instance| instance.cycle_fired == Some(now));
            calendar::first_due(timer, text.as_deref().unwrap_or_default(), now, has_just_fired)
        }
    };
    Ok(Timer {
        armed: now,
        due: due.map_err(|expected| wrong_kind(program, expected, value))?,
        cycle: text.filter(|_| timer.form == TimerForm::Cycle).map(Into::into),
        quartz: timer.quartz,
    })
}

/// Occurrences that were missed are skipped, so an overdue cycle fires once and stays aligned.
pub fn next_occurrence(timer: &Timer, now: i64) -> Option<Timer> {
    let cycle = Cycle::parse(timer.cycle.as_ref()?, timer.armed, timer.quartz)?;
    Some(Timer {
        due: cycle.next(timer.due.max(now))?,
        ..timer.clone()
    })
}
