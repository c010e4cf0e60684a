//! The system clock's one timer, set for the earliest due time.

use super::host::Host;
use gloo_timers::callback::Timeout;
use std::rc::Rc;

/// Timers stand still while a machine sleeps, and one beyond 2^31 ms fires at once. So none is longer than this, and
/// the clock is read on waking.
const LONGEST: i64 = 60_000;

pub struct Alarm {
    host: Rc<Host>,
    /// The due time that it is set for. Dropping the timeout clears it.
    set: Option<(i64, Timeout)>,
}

impl Alarm {
    pub fn new(host: Rc<Host>) -> Self {
        Self { host, set: None }
    }

    pub fn set(&mut self, due: Option<i64>, now: i64) {
        if due == self.set.as_ref().map(|set| set.0) {
            return;
        }
        self.set = due.map(|due| {
            let host = self.host.clone();
            (
                due,
                Timeout::new(due.saturating_sub(now).clamp(0, LONGEST) as u32, move || host.ring()),
            )
        });
    }
}
