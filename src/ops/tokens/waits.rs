//! Opens and closes waits, and keeps the hub in step with them.

use crate::api::{Detail, EventType};
use crate::model::NodeIx;
use crate::ops::Runtime;
use crate::outbox::{Site, view_wait};
use crate::state::{Awaited, Owner, Wait, WaitKey};

pub fn open(runtime: &mut Runtime, owner: Owner, node: NodeIx, awaited: Awaited) -> WaitKey {
    let number = runtime.state.next_wait_number();
    open_numbered(runtime, Wait::new(number, owner, node, awaited))
}

/// Opens a wait that already has its number. One that takes the place of another may bring its `since` too.
#[inline(always)]
pub fn open_numbered(runtime: &mut Runtime, wait: Wait) -> WaitKey {
    open_boxed(runtime, wait.into())
}

/// A wait is large, and so is not passed on by value.
fn open_boxed(runtime: &mut Runtime, mut wait: Box<Wait>) -> WaitKey {
    let site = Site::Within(wait.owner);
    wait.since.get_or_insert(runtime.state.now());
    let key = runtime.state.add_boxed_wait(wait);
    announce(runtime, key);
    if let Some(trail) = &mut runtime.outbox.trail {
        trail.add_opening(&runtime.state, key);
    }
    runtime.emit(EventType::WaitOpened, site, |state| Detail::WaitOpened {
        wait: Box::new(view_wait(state, key)),
    });
    key
}

/// Makes a wait known to whatever can end it.
pub fn announce(runtime: &mut Runtime, key: WaitKey) {
    match runtime.state.wait(key).awaited {
        Awaited::Job { .. } => runtime.outbox.offer_job(key),
        _ => runtime.hub.register(&runtime.state, key),
    }
}

/// Closes a wait because what it waited for has come.
pub fn resolve(runtime: &mut Runtime, key: WaitKey) -> Option<Box<Wait>> {
    close(runtime, key, true)
}

pub fn cancel(runtime: &mut Runtime, key: WaitKey) {
    if let Some(wait) = close(runtime, key, false)
        && let Awaited::Job { .. } = wait.awaited
    {
        runtime.outbox.withdraw_job(runtime.state.ids().wait(wait.number));
    }
}

/// Cancels every wait of a track or scope, and those that were about to be armed for it.
pub fn cancel_all(runtime: &mut Runtime, owner: Owner) {
    if !runtime.agenda.arming.is_empty() {
        runtime.agenda.arming.retain(|arming| arming.owner != owner);
    }
    while let Some(wait) = runtime.state.waits_of(owner).first() {
        cancel(runtime, wait);
    }
}

fn close(runtime: &mut Runtime, key: WaitKey, is_resolved: bool) -> Option<Box<Wait>> {
    let wait = runtime.state.remove_wait(key)?;
    runtime.hub.unregister(&runtime.state, &wait);
    if let Some(trail) = &mut runtime.outbox.trail {
        trail.add_closing(key, is_resolved);
    }
    runtime.emit(EventType::WaitClosed, Site::Within(wait.owner), |state| {
        Detail::WaitClosed {
            wait_id: state.ids().wait(wait.number),
            reason: if is_resolved { "resolved" } else { "cancelled" },
        }
    });
    Some(wait)
}
