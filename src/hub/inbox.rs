use super::{Lanes, Subscriber, Topic};
use crate::model::Recipient;
use crate::state::{Envelope, SeenId};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The lanes of the recipient `None` are open to every process. Those of another hold the copies for that process.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Lane {
    Key(Topic, Recipient, Option<Rc<str>>),
    Thrown(Topic, Recipient),
    Instance(Rc<str>),
}

/// A buffered message. The lowest is the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Buffered {
    /// Its number, or for a copy that of the original.
    age: u64,
    pub number: u64,
}

impl Buffered {
    fn of(number: u64, message: &Envelope) -> Self {
        let age = message.copy.as_ref().and_then(|copy| copy.original).unwrap_or(number);
        Self { age, number }
    }
}

/// An id, with the name and the key that it came with.
type IdKey = (Rc<str>, Option<Rc<str>>, Option<Rc<str>>);

/// Finds buffered messages and remembered ids by their numbers.
#[derive(Clone, Default)]
pub struct Inbox {
    lanes: Lanes<Lane, Buffered, Buffered>,
    /// By time and number, for both messages and ids.
    pub expiries: BTreeSet<(i64, u64)>,
    /// The numbers of the messages that are copies.
    pub copies: BTreeSet<u64>,
    ids: FxHashSet<IdKey>,
}

fn lanes(message: &Envelope) -> impl Iterator<Item = Lane> {
    let recipient = message.copy.as_ref().map(|copy| copy.process_id.clone());
    let first = match &message.instance_id {
        Some(id) => Lane::Instance(id.clone()),
        None => Lane::Key(Topic::of(message), recipient.clone(), message.key.clone()),
    };
    [first]
        .into_iter()
        .chain(message.thrown.then(|| Lane::Thrown(Topic::of(message), recipient)))
}

/// Those whose lanes a recipient may take from.
fn open_to(recipient: &Recipient) -> impl Iterator<Item = Recipient> + use<> {
    [None].into_iter().chain(recipient.clone().map(Some))
}

fn id_key(seen: &SeenId) -> IdKey {
    (seen.id.clone(), seen.name.clone(), seen.key.clone())
}

impl Inbox {
    pub fn add(&mut self, number: u64, message: &Envelope) {
        let buffered = Buffered::of(number, message);
        for lane in lanes(message) {
            self.lanes.insert(lane, buffered, buffered);
        }
        self.expiries.insert((message.expires, number));
        if message.copy.is_some() {
            self.copies.insert(number);
        }
    }

    pub fn remove(&mut self, number: u64, message: &Envelope) {
        for lane in lanes(message) {
            self.lanes.remove(&lane, &Buffered::of(number, message));
        }
        self.expiries.remove(&(message.expires, number));
        self.copies.remove(&number);
    }

    pub fn add_id(&mut self, number: u64, seen: &SeenId) {
        self.expiries.insert((seen.until, number));
        self.ids.insert(id_key(seen));
    }

    pub fn remove_id(&mut self, number: u64, seen: &SeenId) {
        self.expiries.remove(&(seen.until, number));
        self.ids.remove(&id_key(seen));
    }

    /// Whether the id has come with the same name and key, or is remembered without a name.
    pub fn has_seen(&self, seen: &SeenId) -> bool {
        self.ids.contains(&id_key(seen)) || self.ids.contains(&(seen.id.clone(), None, None))
    }

    /// The oldest message for a subscriber, of those that name no instance.
    pub fn find(&self, subscriber: &Subscriber<'_>) -> Option<Buffered> {
        let subscription = subscriber.subscription;
        let mut lanes = Vec::new();
        for topic in subscriber.topics() {
            for recipient in open_to(&subscriber.recipient) {
                if !subscription.own_key {
                    lanes.push(Lane::Key(topic.clone(), recipient.clone(), None));
                }
                lanes.push(match &subscription.key {
                    Some(key) => Lane::Key(topic.clone(), recipient, Some(key.clone())),
                    None => Lane::Thrown(topic.clone(), recipient),
                });
            }
        }
        self.lanes.first_of(lanes)
    }

    pub fn with_key(&self, topic: &Topic, recipient: &Recipient, key: &Rc<str>) -> Option<Buffered> {
        self.lanes
            .first_of(open_to(recipient).map(|recipient| Lane::Key(topic.clone(), recipient, Some(key.clone()))))
    }

    /// The messages that name an instance, oldest first.
    pub fn addressed_to(&self, instance_id: &Rc<str>) -> impl Iterator<Item = Buffered> + use<'_> {
        self.lanes.values(&Lane::Instance(instance_id.clone()))
    }
}
