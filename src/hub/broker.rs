use super::{Lanes, Rank};
use crate::model::Recipient;
use crate::state::{Envelope, Roster, State, Subscription, Wait, WaitKey};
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

/// What one recipient has subscribed to one topic.
#[derive(Clone, Default)]
struct Subscriptions {
    by_key: Lanes<Rc<str>, Rank, WaitKey>,
    /// Those of `by_key` that have their instance's key, and no expression of their own.
    inherited: Roster<Rank, WaitKey>,
    keyless: Roster<Rank, WaitKey>,
}

impl Subscriptions {
    fn insert(&mut self, subscription: &Subscription, rank: Rank, wait: WaitKey) {
        let Some(key) = &subscription.key else {
            return self.keyless.insert(rank, wait);
        };
        if !subscription.own_key {
            self.inherited.insert(rank.clone(), wait);
        }
        self.by_key.insert(key.clone(), rank, wait);
    }

    fn remove(&mut self, subscription: &Subscription, rank: &Rank) {
        let Some(key) = &subscription.key else {
            return self.keyless.remove(rank);
        };
        if !subscription.own_key {
            self.inherited.remove(rank);
        }
        self.by_key.remove(key, rank);
    }

    fn is_empty(&self) -> bool {
        self.by_key.is_empty() && self.keyless.is_empty()
    }

    fn first_for(&self, message: &Envelope) -> Option<WaitKey> {
        match &message.key {
            Some(key) if message.thrown => self.by_key.first(key).or_else(|| self.keyless.first()),
            Some(key) => self.by_key.first(key),
            None => {
                let heads = [self.inherited.first_entry(), self.keyless.first_entry()];
                let first = heads.into_iter().flatten().min_by_key(|(rank, _)| *rank);
                first.map(|(_, wait)| wait)
            }
        }
    }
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
}

/// Message subscriptions by topic, recipient and key, so that finding one does not depend on how many there are.
#[derive(Clone, Default)]
pub struct Broker {
    subscriptions: FxHashMap<(Topic, Recipient), Subscriptions>,
    /// For each topic, the processes that get their own copy, with the number of their subscriptions.
    processes: FxHashMap<Topic, BTreeMap<Rc<str>, usize>>,
}

impl Broker {
    pub fn subscribe(&mut self, subscriber: &Subscriber<'_>, rank: Rank, wait: WaitKey) {
        for topic in subscriber.topics() {
            let name = (topic.clone(), subscriber.recipient.clone());
            let subscriptions = self.subscriptions.entry(name).or_default();
            subscriptions.insert(subscriber.subscription, rank.clone(), wait);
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
            let name = (topic.clone(), subscriber.recipient.clone());
            if let Some(subscriptions) = self.subscriptions.get_mut(&name) {
                subscriptions.remove(subscriber.subscription, rank);
                if subscriptions.is_empty() {
                    self.subscriptions.remove(&name);
                }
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
        let subscriptions = self.subscriptions.get(&(Topic::of(message), recipient.clone()))?;
        subscriptions.first_for(message)
    }
}
