use super::{Lanes, Rank};
use crate::state::{Envelope, Subscription, WaitKey};
use std::rc::Rc;

/// What a message is looked for by.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Name(Rc<str>),
    /// The element at the end of a message flow.
    Address(Rc<str>),
}

impl Topic {
    pub fn of(message: &Envelope) -> Self {
        match &message.address {
            Some(address) => Self::Address(address.clone()),
            None => Self::Name(message.name.clone()),
        }
    }

    /// Those that a receiver answers to.
    pub fn all(name: &Rc<str>, address: Option<&Rc<str>>) -> impl Iterator<Item = Self> + use<> {
        [Self::Name(name.clone())]
            .into_iter()
            .chain(address.cloned().map(Self::Address))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lane {
    Key(Rc<str>),
    /// Subscriptions that have their instance's key, and no expression of their own.
    Inherited,
    Keyless,
}

/// Message subscriptions by topic and key, so that finding one does not depend on how many there are.
#[derive(Clone, Default)]
pub struct Broker(Lanes<(Topic, Lane), Rank, WaitKey>);

fn lanes(subscription: &Subscription, address: Option<&Rc<str>>) -> impl Iterator<Item = (Topic, Lane)> {
    Topic::all(&subscription.name, address).flat_map(|topic| {
        let inherited = (subscription.key.is_some() && !subscription.own_key).then(|| (topic.clone(), Lane::Inherited));
        inherited
            .into_iter()
            .chain([(topic, subscription.key.clone().map_or(Lane::Keyless, Lane::Key))])
    })
}

impl Broker {
    pub fn subscribe(&mut self, subscription: &Subscription, address: Option<&Rc<str>>, rank: Rank, wait: WaitKey) {
        for lane in lanes(subscription, address) {
            self.0.insert(lane, rank.clone(), wait);
        }
    }

    pub fn unsubscribe(&mut self, subscription: &Subscription, address: Option<&Rc<str>>, rank: &Rank) {
        for lane in lanes(subscription, address) {
            self.0.remove(&lane, rank);
        }
    }

    /// The first subscription that a message is for.
    pub fn find(&self, message: &Envelope) -> Option<WaitKey> {
        let first = |lanes: &[Lane]| {
            self.0
                .first_of(lanes.iter().map(|lane| (Topic::of(message), lane.clone())))
        };
        match &message.key {
            Some(key) if message.thrown => first(&[Lane::Key(key.clone())]).or_else(|| first(&[Lane::Keyless])),
            Some(key) => first(&[Lane::Key(key.clone())]),
            None => first(&[Lane::Inherited, Lane::Keyless]),
        }
    }
}
