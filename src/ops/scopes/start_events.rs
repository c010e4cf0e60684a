//! Keeps the triggers that make instances in step with the latest versions, and fires the timers among them.

use super::instances::{self, Start};
use crate::api::{Fault, Variables};
use crate::evaluation::Context;
use crate::hub::{StartPoint, start_points};
use crate::model::{Process, Trigger, Version};
use crate::ops::Runtime;
use crate::ops::catching::timers;
use crate::state::{State, Timer, TimerStart, WaitKey};
use std::rc::Rc;

pub fn plan_timers(runtime: &mut Runtime, process: &Process) -> Result<Vec<(StartPoint, Timer)>, Fault> {
    let mut planned = Vec::new();
    if !process.policy.starts_on_timers {
        return Ok(planned);
    }
    for (point, trigger) in start_points(process) {
        if let Trigger::Timer(timer) = trigger {
            let timer = timers::plan(runtime, process, *timer, Context::only(&Variables::default()))?;
            if !timer.is_over() {
                planned.push((point, timer));
            }
        }
    }
    Ok(planned)
}

/// Lets a version, and no other of its process, make instances.
pub fn open(runtime: &mut Runtime, version: &Rc<Version>, timers: Vec<(StartPoint, Timer)>) {
    close(runtime, version.id());
    runtime.hub.starts.add(version);
    for (StartPoint { node, trigger }, timer) in timers {
        let number = runtime.state.next_place_among_waits();
        add_timer(
            runtime,
            number,
            TimerStart {
                version: version.clone(),
                node,
                trigger,
                timer,
            },
        );
    }
}

pub fn close(runtime: &mut Runtime, process_id: &str) {
    if !runtime.hub.starts.remove(process_id) {
        return;
    }
    let of_process = runtime
        .state
        .timer_starts()
        .iter()
        .filter(|(_, start)| &**start.version.id() == process_id);
    let numbers: Vec<_> = of_process.map(|(&number, _)| number).collect();
    for number in numbers {
        remove_timer(runtime, number);
    }
}

/// Stops the latest version from making instances, until the engine is next loaded. Its timers stay in the store, so that
/// they go on if the process is then wanted again.
pub fn retire(runtime: &mut Runtime, version: &Rc<Version>) {
    runtime.hub.starts.retire(version);
    for (&number, start) in runtime.state.timer_starts() {
        if start.version.id() == version.id() {
            runtime.hub.timers.remove(&(start.timer.due, number));
        }
    }
}

pub fn fire_timer(runtime: &mut Runtime, number: u64) {
    let Some(start) = remove_timer(runtime, number) else {
        return;
    };
    let point = StartPoint {
        node: start.node,
        trigger: start.trigger,
    };
    if !is_awaited(
        &runtime.state,
        runtime.hub.timers.values().flatten().copied(),
        &start.version,
        point,
    ) {
        let at_event = Start {
            at: Some(start.node),
            trigger: Some(start.trigger),
            ..Start::default()
        };
        instances::start(runtime, &start.version, at_event);
    }
    if let Some(timer) = timers::next_occurrence(runtime, &start.timer, &start.version.nodes[start.node], start.trigger)
    {
        add_timer(runtime, number, TimerStart { timer, ..start });
    }
}

/// Whether one of the waits is that of a parallel multiple start event for this very trigger. The trigger then goes to
/// that instance, and makes no other.
pub fn is_awaited(
    state: &State,
    mut waits: impl Iterator<Item = WaitKey>,
    version: &Rc<Version>,
    point: StartPoint,
) -> bool {
    let is_for_point = |key| {
        let wait = state.wait(key);
        (wait.node, wait.trigger) == (point.node, point.trigger) && Rc::ptr_eq(state.version_of(wait.owner), version)
    };
    version.nodes[point.node].parallel_multiple && waits.any(is_for_point)
}

pub fn add_timer(runtime: &mut Runtime, number: u64, start: TimerStart) {
    if !runtime.hub.starts.is_retired(start.version.id()) {
        runtime.hub.timers.insert((start.timer.due, number), None);
    }
    runtime.state.add_timer_start(number, start);
}

pub fn remove_timer(runtime: &mut Runtime, number: u64) -> Option<TimerStart> {
    let start = runtime.state.remove_timer_start(number)?;
    runtime.hub.timers.remove(&(start.timer.due, number));
    Some(start)
}
