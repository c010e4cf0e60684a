//! Gives the timers that stay the due time of the new version.

use crate::api::Fault;
use crate::model::Trigger;
use crate::ops::Runtime;
use crate::ops::catching::timers;
use crate::ops::tokens::waits;
use crate::state::{Awaited, Timer, Wait, WaitKey};

/// It counts from when the timer was armed. A timer that changes gets a new wait, and one that is overdue fires.
pub fn recompute(runtime: &mut Runtime, key: WaitKey) -> Result<(), Fault> {
    let Some(Wait {
        owner,
        node,
        trigger,
        awaited: Awaited::Timer(before),
        since,
        gathered,
        ..
    }) = runtime.state.live_wait(key).cloned()
    else {
        return Ok(());
    };
    let process = runtime.version_of(owner);
    let event = &process.nodes[node];
    let Some(&Trigger::Timer(definition)) = event.triggers.get(trigger) else {
        return Ok(());
    };
    let mut after = Some(timers::plan_from(
        runtime,
        &process,
        definition,
        owner.into(),
        before.armed,
    )?);
    // A cycle gets a new wait at each occurrence, and what has fired must not fire again.
    let last_fired = since.filter(|&since| since > before.armed && before.cycle.is_some());
    if let (Some(timer), Some(fired)) = (&after, last_fired) {
        let due = match timers::cycle_of(runtime, timer, event, trigger) {
            Some(cycle) => cycle.next(fired),
            None => Some(timer.due).filter(|&due| due > fired),
        };
        after = due.map(|due| Timer { due, ..timer.clone() });
    }
    if after
        .as_ref()
        .is_some_and(|after| (after.due, &after.cycle, after.end) == (before.due, &before.cycle, before.end))
    {
        return Ok(());
    }
    waits::cancel(runtime, key);
    if let Some(timer) = after {
        let number = runtime.state.next_wait_number();
        let wait = Wait {
            trigger,
            gathered,
            since,
            ..Wait::new(number, owner, node, Awaited::Timer(timer))
        };
        waits::open_numbered(runtime, wait);
    }
    Ok(())
}
