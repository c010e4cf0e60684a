//! The inbox, and the remembered ids of messages.

use super::counters::next;
use super::{Record, State};
use crate::api::Variables;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A message on its way. While it lies in the inbox it is saved as it is, but for the form of its variables.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<V = Variables> {
    pub name: Rc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Rc<str>>,
    #[serde(default)]
    pub variables: V,
    /// The element that a message flow names; it is looked for instead of the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Rc<str>>,
    /// Only this instance may have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance_id: Option<Rc<str>>,
    /// A model threw it, so a subscription without a key may have it whatever its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub thrown: bool,
    pub expires: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<CopyFor>,
}

/// It marks a message that another recipient has had already, and that is kept for one process.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopyFor {
    pub process_id: Rc<str>,
    /// The number that the message had in the inbox, if it waited there. The copy keeps that place in the order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<u64>,
}

/// The id of a message that has been published. Format 1 has only the first two fields, as a list.
#[derive(Clone, Serialize, Deserialize)]
pub struct SeenId {
    pub id: Rc<str>,
    /// The time at which it is forgotten.
    pub until: i64,
    /// Without a name, every message with this id is a duplicate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Rc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Rc<str>>,
}

impl<V> Envelope<V> {
    pub fn with_variables<W>(&self, variables: W) -> Envelope<W> {
        Envelope {
            name: self.name.clone(),
            key: self.key.clone(),
            variables,
            address: self.address.clone(),
            instance_id: self.instance_id.clone(),
            thrown: self.thrown,
            expires: self.expires,
            copy: self.copy.clone(),
        }
    }
}

impl State {
    pub fn inbox(&self) -> &BTreeMap<u64, Envelope> {
        &self.inbox
    }

    /// The messages in the inbox that nobody has had yet, which leaves out the copies.
    pub fn unreceived_messages(&self) -> impl Iterator<Item = &Envelope> {
        self.inbox.values().filter(|message| message.copy.is_none())
    }

    pub fn message_ids(&self) -> &BTreeMap<u64, SeenId> {
        &self.message_ids
    }

    /// The number for a buffered message or a remembered id.
    pub fn next_inbox_number(&mut self) -> u64 {
        next(&mut self.counters.messages)
    }

    pub fn add_message(&mut self, number: u64, message: Envelope) {
        self.inbox.insert(number, message);
        self.mark_record(Record::Message(number));
    }

    pub fn remove_message(&mut self, number: u64) -> Option<Envelope> {
        let message = self.inbox.remove(&number)?;
        self.mark_record(Record::Message(number));
        Some(message)
    }

    pub fn add_message_id(&mut self, number: u64, seen: SeenId) {
        self.message_ids.insert(number, seen);
        self.mark_record(Record::MessageId(number));
    }

    pub fn remove_message_id(&mut self, number: u64) -> Option<SeenId> {
        let remembered = self.message_ids.remove(&number)?;
        self.mark_record(Record::MessageId(number));
        Some(remembered)
    }
}
