//! Indexes over the records. They are rebuilt from those, answer with keys, and never call back.

mod broker;
mod inbox;
mod lanes;
mod starts;

pub use broker::{Broker, Topic};
pub use inbox::Inbox;
pub use starts::{StartPoint, Starts};

use crate::state::{Awaited, Wait, WaitKey};
use lanes::Lanes;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Hub {
    pub broker: Broker,
    pub inbox: Inbox,
    pub signals: Lanes<Rc<str>, Rank, WaitKey>,
    /// By due time and number. What has no wait is a timer start.
    pub timers: BTreeMap<(i64, u64), Option<WaitKey>>,
    pub starts: Starts,
}

/// A subscription's place among those for the same thing; the lowest is served first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub u64, pub Box<[u64]>);

impl Hub {
    /// `address` is what message flows call the waiting element.
    pub fn register(&mut self, key: WaitKey, wait: &Wait, rank: Rank, address: Option<&Rc<str>>) {
        match &wait.awaited {
            Awaited::Message(subscription) => self.broker.subscribe(subscription, address, rank, key),
            Awaited::Signal(name) => self.signals.insert(name.clone(), rank, key),
            other => self
                .timers
                .extend(other.due().map(|due| ((due, wait.number), Some(key)))),
        }
    }

    pub fn unregister(&mut self, wait: &Wait, rank: Rank, address: Option<&Rc<str>>) {
        match &wait.awaited {
            Awaited::Message(subscription) => self.broker.unsubscribe(subscription, address, &rank),
            Awaited::Signal(name) => self.signals.remove(name, &rank),
            other => drop(other.due().map(|due| self.timers.remove(&(due, wait.number)))),
        }
    }

    pub fn next_due(&self) -> Option<i64> {
        self.timers.first_key_value().map(|(&(due, _), _)| due)
    }
}
