//! Finds who gets a message: one subscription or start event of each recipient.

use crate::hub::{Rank, StartPoint, Topic};
use crate::model::{Recipient, Version};
use crate::ops::Runtime;
use crate::state::{Awaited, Envelope, InstanceKey, State, Subscription, WaitKey};
use std::collections::BTreeMap;
use std::rc::Rc;

pub enum Route {
    Wait(WaitKey),
    Start(Rc<Version>, StartPoint),
}

pub type Routes = BTreeMap<Recipient, Route>;

/// For each recipient, a subscription comes before a start event.
pub fn find(runtime: &Runtime, message: &Envelope) -> Routes {
    let Runtime { state, hub, .. } = runtime;
    let mut routes = Routes::new();
    if let Some(id) = &message.instance_id {
        if let Some(instance) = state.find_instance(id)
            && let Some(wait) = find_in_instance(runtime, instance, message)
        {
            routes.insert(state.instance(instance).version.recipient(), Route::Wait(wait));
        }
        return routes;
    }
    let topic = Topic::of(message);
    for recipient in hub.broker.recipients(&topic) {
        if let Some(wait) = hub.broker.find(message, &recipient) {
            routes.insert(recipient, Route::Wait(wait));
        }
    }
    for (version, point) in hub.starts.messages.get(&topic) {
        let is_held = |key| version.holds_key_at(point.node) && hub.starts.is_held(version, key);
        if !routes.contains_key(&version.recipient()) && !message.key.as_ref().is_some_and(is_held) {
            routes.insert(version.recipient(), Route::Start(version.clone(), *point));
        }
    }
    routes
}

fn find_in_instance(runtime: &Runtime, instance: InstanceKey, message: &Envelope) -> Option<WaitKey> {
    let Runtime { state, hub, .. } = runtime;
    // With a key, the broker's answer spares a search through the instance.
    if message.key.is_some()
        && let Some(wait) = hub.broker.find(message, &state.instance(instance).version.recipient())
        && state.instance_of(state.wait(wait).owner) == instance
    {
        return Some(wait);
    }
    search_instance(state, instance, message)
}

fn search_instance(state: &State, instance: InstanceKey, message: &Envelope) -> Option<WaitKey> {
    let fits = |&wait: &WaitKey| match &state.wait(wait).awaited {
        Awaited::Message(subscription) => fits_within_instance(subscription, message),
        _ => false,
    };
    state
        .waits_in(instance)
        .into_iter()
        .filter(fits)
        .min_by_key(|&wait| Rank::of(state, state.wait(wait)))
}

/// Within one instance, a key that either side lacks is waived.
pub fn fits_within_instance(subscription: &Subscription, message: &Envelope) -> bool {
    subscription.name == message.name
        && (subscription.key.is_none() || message.key.is_none() || subscription.key == message.key)
}
