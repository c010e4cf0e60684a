//! Indexes over the records. They are rebuilt from those, answer with keys, and never call back.

mod broker;
mod inbox;
mod lanes;
mod starts;

pub use broker::{Broker, Subscriber, Topic};
pub use inbox::{Buffered, Inbox};
pub use starts::{StartPoint, Starts, start_points};

use crate::model::{Registry, Trigger};
use crate::state::{Awaited, InstanceKey, State, Wait, WaitKey};
use lanes::Lanes;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Hub {
    pub broker: Broker,
    pub inbox: Inbox,
    /// By name, and by instance if the signal stays within one.
    pub signals: Lanes<(Rc<str>, Option<InstanceKey>), Rank, WaitKey>,
    /// By due time and number. What has no wait is a timer start.
    pub timers: BTreeMap<(i64, u64), Option<WaitKey>>,
    pub starts: Starts,
}

/// A subscription's place among those for the same thing; the lowest is served first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64, Box<[u64]>);

impl Rank {
    /// The arming order, except that the waits of parallel iterations stand together, in the order of their ordinals.
    pub fn of(state: &State, wait: &Wait) -> Self {
        let (mut first, mut rest) = (wait.number, Vec::new());
        for key in state.ancestry(wait.owner) {
            let track = state.track(key);
            if let Some(ordinal) = track.ordinal
                && state
                    .node_of(key)
                    .multi_instance()
                    .is_some_and(|multi| !multi.sequential)
                && let Some(iterations) = state.scope(track.scope).iterations()
            {
                rest.extend([first, ordinal.into()]);
                first = iterations.anchor;
            }
        }
        rest.reverse();
        Self(first, rest.into())
    }
}

impl Hub {
    /// The indexes of a state that has been loaded.
    pub fn of(state: &State, registry: &Registry) -> Self {
        let mut hub = Self::default();
        for wait in state.waits() {
            hub.register(state, wait);
        }
        for version in registry.latest() {
            hub.starts.add(version);
        }
        for (_, instance) in state.instances() {
            hub.starts.held_keys.extend(instance.held_key());
        }
        for (&number, start) in state.timer_starts() {
            hub.timers.insert((start.timer.due, number), None);
        }
        for (&number, message) in state.inbox() {
            hub.inbox.add(number, message);
        }
        for (&number, seen) in state.message_ids() {
            hub.inbox.add_id(number, seen);
        }
        hub
    }

    pub fn register(&mut self, state: &State, key: WaitKey) {
        let wait = state.wait(key);
        if let Awaited::Message(subscription) = &wait.awaited {
            self.broker
                .subscribe(&Subscriber::of(state, wait, subscription), Rank::of(state, wait), key);
        } else if let Awaited::Signal(name) = &wait.awaited {
            self.signals
                .insert(signal_lane(state, wait, name), Rank::of(state, wait), key);
        } else if let Some(due) = wait.awaited.due() {
            self.timers.insert((due, wait.number), Some(key));
        }
    }

    pub fn unregister(&mut self, state: &State, wait: &Wait) {
        if let Awaited::Message(subscription) = &wait.awaited {
            self.broker
                .unsubscribe(&Subscriber::of(state, wait, subscription), &Rank::of(state, wait));
        } else if let Awaited::Signal(name) = &wait.awaited {
            self.signals
                .remove(&signal_lane(state, wait, name), &Rank::of(state, wait));
        } else if let Some(due) = wait.awaited.due() {
            self.timers.remove(&(due, wait.number));
        }
    }

    pub fn next_due(&self) -> Option<i64> {
        self.timers.first_key_value().map(|(&(due, _), _)| due)
    }
}

fn signal_lane(state: &State, wait: &Wait, name: &Rc<str>) -> (Rc<str>, Option<InstanceKey>) {
    let trigger = state.version_of(wait.owner).nodes[wait.node].triggers.get(wait.trigger);
    let is_local = matches!(trigger, Some(Trigger::Signal(signal)) if signal.is_local);
    (name.clone(), is_local.then(|| state.instance_of(wait.owner)))
}
