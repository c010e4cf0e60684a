//! Plans timers, and fires those that are due.

use super::evaluate::wrong_kind;
use super::{Fault, Runtime, Start, Vantage};
use crate::api::Variables;
use crate::hub::StartPoint;
use crate::model::calendar::{self, Cycle, Period};
use crate::model::{Process, TimerForm, TimerTrigger};
use crate::state::{Awaited, Ids, Record, Timer, TimerStart, WaitKey};
use serde_json::Value;

/// A due timer interrupts an instance that has been busy for so many steps.
const PATIENCE: u32 = 1000;

impl Runtime {
    /// A computed date or duration may also be a number of milliseconds.
    pub fn plan_timer(&mut self, process: &Process, timer: TimerTrigger, vantage: Vantage<'_>) -> Result<Timer, Fault> {
        let program = &process.programs[timer.value];
        let value = self.evaluate(program, vantage)?;
        let instance = vantage
            .from
            .map(|owner| &self.state.instances[self.state.instance_of(owner)]);
        let spent = instance.is_some_and(|instance| instance.cycle_fired == Some(self.now));
        let due = match (&*value, value.as_f64(), timer.form) {
            (_, Some(number), TimerForm::Date | TimerForm::Duration) => {
                let from = if timer.form == TimerForm::Date { 0 } else { self.now };
                Period::of(number.ceil() as i64)
                    .after(from, 1)
                    .ok_or("a time within the calendar")
            }
            (text, ..) => calendar::first_due(timer, text.as_str().unwrap_or_default(), self.now, spent),
        };
        let cycle = Value::as_str(&value)
            .filter(|_| timer.form == TimerForm::Cycle)
            .map(Into::into);
        Ok(Timer {
            armed: self.now,
            due: due.map_err(|expected| wrong_kind(program, expected, &value))?,
            cycle,
            quartz: timer.quartz,
        })
    }

    /// The next occurrence. Those that were missed are skipped, so an overdue cycle fires once and stays aligned.
    fn after(&self, timer: &Timer) -> Option<Timer> {
        let due = Cycle::parse(timer.cycle.as_ref()?, timer.armed, timer.quartz)?.next(timer.due.max(self.now))?;
        Some(Timer { due, ..timer.clone() })
    }

    pub fn repeat_timer(&mut self, key: WaitKey) {
        if let Some(wait) = self.resolve_wait(key)
            && let Awaited::Timer(timer) = &wait.awaited
            && let Some(next) = self.after(timer)
        {
            self.open_trigger(wait.owner, wait.node, wait.trigger, Awaited::Timer(next));
        }
    }

    pub fn set_time(&mut self, now: i64) {
        // A snapshot holds no other times.
        self.now = now.clamp(-(Ids::MAX_EXACT as i64), Ids::MAX_EXACT as i64);
        self.expire_mail();
    }

    pub fn has_due_timer(&self) -> bool {
        self.hub.next_due().is_some_and(|due| due <= self.now)
    }

    /// Fires the earliest due timer, once its instance has worked off what came before: after a long sleep, a short
    /// timer then still beats a longer one around it.
    pub fn fire_due_timer(&mut self) -> bool {
        let Some((&(due, number), &wait)) = self
            .hub
            .timers
            .first_key_value()
            .filter(|((due, _), _)| *due <= self.now)
        else {
            return false;
        };
        let Some(key) = wait else {
            self.hub.timers.remove(&(due, number));
            self.fire_timer_start(number);
            return true;
        };
        let instance = self.state.instance_of(self.state.waits[key].owner);
        if self.state.instances[instance].chain.steps.get() < PATIENCE && self.state.has_ready_track(instance) {
            return false;
        }
        // A timer that was due when it was armed brings nothing from outside.
        if !matches!(&self.state.waits[key].awaited, Awaited::Timer(timer) if timer.due <= timer.armed) {
            self.note_input(instance);
        }
        if matches!(&self.state.waits[key].awaited, Awaited::Timer(timer) if timer.cycle.is_some()) {
            self.state.instances[instance].cycle_fired = Some(self.now);
        }
        self.fire(key, Variables::default());
        true
    }

    fn fire_timer_start(&mut self, number: u64) {
        let Some(start) = self.state.timer_starts.remove(&number) else {
            return;
        };
        self.state.changes.note(Record::TimerStart(number));
        let point = StartPoint {
            node: start.node,
            trigger: start.trigger,
        };
        if !self.completes_a_start(self.hub.timers.values().flatten().copied(), &start.version, point) {
            self.start_instance(
                start.version.clone(),
                Start {
                    at: Some(start.node),
                    trigger: Some(start.trigger),
                    ..Start::default()
                },
            );
        }
        if let Some(timer) = self.after(&start.timer) {
            self.add_timer_start(number, TimerStart { timer, ..start });
        }
    }

    pub fn add_timer_start(&mut self, number: u64, start: TimerStart) {
        self.hub.timers.insert((start.timer.due, number), None);
        self.state.timer_starts.insert(number, start);
        self.state.changes.note(Record::TimerStart(number));
    }
}
