//! Finds the one receiver of a message, and delivers it.

use crate::api::{Detail, EventType, Fault, Variables};
use crate::evaluation::{Context, as_text, fault_of};
use crate::hub::{Rank, StartPoint, Topic, start_points};
use crate::model::{ExpressionIx, Process, Trigger, Version};
use crate::ops::catching::arm::join_key;
use crate::ops::catching::fire::fire;
use crate::ops::scopes::instances::{self, Start};
use crate::ops::tokens::inbox;
use crate::ops::{FreedKey, Runtime};
use crate::outbox::Site;
use crate::state::{Awaited, Chain, Envelope, InstanceKey, State, Subscription, TrackKey, WaitKey};
use bpmn_wasm_sandbox::wire::Failure;
use std::rc::Rc;

pub enum Route {
    Wait(WaitKey),
    Start(Rc<Version>, StartPoint),
}

/// The key that a deployed rule finds in a message's variables.
pub fn derive_key(runtime: &mut Runtime, name: &Rc<str>, variables: &Variables) -> Result<Option<Rc<str>>, Fault> {
    for (version, rule) in runtime.hub.starts.key_rules.get(name).to_vec() {
        if let Some(key) = key_by_rule(runtime, &version, &rule, variables)? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// A rule whose data is missing finds no key.
fn key_by_rule(
    runtime: &mut Runtime,
    process: &Process,
    rule: &[ExpressionIx],
    variables: &Variables,
) -> Result<Option<Rc<str>>, Fault> {
    let mut parts = Vec::new();
    for &part in rule {
        let program = &process.programs[part];
        match runtime.evaluate().attempt(program, Context::only(variables)) {
            Ok(value) if !value.view().is_null() => parts.push(as_text(program, value.view())?),
            Ok(_) | Err(Failure::Unset { .. }) => return Ok(None),
            Err(failure) if program.tolerates(&failure) => return Ok(None),
            Err(failure) => return Err(fault_of(program, &failure)),
        }
    }
    Ok(Some(join_key(&parts)))
}

pub fn route(runtime: &Runtime, message: &Envelope) -> Option<Route> {
    let Runtime { state, hub, .. } = runtime;
    let subscribed = hub.broker.find(message);
    if let Some(id) = &message.instance_id {
        let instance = state.find_instance(id)?;
        // With a key, the broker's answer spares a search through the instance.
        let is_in_instance = |&wait: &WaitKey| state.instance_of(state.wait(wait).owner) == instance;
        let by_key = subscribed.filter(|wait| message.key.is_some() && is_in_instance(wait));
        return by_key
            .or_else(|| search_instance(state, instance, message))
            .map(Route::Wait);
    }
    if let Some(wait) = subscribed {
        return Some(Route::Wait(wait));
    }
    for (version, point) in hub.starts.messages.get(&Topic::of(message)) {
        if !message.key.as_ref().is_some_and(|key| hub.starts.is_held(version, key)) {
            return Some(Route::Start(version.clone(), *point));
        }
    }
    None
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
fn fits_within_instance(subscription: &Subscription, message: &Envelope) -> bool {
    subscription.name == message.name
        && (subscription.key.is_none() || message.key.is_none() || subscription.key == message.key)
}

/// Returns the instance that got it. `cause` is the chain of the instance that threw it, if one did.
pub fn send(runtime: &mut Runtime, message: Envelope, route: Route, cause: Option<Chain>) -> InstanceKey {
    match route {
        Route::Wait(wait) => {
            let instance = runtime.state.instance_of(runtime.state.wait(wait).owner);
            runtime.state.note_cause(instance, cause);
            deliver(runtime, wait, message);
            instance
        }
        Route::Start(version, StartPoint { node, trigger }) => {
            let start = Start {
                key: message.key.clone(),
                holds_key: true,
                variables: message.variables.clone(),
                at: Some(node),
                trigger: Some(trigger),
                cause,
                ..Start::default()
            };
            let instance = instances::start(runtime, &version, start);
            let site = Site::Node(runtime.state.root_of(instance), node);
            runtime.emit(EventType::MessageDelivered, site, |_| inbox::describe(&message, None));
            instance
        }
    }
}

fn deliver(runtime: &mut Runtime, key: WaitKey, message: Envelope) {
    let wait = runtime.state.wait(key);
    runtime.emit(EventType::MessageDelivered, Site::Node(wait.owner, wait.node), |_| {
        inbox::describe(&message, None)
    });
    fire(runtime, key, message.variables);
}

/// Sends a model's own message. Nobody can be told that the inbox is full, so it is then dropped and counted.
pub fn throw(runtime: &mut Runtime, track: TrackKey, message: Envelope) {
    let route = route(runtime, &message);
    let number = runtime.state.next_message_number();
    runtime.emit(EventType::MessageThrown, Site::Token(track), |state| Detail::Sent {
        name: message.name.to_string(),
        id: state.ids().message(number),
        key: message.key.as_deref().map(String::from),
        variables: message.variables.clone(),
        receivers: usize::from(route.is_some()),
    });
    if let Some(route) = route {
        let cause = runtime.state.chain_of(runtime.state.track(track).instance);
        send(runtime, message, route, Some(cause));
    } else if inbox::is_full(runtime) {
        inbox::count_dropped(runtime, &message, "full");
    } else {
        inbox::buffer(runtime, message);
    }
}

/// Serves the new subscriptions from the inbox, oldest message first.
pub fn deliver_buffered(runtime: &mut Runtime) {
    let waits = std::mem::take(&mut runtime.agenda.subscriptions);
    loop {
        let matches = waits
            .iter()
            .filter_map(|&wait| Some((buffered_for(runtime, wait)?, wait)));
        let Some((number, wait)) = matches.min_by_key(|(number, _)| *number) else {
            return;
        };
        let Some(message) = inbox::take(runtime, number) else {
            return;
        };
        deliver(runtime, wait, message);
    }
}

/// The number of the oldest message that the wait can take.
fn buffered_for(runtime: &Runtime, key: WaitKey) -> Option<u64> {
    let Runtime { state, hub, .. } = runtime;
    let wait = state.live_wait(key)?;
    let Awaited::Message(subscription) = &wait.awaited else {
        return None;
    };
    let instance = state.instance(state.instance_of(wait.owner));
    let fits = |number: &u64| {
        state
            .inbox()
            .get(number)
            .is_some_and(|message| fits_within_instance(subscription, message))
    };
    let for_instance = hub.inbox.addressed_to(&instance.id).find(fits);
    let for_any = hub
        .inbox
        .find(subscription, instance.version.nodes[wait.node].address.as_ref());
    for_instance.into_iter().chain(for_any).min()
}

/// Starts the process with the oldest message that had to wait for this key.
pub fn use_freed_key(runtime: &mut Runtime, FreedKey { process_id, key, chain }: FreedKey) {
    let Some(version) = runtime.registry.get(&process_id, None).cloned() else {
        return;
    };
    if runtime.hub.starts.is_held(&version, &key) {
        return;
    }
    let mut waiting = Vec::new();
    for (point, trigger) in start_points(&version) {
        let Trigger::Message(message) = trigger else { continue };
        for topic in Topic::all(
            &version.programs[message.name].text,
            version.nodes[point.node].address.as_ref(),
        ) {
            if matches!(topic, Topic::Name(_)) && runtime.hub.starts.is_retired(&process_id) {
                continue;
            }
            if let Some(number) = runtime.hub.inbox.with_key(topic, key.clone()) {
                waiting.push((number, point));
            }
        }
    }
    if let Some((number, point)) = waiting.into_iter().min_by_key(|(number, _)| *number)
        && let Some(message) = inbox::take(runtime, number)
    {
        let cause = message.thrown.then_some(chain);
        send(runtime, message, Route::Start(version, point), cause);
    }
}
