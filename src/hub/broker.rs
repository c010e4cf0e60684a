use super::{Lanes, Rank};
use crate::model::Recipient;
use crate::state::{Envelope, State, Subscription, Wait, WaitKey};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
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

/// A subscription, with what the model says of the element that holds it.
pub struct Subscriber<'a> {
    pub subscription: &'a Subscription,
    /// What message flows call the element.
    address: Option<&'a Rc<str>>,
    pub recipient: Recipient,
}

impl<'a> Subscriber<'a> {
    pub fn of(state: &'a State, wait: &Wait, subscription: &'a Subscription) -> Self {
        let process = state.version_of(wait.owner);
        Self {
            subscription,
            address: process.nodes[wait.node].address.as_ref(),
            recipient: process.recipient(),
        }
    }

    pub fn topics(&self) -> impl Iterator<Item = Topic> + use<> {
        Topic::all(&self.subscription.name, self.address)
    }

    fn lanes(&self) -> impl Iterator<Item = Lane> + use<> {
        let Subscription { key, own_key, .. } = self.subscription;
        let inherited = (key.is_some() && !own_key).then_some(Lane::Inherited);
        inherited
            .into_iter()
            .chain([key.clone().map_or(Lane::Keyless, Lane::Key)])
    }
}

/// Message subscriptions by topic, recipient and key, so that finding one does not depend on how many there are.
#[derive(Clone, Default)]
pub struct Broker {
    lanes: Lanes<(Topic, Recipient, Lane), Rank, WaitKey>,
    /// For each topic, the processes that get their own copy, with the number of their subscriptions.
    processes: FxHashMap<Topic, BTreeMap<Rc<str>, usize>>,
}

impl Broker {
    pub fn subscribe(&mut self, subscriber: &Subscriber<'_>, rank: Rank, wait: WaitKey) {
        for topic in subscriber.topics() {
            for lane in subscriber.lanes() {
                self.lanes
                    .insert((topic.clone(), subscriber.recipient.clone(), lane), rank.clone(), wait);
            }
            if let Some(process_id) = &subscriber.recipient {
                *self
                    .processes
                    .entry(topic)
                    .or_default()
                    .entry(process_id.clone())
                    .or_default() += 1;
            }
        }
    }

    pub fn unsubscribe(&mut self, subscriber: &Subscriber<'_>, rank: &Rank) {
        for topic in subscriber.topics() {
            for lane in subscriber.lanes() {
                self.lanes
                    .remove(&(topic.clone(), subscriber.recipient.clone(), lane), rank);
            }
            if let Some(process_id) = &subscriber.recipient {
                self.count_down(&topic, process_id);
            }
        }
    }

    fn count_down(&mut self, topic: &Topic, process_id: &Rc<str>) {
        let Some(counts) = self.processes.get_mut(topic) else {
            return;
        };
        match counts.get_mut(process_id) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = counts.remove(process_id),
        }
        if counts.is_empty() {
            self.processes.remove(topic);
        }
    }

    /// The recipients that may have a subscription to the topic.
    pub fn recipients(&self, topic: &Topic) -> impl Iterator<Item = Recipient> + use<'_> {
        let process_ids = self.processes.get(topic).into_iter().flat_map(BTreeMap::keys);
        [None].into_iter().chain(process_ids.cloned().map(Some))
    }

    /// The first of a recipient's subscriptions that a message is for.
    pub fn find(&self, message: &Envelope, recipient: &Recipient) -> Option<WaitKey> {
        let first = |lanes: &[Lane]| {
            self.lanes.first_of(
                lanes
                    .iter()
                    .map(|lane| (Topic::of(message), recipient.clone(), lane.clone())),
            )
        };
        match &message.key {
            Some(key) if message.thrown => first(&[Lane::Key(key.clone())]).or_else(|| first(&[Lane::Keyless])),
            Some(key) => first(&[Lane::Key(key.clone())]),
            None => first(&[Lane::Inherited, Lane::Keyless]),
        }
    }
}
