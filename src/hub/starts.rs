use super::Topic;
use crate::model::{ExpressionIx, NodeIx, Version};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{hash::Hash, rc::Rc};

/// A trigger that makes instances.
#[derive(Clone, Copy)]
pub struct StartPoint {
    pub node: NodeIx,
    pub trigger: usize,
}

/// What the latest versions offer under each name, in the order of their process ids.
pub struct Directory<N, T>(FxHashMap<N, Vec<(Rc<Version>, T)>>);

impl<N, T> Default for Directory<N, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<N: Hash + Eq, T> Directory<N, T> {
    pub fn add(&mut self, name: N, version: &Rc<Version>, entry: T) {
        let entries = self.0.entry(name).or_default();
        entries.insert(
            entries.partition_point(|(other, _)| other.id() <= version.id()),
            (version.clone(), entry),
        );
    }

    pub fn get(&self, name: &N) -> &[(Rc<Version>, T)] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    fn remove(&mut self, process_id: &str) {
        self.0.retain(|_, entries| {
            entries.retain(|(version, _)| &**version.id() != process_id);
            !entries.is_empty()
        });
    }
}

#[derive(Default)]
pub struct Starts {
    pub messages: Directory<Topic, StartPoint>,
    pub signals: Directory<Rc<str>, StartPoint>,
    /// The parts of the key that a message of this name carries.
    pub key_rules: Directory<Rc<str>, Vec<ExpressionIx>>,
    /// Process ids, each with a key that a live instance was started by.
    pub held_keys: FxHashSet<(Rc<str>, Rc<str>)>,
}

impl Starts {
    pub fn remove(&mut self, process_id: &str) {
        self.messages.remove(process_id);
        self.signals.remove(process_id);
        self.key_rules.remove(process_id);
    }
}
