//! Delivers messages, at once or from the inbox.

use super::routes::{self, Route, Routes, fits_within_instance};
use crate::api::{Detail, EventType, Fault, Variables};
use crate::evaluation::{Context, as_text, fault_of};
use crate::hub::{Buffered, StartPoint, Subscriber, Topic, start_points};
use crate::model::{ExpressionIx, Process, Recipient, Trigger};
use crate::ops::catching::arm::join_key;
use crate::ops::catching::fire::fire;
use crate::ops::scopes::instances::{self, Start};
use crate::ops::tokens::inbox;
use crate::ops::{FreedKey, Runtime};
use crate::outbox::Site;
use crate::state::{Awaited, Chain, Envelope, TrackKey, WaitKey};
use bpmn_wasm_sandbox::wire::Failure;
use std::rc::Rc;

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

/// Returns the ids of the instances that got it. `cause` is the chain of the instance that threw it, if one did.
pub fn send_to_all(runtime: &mut Runtime, message: Envelope, routes: Routes, cause: Option<Chain>) -> Vec<Rc<str>> {
    let mut served = Vec::new();
    let mut instances = Vec::new();
    for (recipient, route) in routes {
        // An earlier receiver may have interrupted this one.
        if !matches!(route, Route::Wait(wait) if runtime.state.live_wait(wait).is_none()) {
            served.push(recipient);
            instances.push(send(runtime, &message, route, cause));
        }
    }
    inbox::keep_copies(runtime, &message, None, &served);
    instances
}

fn send(runtime: &mut Runtime, message: &Envelope, route: Route, cause: Option<Chain>) -> Rc<str> {
    match route {
        Route::Wait(wait) => {
            let instance = runtime.state.instance_of(runtime.state.wait(wait).owner);
            runtime.state.note_cause(instance, cause);
            let id = runtime.state.instance(instance).id.clone();
            deliver(runtime, wait, message);
            id
        }
        Route::Start(version, StartPoint { node, trigger }) => {
            let start = Start {
                key: message.key.clone(),
                holds_key: version.holds_key_at(node),
                variables: message.variables.clone(),
                at: Some(node),
                trigger: Some(trigger),
                cause,
                ..Start::default()
            };
            let instance = instances::start(runtime, &version, start);
            let site = Site::Node(runtime.state.root_of(instance), node);
            runtime.emit(EventType::MessageDelivered, site, |_| inbox::describe(message, None));
            runtime.state.instance(instance).id.clone()
        }
    }
}

fn deliver(runtime: &mut Runtime, key: WaitKey, message: &Envelope) {
    let wait = runtime.state.wait(key);
    runtime.emit(EventType::MessageDelivered, Site::Node(wait.owner, wait.node), |_| {
        inbox::describe(message, None)
    });
    fire(runtime, key, message.variables.clone());
}

/// Sends a model's own message. Nobody can be told that the inbox is full, so it is then dropped and counted.
pub fn throw(runtime: &mut Runtime, track: TrackKey, message: Envelope) {
    let routes = routes::find(runtime, &message);
    let number = runtime.state.next_message_number();
    runtime.emit(EventType::MessageThrown, Site::Token(track), |state| Detail::Sent {
        name: message.name.to_string(),
        id: state.ids().message(number),
        key: message.key.as_deref().map(String::from),
        variables: message.variables.clone(),
        receivers: routes.len(),
    });
    if !routes.is_empty() {
        let cause = runtime.state.chain_of(runtime.state.track(track).instance);
        send_to_all(runtime, message, routes, Some(cause));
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
        let Some((buffered, wait)) = matches.min_by_key(|(buffered, _)| *buffered) else {
            return;
        };
        let recipient = runtime.state.version_of(runtime.state.wait(wait).owner).recipient();
        let Some(message) = take_for(runtime, buffered, recipient) else {
            return;
        };
        deliver(runtime, wait, &message);
    }
}

/// Takes a message out of the inbox, and leaves copies for the other recipients.
fn take_for(runtime: &mut Runtime, buffered: Buffered, recipient: Recipient) -> Option<Envelope> {
    let message = inbox::take(runtime, buffered.number)?;
    inbox::keep_copies(runtime, &message, Some(buffered.number), &[recipient]);
    Some(message)
}

/// The oldest message that the wait can take.
fn buffered_for(runtime: &Runtime, key: WaitKey) -> Option<Buffered> {
    let Runtime { state, hub, .. } = runtime;
    let wait = state.live_wait(key)?;
    let Awaited::Message(subscription) = &wait.awaited else {
        return None;
    };
    let instance = state.instance(state.instance_of(wait.owner));
    let fits = |buffered: &Buffered| {
        state
            .inbox()
            .get(&buffered.number)
            .is_some_and(|message| fits_within_instance(subscription, message))
    };
    let for_instance = hub.inbox.addressed_to(&instance.id).find(fits);
    let for_any = hub.inbox.find(&Subscriber::of(state, wait, subscription));
    for_instance.into_iter().chain(for_any).min()
}

/// Starts the process with the messages that had to wait for this key, oldest first, until one holds the key again.
pub fn use_freed_key(runtime: &mut Runtime, FreedKey { process_id, key, chain }: FreedKey) {
    let Some(version) = runtime.registry.get(&process_id, None).cloned() else {
        return;
    };
    while !runtime.hub.starts.is_held(&version, &key)
        && let Some((buffered, point)) = oldest_with_key(runtime, &version, &key)
        && let Some(message) = take_for(runtime, buffered, version.recipient())
    {
        let cause = message.thrown.then_some(chain);
        send(runtime, &message, Route::Start(version.clone(), point), cause);
    }
}

fn oldest_with_key(runtime: &Runtime, process: &Process, key: &Rc<str>) -> Option<(Buffered, StartPoint)> {
    let mut waiting = Vec::new();
    for (point, trigger) in start_points(process) {
        let Trigger::Message(message) = trigger else { continue };
        for topic in Topic::all(
            &process.programs[message.name].text,
            process.nodes[point.node].address.as_ref(),
        ) {
            if matches!(topic, Topic::Name(_)) && runtime.hub.starts.is_retired(process.id()) {
                continue;
            }
            if let Some(buffered) = runtime.hub.inbox.with_key(&topic, &process.recipient(), key) {
                waiting.push((buffered, point));
            }
        }
    }
    waiting.into_iter().min_by_key(|(buffered, _)| *buffered)
}
