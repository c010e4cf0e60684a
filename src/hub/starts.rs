//! The messages and signals that make instances, and what else the latest versions say of messages.

use super::Topic;
use crate::model::{ExpressionIx, NodeIx, Process, Trigger, Version};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, hash::Hash, rc::Rc};

/// A trigger that makes instances.
#[derive(Clone, Copy)]
pub struct StartPoint {
    pub node: NodeIx,
    pub trigger: usize,
}

pub fn start_points(process: &Process) -> impl Iterator<Item = (StartPoint, &Trigger)> {
    process.body.start_events.iter().flat_map(|&node| {
        let triggers = process.nodes[node].triggers.iter().enumerate();
        triggers.map(move |(trigger, found)| (StartPoint { node, trigger }, found))
    })
}

/// What the latest versions offer under each name, in the order of their process ids.
#[derive(Clone)]
pub struct Directory<N, T> {
    entries: FxHashMap<N, Vec<(Rc<Version>, T)>>,
    /// By process id, the names under which that process stands.
    names: FxHashMap<Rc<str>, Vec<N>>,
}

impl<N, T> Default for Directory<N, T> {
    fn default() -> Self {
        Self {
            entries: FxHashMap::default(),
            names: FxHashMap::default(),
        }
    }
}

impl<N: Clone + Hash + Eq, T> Directory<N, T> {
    pub fn get(&self, name: &N) -> &[(Rc<Version>, T)] {
        self.entries.get(name).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, name: N, version: &Rc<Version>, entry: T) {
        self.names.entry(version.id().clone()).or_default().push(name.clone());
        let entries = self.entries.entry(name).or_default();
        let place = entries.partition_point(|(other, _)| other.id() <= version.id());
        entries.insert(place, (version.clone(), entry));
    }

    fn remove(&mut self, process_id: &str) {
        for name in self.names.remove(process_id).unwrap_or_default() {
            let Some(entries) = self.entries.get_mut(&name) else {
                continue;
            };
            entries.retain(|(version, _)| &**version.id() != process_id);
            if entries.is_empty() {
                self.entries.remove(&name);
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Starts {
    pub messages: Directory<Topic, StartPoint>,
    pub signals: Directory<Rc<str>, StartPoint>,
    /// The parts of the key that a message of this name carries.
    pub key_rules: Directory<Rc<str>, Vec<ExpressionIx>>,
    /// The processes that get their own copy of a message of this name, and have an element that could await it.
    pub copied_to: Directory<Rc<str>, ()>,
    /// Process ids, each with a key that a live instance was started by.
    pub held_keys: FxHashSet<(Rc<str>, Rc<str>)>,
    /// The ids of the processes that have been added.
    processes: FxHashSet<Rc<str>>,
    /// Those of them that are kept only for the live instances.
    retired: FxHashSet<Rc<str>>,
}

impl Starts {
    pub fn add(&mut self, version: &Rc<Version>) {
        self.processes.insert(version.id().clone());
        let text = |expression: ExpressionIx| &version.programs[expression].text;
        for (point, trigger) in start_points(version) {
            match trigger {
                Trigger::Message(message) => {
                    for topic in Topic::all(text(message.name), version.nodes[point.node].address.as_ref()) {
                        self.messages.add(topic, version, point);
                    }
                }
                Trigger::Signal(signal) => self.signals.add(text(signal.name).clone(), version, point),
                _ => {}
            }
        }
        if version.policy.starts_anywhere {
            for &node in &version.body.start_events {
                if let Some(address) = &version.nodes[node].address {
                    self.messages.add(
                        Topic::Address(address.clone()),
                        version,
                        StartPoint { node, trigger: 0 },
                    );
                }
            }
        }
        if version.messaging.gets_own_copy {
            for name in awaited_names(version) {
                self.copied_to.add(name.clone(), version, ());
            }
        }
        for rule in &version.key_rules {
            self.key_rules
                .add(text(rule.message).clone(), version, rule.parts.clone());
        }
    }

    /// Returns whether the process was there.
    pub fn remove(&mut self, process_id: &str) -> bool {
        self.messages.remove(process_id);
        self.signals.remove(process_id);
        self.key_rules.remove(process_id);
        self.retired.remove(process_id);
        self.copied_to.remove(process_id);
        self.processes.remove(process_id)
    }

    /// Of the triggers of a process, only message flows go on making instances, since a live one may need the answer.
    pub fn retire(&mut self, version: &Rc<Version>) {
        self.messages.remove(version.id());
        self.signals.remove(version.id());
        self.retired.insert(version.id().clone());
        for (point, trigger) in start_points(version) {
            if let (Trigger::Message(_), Some(address)) = (trigger, &version.nodes[point.node].address) {
                self.messages.add(Topic::Address(address.clone()), version, point);
            }
        }
    }

    pub fn is_retired(&self, process_id: &str) -> bool {
        self.retired.contains(process_id)
    }

    /// Whether a live instance of the process was started by a message with this key.
    pub fn is_held(&self, process: &Process, key: &Rc<str>) -> bool {
        self.held_keys.contains(&(process.id().clone(), key.clone()))
    }
}

/// The names of the messages that a process can await, but for those that it computes.
fn awaited_names(process: &Process) -> BTreeSet<&Rc<str>> {
    let mut names = BTreeSet::new();
    for node in process.nodes.iter().filter(|node| node.is_catching()) {
        for trigger in &node.triggers {
            if let Trigger::Message(message) = trigger {
                names.extend(process.programs[message.name].literal());
            }
        }
    }
    names
}
