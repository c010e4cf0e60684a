use crate::state::Roster;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Ordered queues by name. A queue lives as long as it has an entry.
#[derive(Clone)]
pub struct Lanes<N, K, V>(FxHashMap<N, Roster<K, V>>);

impl<N, K, V> Default for Lanes<N, K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<N: Hash + Eq, K: Ord, V: Copy> Lanes<N, K, V> {
    pub fn insert(&mut self, name: N, place: K, value: V) {
        self.0.entry(name).or_default().insert(place, value);
    }

    pub fn remove(&mut self, name: &N, place: &K) {
        let Some(lane) = self.0.get_mut(name) else { return };
        lane.remove(place);
        if lane.is_empty() {
            self.0.remove(name);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self, name: &N) -> Option<V> {
        self.0.get(name)?.first()
    }

    pub fn values(&self, name: &N) -> impl Iterator<Item = V> + use<'_, N, K, V> {
        self.0.get(name).into_iter().flat_map(Roster::values)
    }

    /// The first of all that is in any of these queues.
    pub fn first_of(&self, names: impl IntoIterator<Item = N>) -> Option<V> {
        let heads = names.into_iter().filter_map(|name| self.0.get(&name)?.first_entry());
        heads.min_by_key(|(place, _)| *place).map(|(_, value)| value)
    }
}
