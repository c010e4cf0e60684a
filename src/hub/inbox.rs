use super::{Lanes, Topic};
use crate::state::{Envelope, Subscription};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lane {
    Key(Topic, Option<Rc<str>>),
    Thrown(Topic),
    Instance(Rc<str>),
}

/// Finds buffered messages and remembered ids by their numbers.
#[derive(Clone, Default)]
pub struct Inbox {
    lanes: Lanes<Lane, u64, u64>,
    /// By time and number, for both messages and ids.
    pub expiries: BTreeSet<(i64, u64)>,
    pub ids: FxHashSet<Rc<str>>,
}

fn lanes(message: &Envelope) -> impl Iterator<Item = Lane> {
    let own = || Lane::Key(Topic::of(message), message.key.clone());
    let first = message.instance_id.clone().map_or_else(own, Lane::Instance);
    [first]
        .into_iter()
        .chain(message.thrown.then(|| Lane::Thrown(Topic::of(message))))
}

impl Inbox {
    pub fn add(&mut self, number: u64, message: &Envelope) {
        for lane in lanes(message) {
            self.lanes.insert(lane, number, number);
        }
        self.expiries.insert((message.expires, number));
    }

    pub fn add_id(&mut self, number: u64, id: &Rc<str>, until: i64) {
        self.expiries.insert((until, number));
        self.ids.insert(id.clone());
    }

    pub fn remove(&mut self, number: u64, message: &Envelope) {
        for lane in lanes(message) {
            self.lanes.remove(&lane, &number);
        }
        self.expiries.remove(&(message.expires, number));
    }

    /// The oldest message for a subscription, of those that name no instance.
    pub fn find(&self, subscription: &Subscription, address: Option<&Rc<str>>) -> Option<u64> {
        let mut lanes = Vec::new();
        for topic in Topic::all(&subscription.name, address) {
            if !subscription.own_key {
                lanes.push(Lane::Key(topic.clone(), None));
            }
            lanes.push(match &subscription.key {
                Some(key) => Lane::Key(topic, Some(key.clone())),
                None => Lane::Thrown(topic),
            });
        }
        self.lanes.first_of(lanes)
    }

    pub fn with_key(&self, topic: Topic, key: Rc<str>) -> Option<u64> {
        self.lanes.first_of([Lane::Key(topic, Some(key))])
    }

    /// The messages that name an instance, oldest first.
    pub fn addressed_to(&self, instance_id: &Rc<str>) -> impl Iterator<Item = u64> + use<'_> {
        self.lanes.values(&Lane::Instance(instance_id.clone()))
    }
}
