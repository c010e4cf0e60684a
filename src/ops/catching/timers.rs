//! Works out when timers are due.

use crate::api::Fault;
use crate::evaluation::{Context, wrong_kind};
use crate::model::calendar::{self, Cycle, Moment, Period, Setting};
use crate::model::{Node, Process, Program, TimerForm, TimerTrigger, Trigger};
use crate::ops::Runtime;
use crate::state::Timer;

/// The timer if it is armed now.
pub fn plan(
    runtime: &mut Runtime,
    process: &Process,
    timer: TimerTrigger,
    context: Context<'_>,
) -> Result<Timer, Fault> {
    plan_from(runtime, process, timer, context, runtime.state.now())
}

/// A computed date or duration may also be a number of milliseconds.
pub fn plan_from(
    runtime: &mut Runtime,
    process: &Process,
    timer: TimerTrigger,
    context: Context<'_>,
    armed: i64,
) -> Result<Timer, Fault> {
    let program = &process.programs[timer.value];
    let value = runtime.evaluate().value(program, context)?;
    let end = match timer.end {
        Some(end) => end_of_cycle(runtime, &process.programs[end], context)?,
        None => None,
    };
    let (state, value) = (&runtime.state, value.view());
    let text = value.as_str();
    let due = match (value.as_f64(), timer.form) {
        (Some(milliseconds), TimerForm::Date | TimerForm::Duration) => {
            let from = if timer.form == TimerForm::Date { 0 } else { armed };
            Period::of(milliseconds.ceil() as i64)
                .after(from, 1)
                .ok_or("a time within the calendar")
        }
        _ => {
            let instance = context.from.map(|owner| state.instance(state.instance_of(owner)));
            let has_just_fired = instance.is_some_and(|instance| instance.cycle_fired == Some(armed));
            let setting = Setting {
                timer,
                zone: &runtime.settings.time_zone,
                armed,
                end,
            };
            calendar::first_due(text.as_deref().unwrap_or_default(), &setting, has_just_fired)
        }
    };
    Ok(Timer {
        armed,
        due: due.map_err(|expected| wrong_kind(program, expected, value))?,
        cycle: text.filter(|_| timer.form == TimerForm::Cycle).map(Into::into),
        quartz: timer.quartz,
        end,
    })
}

/// Null means that there is no end.
fn end_of_cycle(runtime: &mut Runtime, program: &Program, context: Context<'_>) -> Result<Option<i64>, Fault> {
    let value = runtime.evaluate().value(program, context)?;
    let value = value.view();
    if value.is_null() {
        return Ok(None);
    }
    if let Some(milliseconds) = value.as_f64() {
        return Ok(Some(milliseconds as i64));
    }
    match Moment::parse(&value.as_str().unwrap_or_default(), &runtime.settings.time_zone) {
        Some(date) => Ok(Some(date.time)),
        None => Err(wrong_kind(program, calendar::EXPECTED_DATE, value)),
    }
}

/// The cycle of a timer that stands for this trigger of a node, if it has one.
pub fn cycle_of(runtime: &Runtime, timer: &Timer, node: &Node, trigger: usize) -> Option<Cycle> {
    let Some(&Trigger::Timer(trigger)) = node.triggers.get(trigger) else {
        return None;
    };
    let setting = Setting {
        timer: TimerTrigger {
            quartz: timer.quartz,
            ..trigger
        },
        zone: &runtime.settings.time_zone,
        armed: timer.armed,
        end: timer.end,
    };
    Cycle::parse(timer.cycle.as_ref()?, &setting)
}

/// Occurrences that were missed are skipped, so an overdue cycle fires once and stays aligned.
pub fn next_occurrence(runtime: &Runtime, timer: &Timer, node: &Node, trigger: usize) -> Option<Timer> {
    let cycle = cycle_of(runtime, timer, node, trigger)?;
    Some(Timer {
        due: cycle.next(timer.due.max(runtime.state.now()))?,
        ..timer.clone()
    })
}
