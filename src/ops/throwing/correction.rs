//! When a clock that was ahead is set back, cycles go on from the corrected time.

use crate::model::Node;
use crate::ops::Runtime;
use crate::ops::catching::{arm, timers};
use crate::ops::scopes::start_events;
use crate::ops::tokens::waits;
use crate::state::{Awaited, Timer, TimerStart, WaitKey};

/// A clock that goes back by no more than so many milliseconds is only being kept in step.
const DRIFT: i64 = 60_000;

pub fn follow(runtime: &mut Runtime, time_before: i64) {
    if runtime.state.now() >= time_before.saturating_sub(DRIFT) {
        return;
    }
    for ((_, number), wait) in runtime.hub.timers.clone() {
        match wait {
            Some(key) => correct_wait(runtime, key),
            None => correct_start(runtime, number),
        }
    }
}

fn correct_wait(runtime: &mut Runtime, key: WaitKey) {
    let wait = runtime.state.wait(key);
    let (owner, node, trigger) = (wait.owner, wait.node, wait.trigger);
    if let Awaited::Timer(timer) = &wait.awaited
        && let Some(timer) = corrected(runtime, timer, &runtime.state.version_of(owner).nodes[node], trigger)
    {
        waits::cancel(runtime, key);
        arm::open(runtime, owner, node, trigger, Awaited::Timer(timer));
    }
}

fn correct_start(runtime: &mut Runtime, number: u64) {
    if let Some(start) = runtime.state.timer_starts().get(&number)
        && let Some(timer) = corrected(runtime, &start.timer, &start.version.nodes[start.node], start.trigger)
        && let Some(start) = start_events::remove_timer(runtime, number)
    {
        start_events::add_timer(runtime, number, TimerStart { timer, ..start });
    }
}

/// The timer of a cycle, if it has to be due earlier.
fn corrected(runtime: &Runtime, timer: &Timer, node: &Node, trigger: usize) -> Option<Timer> {
    let now = runtime.state.now();
    let mut corrected = Timer {
        armed: timer.armed.min(now),
        ..timer.clone()
    };
    let cycle = timers::cycle_of(runtime, &corrected, node, trigger)?;
    corrected.due = cycle.next(now)?;
    // A cycle that is only one occurrence ahead stays so, or a few minutes' error would repeat a daily one.
    let deciding = if timer.armed > now {
        corrected.due
    } else {
        cycle.next(corrected.due)?
    };
    (deciding < timer.due).then_some(corrected)
}
