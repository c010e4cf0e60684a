//! Opens the waits of catching events.

use super::{Fault, Runtime, as_text};
use crate::model::{ExpressionIx, Kind, MessageTrigger, NodeIx, Process, ProgramBody, Trigger};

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
                prepared.extend(
                    self.prepare(owner, process, node, trigger)?
                        .map(|awaited| (node, trigger, awaited)),
                );
            }
        }
        prepared
            .into_iter()
            .for_each(|(node, trigger, awaited)| self.open_trigger(owner, node, trigger, awaited));
        Ok(())
    }

    /// Queues the arming of a node's triggers, but for the one that has already come.
    pub fn arm_later(&mut self, owner: Owner, process: &Process, node: NodeIx, come: Option<usize>, again: bool) {
        let triggers = (0..process.nodes[node].triggers.len()).filter(|&trigger| Some(trigger) != come);
        self.agenda.arming.extend(triggers.map(|trigger| Arming {
            owner,
            node,
            trigger,
            again,
        }));
    }

    pub fn arm_now(
        &mut self,
        Arming {
            owner,
            node,
            trigger,
            again,
        }: Arming,
    ) {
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
        let key = self.reopen_wait(Wait {
            trigger,
            ..Wait::new(number, owner, node, awaited)
        });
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
        let event = &process.nodes[node];
        Ok(Some(match &event.triggers[trigger] {
            Trigger::Manual => Awaited::Trigger,
            _ if !event.is_catching() => return Ok(None),
            Trigger::Message(message) => Awaited::Message(self.subscription(owner, process, node, message)?),
            Trigger::Signal(name) => Awaited::Signal(self.evaluate_text(&process.programs[*name], owner)?),
            Trigger::Timer(timer) => match self.plan_timer(process, *timer, owner.into()) {
                Err(_) if process.options.simulate => Awaited::Trigger,
                // A token must not wait for ever, so a catch event fires as at a date in the past.
                Ok(timer) if timer.is_over() && !matches!(event.kind, Kind::Catch) => return Ok(None),
                timer => Awaited::Timer(timer?),
            },
            Trigger::Condition { condition, .. } => match process.programs[*condition].body {
                ProgramBody::Unusable => Awaited::Trigger,
                _ => Awaited::Condition { held: false },
            },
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
        let parts = if process.body.start_events.contains(&node) {
            &[][..]
        } else {
            &message.key
        };
        let own = self.evaluate_key(process, parts, owner)?;
        let own_key = own.is_some() || (inherited.is_some() && parts.len() < message.key.len());
        Ok(Subscription {
            name,
            own_key,
            key: own.or(inherited),
        })
    }

    /// In a simulation, a key whose data is missing is no key.
    fn evaluate_key(
        &mut self,
        process: &Process,
        parts: &[ExpressionIx],
        owner: Owner,
    ) -> Result<Option<Rc<str>>, Fault> {
        let mut texts = Vec::new();
        for program in parts.iter().map(|&part| &process.programs[part]) {
            let value = self.evaluate(program, owner)?;
            if program.lenient && value.is_null() {
                return Ok(None);
            }
            texts.push(as_text(program, &value)?);
        }
        Ok((!texts.is_empty()).then(|| join_key(texts)))
    }
}

/// A key of several parts is their JSON list, so that no two different ones read alike.
pub fn join_key(parts: Vec<Rc<str>>) -> Rc<str> {
    match &parts[..] {
        [only] => only.clone(),
        _ => serde_json::to_string(&parts).unwrap_or_default().into(),
    }
}
