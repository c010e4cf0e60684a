//! Fires the timers that are due.

use super::correction;
use crate::api::Variables;
use crate::ops::Runtime;
use crate::ops::catching::fire::fire;
use crate::ops::scopes::start_events;
use crate::ops::tokens::inbox;
use crate::state::{Awaited, WaitKey};

/// A due timer interrupts an instance that has been busy for so many steps.
const PATIENCE: u32 = 1000;

/// An armed timer.
#[derive(Clone, Copy, PartialEq)]
pub enum Armed {
    Wait(WaitKey),
    /// The timer start with this number.
    Start(u64),
}

pub fn set_time(runtime: &mut Runtime, now: i64) {
    let before = runtime.state.now();
    runtime.state.set_time(now);
    correction::follow(runtime, before);
    inbox::expire(runtime);
}

pub fn has_due_timer(runtime: &Runtime) -> bool {
    runtime.hub.next_due().is_some_and(|due| due <= runtime.state.now())
}

/// The earliest due timer, once its instance has worked off what came before. After a long sleep, a short timer then
/// still beats a longer one around it.
pub fn next_to_fire(runtime: &mut Runtime) -> Option<Armed> {
    let state = &mut runtime.state;
    let (&(due, number), &wait) = runtime.hub.timers.first_key_value()?;
    if due > state.now() {
        return None;
    }
    let Some(wait) = wait else {
        return Some(Armed::Start(number));
    };
    let instance = state.instance_of(state.wait(wait).owner);
    let goes_first = state.chain_of(instance).steps >= PATIENCE || !state.has_ready_track(instance);
    goes_first.then_some(Armed::Wait(wait))
}

pub fn fire_timer(runtime: &mut Runtime, timer: Armed) {
    let key = match timer {
        Armed::Start(number) => return start_events::fire_timer(runtime, number),
        Armed::Wait(key) => key,
    };
    let wait = runtime.state.wait(key);
    let instance = runtime.state.instance_of(wait.owner);
    let (was_due_at_once, is_cycle) = match &wait.awaited {
        Awaited::Timer(timer) => (timer.due <= timer.armed, timer.cycle.is_some()),
        _ => (false, false),
    };
    // A timer that was due when it was armed brings nothing from outside.
    if !was_due_at_once {
        runtime.state.note_input(instance);
    }
    if is_cycle {
        runtime.state.note_cycle_fired(instance);
    }
    fire(runtime, key, Variables::default());
}
