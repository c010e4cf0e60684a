//! Indexes over the waits. They are rebuilt from the records, answer with keys, and never call back.

mod broker;

pub use broker::Broker;

use crate::state::{Awaited, Wait, WaitKey};

#[derive(Default)]
pub struct Hub {
    pub broker: Broker,
}

impl Hub {
    pub fn register(&mut self, key: WaitKey, wait: &Wait) {
        if let Awaited::Message(subscription) = &wait.awaited {
            self.broker.subscribe(subscription, wait.number, key);
        }
    }

    pub fn unregister(&mut self, wait: &Wait) {
        if let Awaited::Message(subscription) = &wait.awaited {
            self.broker.unsubscribe(subscription, wait.number);
        }
    }
}
