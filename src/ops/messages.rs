//! Subscribes to messages, and delivers them.

use super::{Fault, Runtime, Token};
use crate::api::{Detail, EventType, Variables};
use crate::model::Trigger;
use crate::state::{Awaited, InstanceKey, Owner, Subscription, WaitKey};
use std::rc::Rc;

impl Runtime {
    pub fn subscribe(&mut self, token: Token<'_>) -> Result<(), Fault> {
        for Trigger::Message(message) in &token.node.triggers {
            let (programs, owner) = (&token.process.programs, token.owner());
            let name = self.evaluate_text(&programs[message.name], owner)?;
            let key = match message.key {
                Some(key) => Some(self.evaluate_text(&programs[key], owner)?),
                None => self.state.instances[self.state.instance_of(owner)].key.clone(),
            };
            let subscription = Subscription { name, key, has_own_key: message.key.is_some() };
            self.open_wait(owner, self.state.tracks[token.track].node, Awaited::Message(subscription));
        }
        Ok(())
    }

    /// Within one instance, a key that either side lacks is waived.
    pub fn find_receiver(&self, name: Rc<str>, key: Option<Rc<str>>, within: Option<InstanceKey>) -> Option<WaitKey> {
        let Some(instance) = within else { return self.hub.broker.find(name, key) };
        self.state.waits_in(instance).into_iter().find(|&wait| {
            matches!(&self.state.waits[wait].awaited, Awaited::Message(own)
                if own.name == name && (own.key.is_none() || key.is_none() || own.key == key))
        })
    }

    pub fn deliver(&mut self, key: WaitKey, name: &str, message_key: Option<&str>, payload: Variables) {
        let (owner, node) = (self.state.waits[key].owner, self.state.waits[key].node);
        self.emit_at(EventType::MessageDelivered, owner, node, |_| Detail::Message {
            name: name.into(),
            key: message_key.map(String::from),
            reason: None,
        });
        self.fire(key, payload);
    }

    /// What a wait waited for has come.
    pub fn fire(&mut self, key: WaitKey, payload: Variables) {
        if let Some(Owner::Track(track)) = self.resolve_wait(key).map(|wait| wait.owner) {
            self.resume(track, payload);
        }
    }
}
