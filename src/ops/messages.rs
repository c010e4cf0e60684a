//! Finds the one receiver of a message, and delivers it.

use super::arm::join_key;
use super::evaluate::{as_text, tolerates};
use super::{Fault, Runtime, Start, Vantage};
use crate::api::{Detail, EventType, Variables};
use crate::hub::{StartPoint, Topic};
use crate::model::Version;
use crate::state::{Awaited, Chain, Envelope, InstanceKey, Owner, Subscription, TrackKey, WaitKey, next};
use bpmn_wasm_sandbox::wire::Failure;
use std::rc::Rc;

pub enum Route {
    Wait(WaitKey),
    Start(Rc<Version>, StartPoint),
}

/// Within one instance, a key that either side lacks is waived.
pub fn fits_within(subscription: &Subscription, message: &Envelope) -> bool {
    subscription.name == message.name
        && (subscription.key.is_none() || message.key.is_none() || subscription.key == message.key)
}

impl Runtime {
    /// The key that a deployed rule finds in a message's variables. A rule whose data is missing finds none.
    pub fn derive_key(&mut self, name: &Rc<str>, variables: &Variables) -> Result<Option<Rc<str>>, Fault> {
        'rules: for (version, rule) in self.hub.starts.key_rules.get(name).to_vec() {
            let mut parts = Vec::new();
            for program in rule.into_iter().map(|part| &version.programs[part]) {
                match self.try_evaluate(program, Vantage::only(variables)) {
                    Ok(value) if !value.is_null() => parts.push(as_text(program, &value)?),
                    Ok(_) | Err(Failure::Unset { .. }) => continue 'rules,
                    Err(failure) if tolerates(program, &failure) => continue 'rules,
                    Err(failure) => return Err(self.fault_of(program, &failure)),
                }
            }
            return Ok(Some(join_key(parts)));
        }
        Ok(None)
    }

    pub fn route(&self, message: &Envelope) -> Option<Route> {
        let found = self.hub.broker.find(message);
        if let Some(id) = &message.instance_id {
            let instance = *self.state.instance_ids.get(id)?;
            let by_key = found.filter(|&wait| {
                message.key.is_some() && self.state.instance_of(self.state.waits[wait].owner) == instance
            });
            return by_key
                .or_else(|| self.search_instance(instance, message))
                .map(Route::Wait);
        }
        found.map(Route::Wait).or_else(|| {
            let is_held = |version: &Version, key: &Rc<str>| {
                self.hub.starts.held_keys.contains(&(version.id().clone(), key.clone()))
            };
            let mut starts = self.hub.starts.messages.get(&Topic::of(message)).iter();
            let (version, point) =
                starts.find(|(version, _)| !message.key.as_ref().is_some_and(|key| is_held(version, key)))?;
            Some(Route::Start(version.clone(), *point))
        })
    }

    fn search_instance(&self, instance: InstanceKey, message: &Envelope) -> Option<WaitKey> {
        let fits = |&wait: &WaitKey| matches!(&self.state.waits[wait].awaited, Awaited::Message(own) if fits_within(own, message));
        self.state
            .waits_in(instance)
            .into_iter()
            .filter(fits)
            .min_by_key(|&wait| self.rank(&self.state.waits[wait]))
    }

    /// Returns the instance that got it. `cause` is the chain of the model that threw it, if one did.
    pub fn send(&mut self, message: Envelope, route: Route, cause: Option<Rc<Chain>>) -> InstanceKey {
        match route {
            Route::Wait(wait) => {
                let instance = self.state.instance_of(self.state.waits[wait].owner);
                self.note_cause(instance, cause.as_ref());
                self.deliver(wait, message);
                instance
            }
            Route::Start(version, StartPoint { node, trigger }) => {
                let (key, variables, trigger) = (message.key.clone(), message.variables.clone(), Some(trigger));
                let start = Start {
                    id: None,
                    key,
                    holds_key: true,
                    variables,
                    at: Some(node),
                    trigger,
                    chain: cause,
                    caller: None,
                };
                let instance = self.start_instance(version, start);
                let root = Owner::Scope(self.state.instances[instance].root);
                self.emit_at(EventType::MessageDelivered, root, node, |_| describe(&message, None));
                instance
            }
        }
    }

    pub fn deliver(&mut self, key: WaitKey, message: Envelope) {
        let wait = &self.state.waits[key];
        self.emit_at(EventType::MessageDelivered, wait.owner, wait.node, |_| {
            describe(&message, None)
        });
        self.fire(key, message.variables);
    }

    /// A model's own message. Nobody can be told that the inbox is full, so it is then dropped and counted.
    pub fn throw_message(&mut self, track: TrackKey, message: Envelope) {
        let (route, number) = (self.route(&message), next(&mut self.state.counters.messages));
        // The seed is drawn whether or not anybody listens.
        self.ids();
        self.emit(EventType::MessageThrown, track, |runtime| Detail::Sent {
            name: message.name.to_string(),
            id: runtime.ids().message(number),
            key: message.key.as_deref().map(String::from),
            variables: message.variables.clone(),
            receivers: route.iter().len(),
        });
        match route {
            Some(route) => _ = self.send(message, route, Some(self.chain_of(track))),
            None if self.inbox_is_full() => self.count_dropped(&message, "full"),
            None => self.buffer(message),
        }
    }
}

pub fn describe(message: &Envelope, reason: Option<&'static str>) -> Detail {
    Detail::Message {
        name: message.name.to_string(),
        key: message.key.as_deref().map(String::from),
        reason,
    }
}
