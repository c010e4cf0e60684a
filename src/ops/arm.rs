//! Opens the waits of catching events.

use super::{Fault, Runtime};
use crate::model::{ExpressionIx, Kind, MessageTrigger, NodeIx, Process, Trigger};
use crate::ops::Vantage;
use crate::state::{Awaited, Owner, Resume, Subscription, Wait, next};
use std::rc::Rc;

/// A trigger to be armed once the step is over. No phase of a track could be repeated if that fails, so the trigger
/// gets an incident of its own.
pub struct Arming {
    pub owner: Owner,
    pub node: NodeIx,
    pub trigger: usize,
    /// It has fired before, so a condition must turn false before it can fire again.
    pub again: bool,
}

impl Runtime {
    /// Arms every trigger of the nodes, or none.
    pub fn arm(&mut self, owner: Owner, process: &Process, nodes: impl Iterator<Item = NodeIx>) -> Result<(), Fault> {
        let mut prepared = Vec::new();
        for node in nodes {
            for trigger in 0..process.nodes[node].triggers.len() {
                prepared.extend(self.prepare(owner, process, node, trigger)?.map(|awaited| (node, trigger, awaited)));
            }
        }
        prepared.into_iter().for_each(|(node, trigger, awaited)| self.open_trigger(owner, node, trigger, awaited));
        Ok(())
    }

    /// Queues the arming of a node's triggers, but for the one that has already come.
    pub fn arm_later(&mut self, owner: Owner, process: &Process, node: NodeIx, come: Option<usize>, again: bool) {
        let triggers = (0..process.nodes[node].triggers.len()).filter(|&trigger| Some(trigger) != come);
        self.agenda.arming.extend(triggers.map(|trigger| Arming { owner, node, trigger, again }));
    }

    pub fn arm_now(&mut self, Arming { owner, node, trigger, again }: Arming) {
        match self.prepare(owner, &self.version_of(owner), node, trigger) {
            Ok(Some(Awaited::Condition { .. })) => {
                self.open_trigger(owner, node, trigger, Awaited::Condition { held: again })
            }
            Ok(Some(awaited)) => self.open_trigger(owner, node, trigger, awaited),
            Ok(None) => {}
            Err(fault) => _ = self.fault(owner, node, fault, Resume::Arm { trigger }),
        }
    }

    pub fn open_trigger(&mut self, owner: Owner, node: NodeIx, trigger: usize, awaited: Awaited) {
        let number = next(&mut self.state.counters.waits);
        let key = self.reopen_wait(Wait { trigger, ..Wait::new(number, owner, node, awaited) });
        match self.state.waits[key].awaited {
            Awaited::Message(_) if !self.state.mail.inbox.is_empty() => self.agenda.subscriptions.push(key),
            Awaited::Condition { .. } => self.agenda.conditions.push(key),
            _ => {}
        }
    }

    fn prepare(
        &mut self,
        owner: Owner,
        process: &Process,
        node: NodeIx,
        trigger: usize,
    ) -> Result<Option<Awaited>, Fault> {
        Ok(Some(match &process.nodes[node].triggers[trigger] {
            Trigger::Message(message) => Awaited::Message(self.subscription(owner, process, node, message)?),
            Trigger::Signal(name) => Awaited::Signal(self.evaluate_text(&process.programs[*name], owner)?),
            Trigger::Timer(timer) => match self.plan_timer(process, *timer, owner.into())? {
                // A token must not wait for ever, so a catch event fires as at a date in the past.
                timer if timer.is_over() && !matches!(process.nodes[node].kind, Kind::Catch) => return Ok(None),
                timer => Awaited::Timer(timer),
            },
            Trigger::Condition { .. } => Awaited::Condition { held: false },
            _ => return Ok(None),
        }))
    }

    fn subscription(
        &mut self,
        owner: Owner,
        process: &Process,
        node: NodeIx,
        message: &MessageTrigger,
    ) -> Result<Subscription, Fault> {
        let name = self.evaluate_text(&process.programs[message.name], owner)?;
        let inherited = self.state.instances[self.state.instance_of(owner)].key.clone();
        // The key expression of a start reads messages, and the first message has given the instance its key.
        let key = if message.key.is_empty() || process.body.start_events.contains(&node) {
            inherited
        } else {
            Some(self.evaluate_key(process, &message.key, owner.into())?)
        };
        Ok(Subscription { name, own_key: key.is_some() && !message.key.is_empty(), key })
    }

    fn evaluate_key(
        &mut self,
        process: &Process,
        parts: &[ExpressionIx],
        vantage: Vantage<'_>,
    ) -> Result<Rc<str>, Fault> {
        let parts = parts.iter().map(|&part| self.evaluate_text(&process.programs[part], vantage));
        parts.collect::<Result<_, _>>().map(join_key)
    }
}

/// A key of several parts is their JSON list, so that no two different ones read alike.
pub fn join_key(parts: Vec<Rc<str>>) -> Rc<str> {
    match &parts[..] {
        [only] => only.clone(),
        _ => serde_json::to_string(&parts).unwrap_or_default().into(),
    }
}
