use crate::state::{Roster, Subscription, WaitKey};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Message subscriptions by name and key, so that finding one does not depend on how many there are.
#[derive(Default)]
pub struct Broker(FxHashMap<(Rc<str>, Option<Rc<str>>), Roster<u64, WaitKey>>);

fn lanes(subscription: &Subscription) -> impl Iterator<Item = (Rc<str>, Option<Rc<str>>)> {
    let keyed = subscription.key.clone().map(Some);
    keyed.into_iter().chain((!subscription.has_own_key).then_some(None)).map(|key| (subscription.name.clone(), key))
}

impl Broker {
    pub fn subscribe(&mut self, subscription: &Subscription, number: u64, wait: WaitKey) {
        for lane in lanes(subscription) {
            self.0.entry(lane).or_default().insert(number, wait);
        }
    }

    pub fn unsubscribe(&mut self, subscription: &Subscription, number: u64) {
        for lane in lanes(subscription) {
            if self.0.get_mut(&lane).is_some_and(|queue| (queue.remove(&number), queue.is_empty()).1) {
                self.0.remove(&lane);
            }
        }
    }

    /// The earliest subscription that a message with this name and key is for.
    pub fn find(&self, name: Rc<str>, key: Option<Rc<str>>) -> Option<WaitKey> {
        self.0.get(&(name, key))?.first()
    }
}
